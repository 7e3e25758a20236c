// Whether a page's drawing commands are whole. PDFium draws what it can parse of them, and reports nothing.
import { isDamagedContent } from './content-stream.ts';
import type { OpenPage } from './document.ts';
import { allocate, bytesAt, OUT, pdfium, replaceFunction } from './pdfium.ts';

/** How PDFium writes a stream. Its length is always a number. */
const STREAM = /\n(\d+) 0 obj\r\n(<<[^\n]*>>)stream\r\n/g;
const CONTENTS = /\/Contents ?(\[[^\]]*\]|\d+ 0 R)[^\n]*\/Type\/Page\b/g;

let written: Buffer[] = [];
/** `FPDF_FILEWRITE`: a version and a callback. */
let writer = 0;

/** Places in a file's `checks`: how many bytes were copied to check its pages, and what is known of all of it. */
const [COPIED, WHOLE] = [0, 1];
const [UNTRIED, TRIED, SOUND] = [0, 1, 2];

export function hasDamagedDrawing({ document, index, file: { bytes, checks } }: OpenPage): boolean {
  // A page's copy has all that it shares with others, so after some pages one copy of all is cheaper.
  const isDue = Atomics.load(checks, COPIED) > bytes.length;
  if (isDue && Atomics.compareExchange(checks, WHOLE, UNTRIED, TRIED) === UNTRIED) {
    if (!hasDamagedStream(savedCopy(document))) Atomics.store(checks, WHOLE, SOUND);
  }
  if (Atomics.load(checks, WHOLE) === SOUND) return false;
  const copy = savedCopy(document, index);
  if (!isDue) Atomics.add(checks, COPIED, copy.length);
  return hasDamagedStream(copy);
}

function hasDamagedStream(file: Buffer): boolean {
  const text = file.toString('latin1');
  const contents = new Set([...text.matchAll(CONTENTS)].flatMap((page) => page[1]?.match(/\d+(?= 0 R)/g) ?? []));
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

/** PDFium gives a page's streams only by saving it. That copy is decrypted, and in one plain syntax. Without `page`, of all. */
function savedCopy(document: number, page?: number): Buffer {
  writer ||= newWriter();
  const copy = pdfium.FPDF_CreateNewDocument();
  try {
    bytesAt(OUT, 4).writeUInt32LE(page ?? 0);
    if (pdfium.FPDF_ImportPagesByIndex(copy, document, page === undefined ? 0 : OUT, 1, 0))
      pdfium.FPDF_SaveAsCopy(copy, writer, 0);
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
