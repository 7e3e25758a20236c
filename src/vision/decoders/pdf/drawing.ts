// Whether a page's drawing commands are whole. PDFium draws what it can parse of them, and reports nothing.
import { isDamagedContent } from './content-stream.ts';
import type { OpenPage } from './document.ts';
import { allocate, bytesAt, OUT, pdfium, replaceFunction } from './pdfium.ts';

/** How PDFium writes a stream. Its length is always a number. */
const STREAM = /\n(\d+) 0 obj\r\n(<<[^\n]*>>)stream\r\n/g;
const CONTENTS = /\/Contents ?(\[[^\]]*\]|\d+ 0 R)[^\n]*\/Type\/Page\b/;

let written: Buffer[] = [];
/** `FPDF_FILEWRITE`: a version and a callback. */
let writer = 0;

export function hasDamagedDrawing(open: OpenPage): boolean {
  const file = savedAlone(open);
  const text = file.toString('latin1');
  const contents = new Set(CONTENTS.exec(text)?.[1]?.match(/\d+(?= 0 R)/g));
  STREAM.lastIndex = 0;
  for (let found = STREAM.exec(text); found; found = STREAM.exec(text)) {
    const [, number = '', dictionary = ''] = found;
    const start = STREAM.lastIndex;
    STREAM.lastIndex += Number(/\/Length (\d+)/.exec(dictionary)?.[1] ?? 0);
    if (!contents.has(number) && !dictionary.includes('/Subtype/Form')) continue;
    const filters = /\/Filter(\[[^\]]*\]|\/\w+)/.exec(dictionary)?.[1]?.match(/\w+/g) ?? [];
    if (!dictionary.includes('/Predictor') && isDamagedContent(file.subarray(start, STREAM.lastIndex), filters))
      return true;
  }
  return false;
}

/** PDFium gives a page's streams only by saving it. That copy is decrypted, and in one plain syntax. */
function savedAlone({ document, index }: OpenPage): Buffer {
  writer ||= newWriter();
  const copy = pdfium.FPDF_CreateNewDocument();
  try {
    bytesAt(OUT, 4).writeUInt32LE(index);
    if (pdfium.FPDF_ImportPagesByIndex(copy, document, OUT, 1, 0)) pdfium.FPDF_SaveAsCopy(copy, writer, 0);
    return Buffer.concat(written);
  } finally {
    written = [];
    pdfium.FPDF_CloseDocument(copy);
  }
}

function newWriter(): number {
  // The callback takes the place of `Release` in PDFium's own `FPDF_SYSFONTINFO`, which nothing calls.
  const callback = bytesAt(pdfium.FPDF_GetDefaultSystemFontInfo(), 8).readUInt32LE(4);
  replaceFunction(callback, (_writer, data, length) => written.push(Buffer.from(bytesAt(data, length))));
  const pointer = allocate(8);
  bytesAt(pointer, 8).writeUInt32LE(1);
  bytesAt(pointer, 8).writeUInt32LE(callback, 4);
  return pointer;
}
