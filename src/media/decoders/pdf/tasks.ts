// What a worker can do with a PDF. Importing this starts PDFium.
import { useSystemFonts } from './system-fonts.ts';

export { createdOn, pageCount, pageSize, withPage } from './document.ts';
export { lossesIn } from './losses.ts';
export { packed } from './packed-text.ts';
export { render, renderWithoutText } from './render.ts';
export { textOf } from './text.ts';

useSystemFonts();
