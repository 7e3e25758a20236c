// biome-ignore-all lint/suspicious/noControlCharactersInRegex: signatures are bytes
import { type FileType, headOf, type MediaKind } from '../media.ts';
import { documentType } from '../other-types.ts';
import { DOCX, ODP, ODS, ODT, PPTX, XLSX } from './office.ts';

const ZIP: FileType = {
  label: 'ZIP archive',
  name: 'ZIP',
  mimeType: 'application/zip',
  extensions: ['zip'],
  hasAttachments: true,
  isDocument: true,
};

/** These state their type in an entry named `mimetype`. A template's type starts with that of its document. */
const DECLARED = [
  ODT,
  ODP,
  ODS,
  documentType('OpenDocument drawing', 'application/vnd.oasis.opendocument.graphics'),
  documentType('EPUB book', 'application/epub+zip'),
];

const BY_ENTRY: [RegExp, FileType][] = [
  [/^word\/document\d*\.xml$/i, DOCX],
  [/^ppt\/presentation\.xml$/i, PPTX],
  [/^xl\/workbook\d*\.xml$/i, XLSX],
  [/^xl\/workbook\.bin$/, documentType('Excel binary workbook', 'application/x-xlsb', 'Save it as .xlsx')],
  [/^visio\/document\.xml$/, documentType('Visio drawing', 'application/vnd.ms-visio.drawing')],
  [/\.fdseq$/, documentType('XPS document', 'application/oxps')],
  [/^Index\/Document\.iwa$/, documentType('Apple Pages, Numbers or Keynote document', 'application/x-iwork')],
];

export const zip: MediaKind = {
  types: [ZIP],
  shownAs: 'contents',
  sniff: (head) => (/^PK(\x03\x04|\x05\x06)/.test(head) ? ZIP : undefined),
  async refine(bytes) {
    const { outlineOf } = await import('../formats/archive.ts');
    // An archive that cannot be listed is refused when it is opened, under the name of what its head declares.
    const { names = [], declared = /^.{30}mimetype(.*)/s.exec(headOf(bytes))?.[1] } = await outlineOf(bytes);
    return (
      DECLARED.find(({ mimeType }) => declared?.startsWith(mimeType)) ??
      BY_ENTRY.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1] ??
      ZIP
    );
  },
  open: async (file) => ({ contents: await (await import('../formats/zip.ts')).openZip(file) }),
};
