// The pages that a search found, as documents in which values can be located.
import { type DocumentPage, documentOf, type ParsedDocument } from '../../extract/document.ts';
import type { DateOrder } from '../../extract/result.ts';
import type { FoundPage } from '../../search/collection.ts';

/** For the lines of a file that is not drawn. */
const NO_BOX = { x: 0, y: 0, width: 1, height: 1 };

/** One for each file. Its pages have the file's name as their `image`, and no boxes of single words. */
export function foundDocuments(found: FoundPage[], dateOrder?: DateOrder): ParsedDocument[] {
  const byFile = new Map<string, DocumentPage[]>();
  for (const { file, page, at, lines } of found) {
    const whole = lines.map(({ text, box = NO_BOX }) => ({ text, box, phrases: [{ text, box, words: [] }] }));
    const read = { image: file, page, at, fromPixels: false, lines: whole };
    if (!byFile.get(file)?.push(read)) byFile.set(file, [read]);
  }
  return [...byFile.values()].map((pages) => documentOf(pages, dateOrder));
}
