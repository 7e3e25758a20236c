import type { FileType, MediaKind } from '../media.ts';
import { markupOf } from '../other-types.ts';
import { image } from './image.ts';

const SVG: FileType = { label: 'SVG', mimeType: 'image/svg+xml', extensions: ['svg'], isText: true };

export const svg: MediaKind = {
  types: [SVG],
  shownAs: 'picture',
  sniff: (head, bytes) => (/^<([\w.-]+:)?svg[\s>]/.test(markupOf(head, bytes)) ? SVG : undefined),
  async open({ bytes }) {
    const { openSvg } = await import('../decoders/svg/index.ts');
    return { pages: await openSvg(bytes, { image, svg }) };
  },
};
