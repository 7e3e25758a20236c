// The documents that this worker has open.
import { LRUCache } from 'lru-cache';
import type { Size } from '../../../image/geometry.ts';
import { displayMatrix, type Matrix } from './matrix.ts';
import { allocate, bytesAt, cString, floatOut, OUT, pdfium, textFrom } from './pdfium.ts';

/** The bytes are shared, so any worker can be given any page at no cost. It reads them only to open the document. */
export interface PdfFile {
  sha256: string;
  bytes: Uint8Array;
  password?: string;
  /** Two numbers that the workers share, so that only one of them checks all of it for damage. */
  checks: Int32Array;
}

export type Lock = 'password' | 'handler';

export interface PageJob {
  file: PdfFile;
  /** From 0. */
  index: number;
}

/** PDFium's handles. */
export interface OpenPage {
  document: number;
  form: number;
  page: number;
  /** The page's place in the document, from 0. */
  index: number;
  file: PdfFile;
  /** In points, as it is displayed: cropped and turned. */
  size: Size;
  /** To the units of `region`. */
  matrix: Matrix;
}

interface OpenDocument {
  document: number;
  form: number;
  /** What PDFium reads from for as long as the document is open. */
  allocations: number[];
  /** PDFium drops a font with the last page that uses it. This one stays open so that the next finds its fonts. */
  lastPage: number;
}

/** By PDFium's error. `handler` is any encryption but the standard one: a certificate, or DRM. */
const LOCKS: Record<number, Lock> = { 4: 'password', 5: 'handler' };
/** `FPDF_FORMFILLINFO`: a version, and callbacks that we leave empty. */
const FORM_INFO = { bytes: 256, version: 2 };
const CREATION_DATE = cString('CreationDate');

class Encrypted extends Error {
  readonly lock: Lock;

  constructor(lock: Lock) {
    super();
    this.lock = lock;
  }
}

const documents = new LRUCache<string, OpenDocument>({
  max: 4,
  dispose({ document, form, allocations, lastPage }) {
    pdfium.FPDF_ClosePage(lastPage);
    pdfium.FPDFDOC_ExitFormFillEnvironment(form);
    pdfium.FPDF_CloseDocument(document);
    for (const pointer of allocations) pdfium.free(pointer);
  },
});

export function pageCount(file: PdfFile): number | Lock {
  try {
    return pdfium.FPDF_GetPageCount(opened(file).document);
  } catch (error) {
    if (error instanceof Encrypted) return error.lock;
    throw error;
  }
}

/** As `YYYY-MM-DD`, from the PDF's `D:YYYYMMDDhhmmss`. */
export function createdOn(file: PdfFile): string | undefined {
  const written = textFrom(pdfium.FPDF_GetMetaText, opened(file).document, CREATION_DATE);
  return /^(?:D:)?(\d{4})(\d\d)(\d\d)/.exec(written)?.slice(1).join('-');
}

/** Does not parse what is on the page. */
export function pageSize({ file, index }: PageJob): Size | undefined {
  if (!pdfium.FPDF_GetPageSizeByIndexF(opened(file).document, index, OUT)) return undefined;
  return { width: floatOut(0), height: floatOut(1) };
}

export function withPage<Result>(job: PageJob, use: (page: OpenPage) => Result): Result {
  const open = opened(job.file);
  const { document, form } = open;
  const size = pageSize(job);
  const page = size && pdfium.FPDF_LoadPage(document, job.index);
  if (!page) throw new Error(`page ${job.index + 1} cannot be read`);
  pdfium.FORM_OnAfterLoadPage(page, form);
  try {
    return use({ document, form, page, index: job.index, file: job.file, size, matrix: displayMatrix(page) });
  } finally {
    pdfium.FORM_OnBeforeClosePage(page, form);
    pdfium.FPDF_ClosePage(open.lastPage);
    open.lastPage = page;
  }
}

function opened(file: PdfFile): OpenDocument {
  // A document that one caller has unlocked stays locked for the others.
  const key = file.sha256 + (file.password ?? '');
  const open = documents.get(key) ?? load(file);
  documents.set(key, open);
  return open;
}

function load({ bytes, password = '' }: PdfFile): OpenDocument {
  const data = allocate(bytes.length);
  bytesAt(data, bytes.length).set(bytes);
  const secret = allocate(Buffer.byteLength(password) + 1);
  bytesAt(secret, Buffer.byteLength(password)).write(password);
  const document = pdfium.FPDF_LoadMemDocument(data, bytes.length, secret);
  pdfium.free(secret);
  if (!document) {
    pdfium.free(data);
    const lock = LOCKS[pdfium.FPDF_GetLastError()];
    throw lock ? new Encrypted(lock) : new Error('its structure cannot be read');
  }
  const formInfo = allocate(FORM_INFO.bytes);
  bytesAt(formInfo, 4).writeUInt32LE(FORM_INFO.version);
  return {
    document,
    form: pdfium.FPDFDOC_InitFormFillEnvironment(document, formInfo),
    allocations: [data, formInfo],
    lastPage: 0,
  };
}
