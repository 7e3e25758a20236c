import type { FileType, MediaKind } from '../media.ts';

export const TEXT: FileType = {
  label: 'text file',
  name: 'text',
  remedy: 'Check that it is the right file.',
  mimeType: 'text/plain',
  isDocument: true,
};

export const text: MediaKind = {
  types: [TEXT],
  shownAs: 'contents',
  sniff: () => undefined,
  open: async ({ bytes }) => ({ contents: (await import('../formats/text.ts')).openText(bytes) }),
};
