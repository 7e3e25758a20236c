// Print as a typewriter sets it, so that a test can write a page as text.
import { documentOf } from '../../src/extract/document.ts';
import { linesOfFile } from '../../src/media/lines/file-lines.ts';

const [WIDTH, HEIGHT, LEADING] = [6, 10, 14];

/** Each word with its box. Two spaces or more part the cells of a row. The first `large` rows have twice the size. */
export const typedWords = (text, large = 0) =>
  text.split('\n').flatMap((line, row) => {
    const [scale, y] = [row < large ? 2 : 1, (row + Math.min(row, large)) * LEADING];
    return [...line.matchAll(/\S+/g)].map(({ 0: text, index }) => ({
      text,
      box: { x: index * WIDTH * scale, y, width: text.length * WIDTH * scale, height: HEIGHT * scale },
    }));
  });

/** A form feed starts a new page. With `unsure`, OCR is unsure of these words, and sure of all others. */
export function typedDocument(
  text,
  { fromPixels = false, dateOrder = undefined, large = 0, unsure = undefined, scannedOn = undefined } = {},
) {
  const pageOf = (text, i) => {
    const lines = linesOfFile(typedWords(text, large));
    for (const word of unsure ? lines.flatMap(({ phrases }) => phrases.flatMap(({ words }) => words)) : []) {
      word.confidence = unsure.includes(word.text) ? 0.6 : 1;
    }
    return { image: 'img_1', page: i + 1, fromPixels, scannedOn, lines };
  };
  return documentOf(text.split('\f').map(pageOf), dateOrder);
}
