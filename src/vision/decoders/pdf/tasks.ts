// What a worker can do with a PDF. Importing this starts PDFium.
export { pageCount, pageSize, withPage } from './document.ts';
export { render } from './render.ts';
export { textOf } from './text.ts';
