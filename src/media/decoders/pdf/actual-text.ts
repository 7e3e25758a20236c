// Spans of glyphs whose text the file spells out, as browsers and office programs do for a syllable of Hindi or Thai.
// PDFium repeats such a text for glyphs that lie apart, gives it the box of one glyph, and reverses it in Arabic.
import { type Region, union } from '../../../image/geometry.ts';
import type { OpenPage } from './document.ts';
import { boxOut } from './matrix.ts';
import { allocate, bytesAt, cString, listOf, OUT, pdfium, uintOut } from './pdfium.ts';
import { withTextPage } from './text-page.ts';

export interface ActualText {
  text: string;
  box?: Region;
}

const ACTUAL_TEXT = cString('ActualText');

/** The span of each text object that is in one. Takes their marks off the page, so load its text page first. */
export function takeSpans(open: OpenPage, objects: Iterable<number>): Map<number, ActualText> {
  const byMark = new Map<number, ActualText | undefined>();
  const spans = new Map<number, ActualText>();
  const marked: [object: number, mark: number][] = [];
  for (const object of objects) {
    for (const mark of listOf(pdfium.FPDFPageObj_CountMarks, pdfium.FPDFPageObj_GetMark, object)) {
      if (!byMark.has(mark)) byMark.set(mark, spanOf(mark));
      const span = byMark.get(mark);
      if (!span) continue;
      if (!spans.has(object)) spans.set(object, span);
      marked.push([object, mark]);
    }
  }
  if (!spans.size) return spans;

  // Without the marks, PDFium gives each glyph its own box.
  for (const [object, mark] of marked) pdfium.FPDFPageObj_RemoveMark(object, mark);
  withTextPage(open, (textPage) => {
    for (let index = pdfium.FPDFText_CountChars(textPage) - 1; index >= 0; index--) {
      const span = spans.get(pdfium.FPDFText_GetTextObject(textPage, index));
      if (!span || pdfium.FPDFText_IsGenerated(textPage, index)) continue;
      pdfium.FPDFText_GetLooseCharBox(textPage, index, OUT);
      const box = boxOut(open.matrix);
      span.box = span.box ? union(span.box, box) : box;
    }
  });
  return spans;
}

/** PDFium does well with spans that stand for a tab or a soft hyphen, or for words, which have no boxes of their own. */
function spanOf(mark: number): ActualText | undefined {
  if (!pdfium.FPDFPageObjMark_GetParamBlobValue(mark, ACTUAL_TEXT, 0, 0, OUT)) return undefined;
  const length = uintOut(0);
  const buffer = allocate(length + 1);
  pdfium.FPDFPageObjMark_GetParamBlobValue(mark, ACTUAL_TEXT, buffer, length, OUT);
  const text = decode(Buffer.from(bytesAt(buffer, length)));
  pdfium.free(buffer);
  return /^[^\s\p{Cc}\xad]+$/u.test(text) ? { text: text.replace(/[\ufb00-\ufb06]/g, unjoined) } : undefined;
}

/** UTF-16 or UTF-8 after a byte order mark, and otherwise PDF's own encoding, which is close to Latin-1. */
function decode(bytes: Buffer): string {
  if (bytes[0] === 0xfe && bytes[1] === 0xff && bytes.length % 2 === 0) return bytes.swap16().toString('utf16le', 2);
  return bytes.toString('hex', 0, 3) === 'efbbbf' ? bytes.toString('utf8', 3) : bytes.toString('latin1');
}

function unjoined(ligature: string): string {
  return ligature.normalize('NFKC');
}
