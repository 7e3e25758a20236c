// PDFium's C API, compiled to WebAssembly. The package's own classes reach too little of it.
import { PDFiumModule } from '@hyzyla/pdfium';

/** The functions that we call. Their headers are in PDFium's `public/` folder. Handles and pointers are numbers. */
type Name =
  | 'malloc'
  | 'free'
  | `FPDF_${'InitLibrary' | 'GetLastError' | 'LoadMemDocument' | 'CloseDocument' | 'GetPageCount'}`
  | `FPDF_${'GetPageSizeByIndexF' | 'LoadPage' | 'ClosePage' | 'RenderPageBitmap' | 'FFLDraw'}`
  | `FPDFDOC_${'InitFormFillEnvironment' | 'ExitFormFillEnvironment'}`
  | `FORM_${'OnAfterLoadPage' | 'OnBeforeClosePage'}`
  | `FPDFBitmap_${'Create' | 'FillRect' | 'GetBuffer' | 'Destroy'}`
  | `FPDFText_${'LoadPage' | 'ClosePage' | 'CountChars' | 'GetText'}`;

const module = await PDFiumModule({});
export const pdfium = module.wasmExports as unknown as Record<Name, (...args: number[]) => number>;
pdfium.FPDF_InitLibrary();

/** A view that is good until the next call into PDFium, which may move the heap. */
export function bytesAt(pointer: number, length: number): Buffer {
  return Buffer.from(module.HEAPU8.buffer, pointer, length);
}

/** Zeroed memory, for the caller to `free`. */
export function allocate(length: number): number {
  const pointer = pdfium.malloc(length);
  if (!pointer) throw new Error('it needs too much memory');
  bytesAt(pointer, length).fill(0);
  return pointer;
}

/** Where PDFium's functions write their small results. */
export const OUT: number = allocate(64);

/** The float with this index at `OUT`. */
export function floatOut(index: number): number {
  return bytesAt(OUT + 4 * index, 4).readFloatLE();
}
