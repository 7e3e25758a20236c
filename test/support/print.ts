// Print as a typewriter sets it, so that a test can write a page as text.
import { documentOf } from '../../src/extract/document.ts';
import { linesOfFile } from '../../src/media/lines/file-lines.ts';

const [WIDTH, HEIGHT, LEADING] = [6, 10, 14];

/** Each word with its box. Two spaces or more part the cells of a row. */
export const typedWords = (text) =>
  text.split('\n').flatMap((line, row) =>
    [...line.matchAll(/\S+/g)].map(({ 0: text, index }) => ({
      text,
      box: { x: index * WIDTH, y: row * LEADING, width: text.length * WIDTH, height: HEIGHT },
    })),
  );

/** A form feed starts a new page. */
export function typedDocument(text, { fromPixels = false, dateOrder = undefined } = {}) {
  const pageOf = (text, i) => ({ image: 'img_1', page: i + 1, fromPixels, lines: linesOfFile(typedWords(text)) });
  return documentOf(text.split('\f').map(pageOf), dateOrder);
}
