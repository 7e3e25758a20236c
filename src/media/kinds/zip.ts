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

const FIRST_NAME_AT = 30;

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

/** An archive that cannot be listed is refused when it is opened. Its head tells what to call it then. */
function typeOfStump(head: string): FileType {
  const declared = [ODT, ODP, ODS].find(({ mimeType }) => head.startsWith(`mimetype${mimeType}`, FIRST_NAME_AT));
  const folder = /\0(word|ppt|xl)\//.exec(head)?.[1];
  return declared ?? (folder ? { word: DOCX, ppt: PPTX, xl: XLSX }[folder] : undefined) ?? ZIP;
}

export const zip: MediaKind = {
  types: [ZIP],
  shownAs: 'contents',
  sniff: (head) => (/^PK(\x03\x04|\x05\x06)/.test(head) ? ZIP : undefined),
  async refine(bytes) {
    const { outlineOf } = await import('../formats/archive.ts');
    const outline = await outlineOf(bytes);
    if (!outline) return typeOfStump(headOf(bytes));
    const { names, declared } = outline;
    return (
      DECLARED.find(({ mimeType }) => declared?.startsWith(mimeType)) ??
      BY_ENTRY.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1] ??
      ZIP
    );
  },
  open: async (file) => ({ contents: await (await import('../formats/zip.ts')).openZip(file) }),
};
