// PDFium's C API, compiled to WebAssembly. The package's own classes reach too little of it.
import { PDFiumModule } from '@hyzyla/pdfium';
import { instantiating } from '../wasm.ts';

/** The functions that we call. Their headers are in PDFium's `public/` folder. Handles and pointers are numbers. */
type Name =
  | 'malloc'
  | 'free'
  | `FPDF_${'InitLibrary' | 'GetLastError' | 'GetDefaultSystemFontInfo' | 'SetSystemFontInfo'}`
  | `FPDF_${'LoadMemDocument' | 'CloseDocument' | 'GetPageCount' | 'GetFormType' | 'GetPageSizeByIndexF'}`
  | `FPDF_${'LoadPage' | 'ClosePage' | 'GetPageBoundingBox' | 'RenderPageBitmap' | 'FFLDraw'}`
  | `FPDFDOC_${'InitFormFillEnvironment' | 'ExitFormFillEnvironment'}`
  | `FORM_${'OnAfterLoadPage' | 'OnBeforeClosePage'}`
  | `FPDF${'Doc_GetAttachmentCount' | 'Doc_GetAttachment' | 'Attachment_GetName'}`
  | `FPDFBitmap_${'Create' | 'FillRect' | 'GetBuffer' | 'GetWidth' | 'GetHeight' | 'GetStride' | 'Destroy'}`
  | `FPDFPage_${'GetRotation' | 'CountObjects' | 'GetObject' | 'GetAnnotCount' | 'GetAnnot' | 'CloseAnnot'}`
  | `FPDFPageObj_${'GetType' | 'GetBounds' | 'GetMatrix' | 'GetClipPath' | 'GetFillColor' | 'HasTransparency'}`
  | `FPDFPageObj${'_SetIsActive' | '_CountMarks' | '_GetMark' | '_RemoveMark'}`
  | `FPDFPageObjMark_${'GetName' | 'GetParamBlobValue'}`
  | `FPDF_${'CreateNewDocument' | 'ImportPagesByIndex' | 'SaveAsCopy'}`
  | `FPDFGlyphPath_${'CountGlyphSegments' | 'GetGlyphPathSegment'}`
  | 'FPDF_GetMetaText'
  | 'FPDFText_IsGenerated'
  | `FPDFFormObj_${'CountObjects' | 'GetObject'}`
  | `FPDFClipPath_${'CountPaths' | 'CountPathSegments' | 'GetPathSegment'}`
  | `FPDFPath${'_CountSegments' | '_GetPathSegment' | '_GetDrawMode' | 'Segment_GetPoint' | 'Segment_GetType'}`
  | `FPDFImageObj_${'GetImageMetadata' | 'GetImageDataDecoded' | 'GetImageFilterCount' | 'GetImageFilter' | 'GetBitmap'}`
  | `FPDFTextObj_${'GetFont' | 'GetTextRenderMode'}`
  | `FPDFFont_${'GetIsEmbedded' | 'GetBaseFontName' | 'GetFontData' | 'GetGlyphPath'}`
  | `FPDFText_${'LoadPage' | 'ClosePage' | 'CountChars' | 'GetUnicode' | 'GetTextObject' | 'HasUnicodeMapError'}`
  | `FPDFText_${'GetLooseCharBox' | 'GetCharBox' | 'GetCharOrigin' | 'GetMatrix' | 'GetFontSize' | 'IsHyphen'}`
  | `FPDFAnnot_${'GetSubtype' | 'GetFlags' | 'GetRect' | 'HasKey' | 'GetStringValue' | 'GetFileAttachment'}`
  | `FPDFAnnot_${'GetFormFieldType' | 'GetFormFieldFlags' | 'GetFormFieldValue' | 'IsChecked'}`
  | `FPDFAnnot_${'GetOptionCount' | 'GetOptionLabel' | 'IsOptionSelected' | 'GetObjectCount' | 'GetObject'}`;

export type CFunction = (...args: number[]) => number;

/** The package's types leave most of this out. */
const module = withQuickLookups(
  await PDFiumModule({ instantiateWasm: instantiating('@hyzyla/pdfium/pdfium.wasm') }),
) as unknown as {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
  wasmExports: Record<Name, CFunction> & { __indirect_function_table: { set(slot: number, value: unknown): void } };
};
export const pdfium: Record<Name, CFunction> = withQuickLookups({ ...module.wasmExports });
pdfium.FPDF_InitLibrary();

/** V8 keeps an object with hundreds of properties as a hash table, unless it is a prototype. */
function withQuickLookups<Properties extends object>(properties: Properties): Properties {
  return Object.create(properties);
}

/** A view that is good until the next call into PDFium, which may move the heap. */
export function bytesAt(pointer: number, length: number): Buffer {
  return Buffer.from(module.HEAPU8.buffer, pointer, length);
}

export function cStringAt(pointer: number): string {
  return bytesAt(pointer, module.HEAPU8.indexOf(0, pointer) - pointer).toString();
}

/** Zeroed memory, for the caller to `free`. */
export function allocate(length: number): number {
  const pointer = pdfium.malloc(length);
  if (!pointer) throw new Error('it needs too much memory');
  bytesAt(pointer, length).fill(0);
  return pointer;
}

/** A C string that lasts as long as the worker. */
export function cString(text: string): number {
  const pointer = allocate(text.length + 1);
  bytesAt(pointer, text.length).write(text, 'latin1');
  return pointer;
}

/** Where PDFium's functions write their small results. The functions below read it as an array. */
export const OUT: number = allocate(128);
export const uintOut = (index: number): number => module.HEAPU32[OUT / 4 + index] ?? 0;
export const floatOut = (index: number): number => module.HEAPF32[OUT / 4 + index] ?? 0;
export const doubleOut = (index: number): number => module.HEAPF64[OUT / 8 + index] ?? 0;

/** The result of a function whose last arguments are a buffer and its length, and which returns the length needed. */
export function bytesFrom(get: CFunction, ...args: number[]): Buffer {
  const length = get(...args, 0, 0);
  const buffer = allocate(length + 1);
  get(...args, buffer, length);
  const bytes = Buffer.from(bytesAt(buffer, length));
  pdfium.free(buffer);
  return bytes;
}

/** `bytesFrom`, for UTF-16 text. */
export function textFrom(get: CFunction, ...args: number[]): string {
  return bytesFrom(get, ...args)
    .toString('utf16le')
    .slice(0, -1);
}

/** `bytesFrom`, for a PDF name. */
export function nameFrom(get: CFunction, ...args: number[]): string {
  return bytesFrom(get, ...args)
    .toString()
    .slice(0, -1);
}

/** The handles of a list that PDFium offers as a count and a getter. */
export function listOf(count: CFunction, get: CFunction, ...owner: number[]): number[] {
  const handles: number[] = [];
  for (let i = 0, length = count(...owner); i < length; i++) handles.push(get(...owner, i));
  return handles;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: { f: unknown } };
};

/**
 * Makes a C function pointer lead to `callback`, which must declare each of its arguments. The table of functions
 * cannot grow and takes only WebAssembly, so the pointer is an existing one and the callback passes through a
 * module that imports it and exports it again.
 */
export function replaceFunction(pointer: number, callback: CFunction): void {
  const [I32, F] = [0x7f, 'f'.charCodeAt(0)];
  const section = (id: number, ...entry: number[]): number[] => [id, entry.length + 1, 1, ...entry];
  const type = section(1, 0x60, callback.length, ...Array<number>(callback.length).fill(I32), 1, I32);
  const [imported, exported] = [section(2, 1, F, 1, F, 0, 0), section(7, 1, F, 0, 0)];
  const bytes = Uint8Array.of(...Buffer.from('\0asm\x01\0\0\0'), ...type, ...imported, ...exported);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { f: { f: callback } });
  module.wasmExports.__indirect_function_table.set(pointer, exports.f);
}
