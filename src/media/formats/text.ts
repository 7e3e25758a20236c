// A text file. A picture that it holds as base64, as Markdown and notebooks do, is a file inside it.
import type { Block, Child, Contents } from '../contents.ts';
import { replacePictures, withoutPictures } from '../embedded-base64.ts';
import { image } from '../kinds/image.ts';
import { headOf } from '../media.ts';

/** Marks the place of a picture. No text file has one. */
const PLACE = '\0';

export function openText(bytes: Buffer): Contents {
  const pictures: Child[] = [];
  const marked = replacePictures(new TextDecoder().decode(bytes), holdsPicture, (base64) => {
    const name = `picture ${pictures.length + 1}`;
    pictures.push({ type: 'file', role: 'embedded', name, read: async () => Buffer.from(base64, 'base64') });
    return PLACE;
  });
  const text = withoutPictures(marked);
  const blocks = text
    .split(PLACE)
    .flatMap((piece, i): Block[] => [
      { type: 'paragraph', text: piece.replace(/\r\n?/g, '\n') },
      ...pictures.slice(i, i + 1),
    ]);
  const omissions = text === marked ? [] : [{ kind: 'left-out', part: 'damaged-parts', count: 1 } as const];
  return { pageCount: 1, omissions, page: async () => ({ blocks, omissions: [] }) };
}

function holdsPicture(base64: string): boolean {
  const start = Buffer.from(base64.slice(0, 400), 'base64');
  return image.sniff(headOf(start), start) !== undefined;
}
