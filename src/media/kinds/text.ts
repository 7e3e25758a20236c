// Text, Markdown, CSV and JSON. No head proves that a file is text, so `identify` tries this kind last.
import { withoutPictures } from '../embedded-base64.ts';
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
  async open({ bytes }) {
    const paragraph = {
      type: 'paragraph',
      text: withoutPictures(new TextDecoder().decode(bytes)).replace(/\r\n?/g, '\n'),
    } as const;
    return { contents: { pageCount: 1, omissions: [], page: async () => ({ blocks: [paragraph], omissions: [] }) } };
  },
};
