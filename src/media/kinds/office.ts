import type { Contents } from '../contents.ts';
import type { Archive } from '../formats/archive.ts';
import type { FileType, MediaKind } from '../media.ts';

interface OfficeType extends FileType {
  load(): Promise<(archive: Archive) => Promise<Contents>>;
}

const OOXML = 'application/vnd.openxmlformats-officedocument';

export const DOCX: OfficeType = {
  label: 'Word document',
  name: 'Word',
  mimeType: `${OOXML}.wordprocessingml.document`,
  extensions: ['docx', 'docm', 'dotx', 'dotm'],
  isDocument: true,
  load: async () => (await import('../formats/ooxml/word.ts')).openWord,
};

export const office: MediaKind<OfficeType> = {
  types: [DOCX],
  shownAs: 'contents',
  // Each is a ZIP archive, whose `refine` tells them apart.
  sniff: () => undefined,
  async open({ type, bytes, nesting }) {
    const [{ openPackage }, read] = await Promise.all([import('../formats/archive.ts'), type.load()]);
    return { contents: await read(await openPackage(bytes, type, nesting)) };
  },
};
