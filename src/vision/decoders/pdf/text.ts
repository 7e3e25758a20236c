import type { PageText } from '../../page-text.ts';
import type { OpenPage } from './document.ts';
import { allocate, bytesAt, pdfium } from './pdfium.ts';

export function textOf({ page }: OpenPage): PageText {
  const textPage = pdfium.FPDFText_LoadPage(page);
  const length = pdfium.FPDFText_CountChars(textPage);
  const buffer = allocate(2 * length + 2);
  const written = pdfium.FPDFText_GetText(textPage, 0, length, buffer);
  const text = bytesAt(buffer, 2 * written).toString('utf16le');
  pdfium.free(buffer);
  pdfium.FPDFText_ClosePage(textPage);
  // Fonts without a Unicode table yield control and replacement characters.
  return { text: text.replace(/(?![\n\t])[\p{Cc}\ufffd\ufffe]/gu, '').trim() };
}
