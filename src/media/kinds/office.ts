import type { Contents } from '../contents.ts';
import type { Archive } from '../formats/archive.ts';
import type { FileType, MediaKind } from '../media.ts';

interface OfficeType extends FileType {
  load(): Promise<(archive: Archive) => Promise<Contents>>;
}

const OOXML = 'application/vnd.openxmlformats-officedocument';
const ODF = 'application/vnd.oasis.opendocument';

export const DOCX: OfficeType = {
  label: 'Word document',
  name: 'Word',
  mimeType: `${OOXML}.wordprocessingml.document`,
  extensions: ['docx', 'docm', 'dotx', 'dotm'],
  isDocument: true,
  load: async () => (await import('../formats/ooxml/word.ts')).openWord,
};

export const PPTX: OfficeType = {
  label: 'PowerPoint presentation',
  name: 'PowerPoint',
  mimeType: `${OOXML}.presentationml.presentation`,
  extensions: ['pptx', 'pptm', 'ppsx', 'ppsm', 'potx', 'potm'],
  isDocument: true,
  load: async () => (await import('../formats/ooxml/slides.ts')).openSlides,
};

export const XLSX: OfficeType = {
  label: 'Excel workbook',
  name: 'Excel',
  mimeType: `${OOXML}.spreadsheetml.sheet`,
  extensions: ['xlsx', 'xlsm', 'xltx', 'xltm'],
  isDocument: true,
  load: async () => (await import('../formats/ooxml/workbook.ts')).openWorkbook,
};

export const ODT: OfficeType = {
  label: 'OpenDocument text',
  name: 'ODT',
  mimeType: `${ODF}.text`,
  extensions: ['odt', 'ott'],
  isDocument: true,
  load: async () => (await import('../formats/odf/text.ts')).openText,
};

export const ODP: OfficeType = {
  label: 'OpenDocument presentation',
  name: 'ODP',
  mimeType: `${ODF}.presentation`,
  extensions: ['odp', 'otp'],
  isDocument: true,
  load: async () => (await import('../formats/odf/presentation.ts')).openPresentation,
};

export const ODS: OfficeType = {
  label: 'OpenDocument spreadsheet',
  name: 'ODS',
  mimeType: `${ODF}.spreadsheet`,
  extensions: ['ods', 'ots'],
  isDocument: true,
  load: async () => (await import('../formats/odf/spreadsheet.ts')).openSpreadsheet,
};

export const office: MediaKind<OfficeType> = {
  types: [DOCX, PPTX, XLSX, ODT, ODP, ODS],
  shownAs: 'contents',
  // Each is a ZIP archive, whose `refine` tells them apart.
  sniff: () => undefined,
  async open({ type, bytes, nesting }) {
    const [{ openPackage }, read] = await Promise.all([import('../formats/archive.ts'), type.load()]);
    return { contents: await read(await openPackage(bytes, type, nesting)) };
  },
};
