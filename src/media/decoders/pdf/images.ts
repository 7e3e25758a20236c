// Whether a picture in a PDF is whole. PDFium paints what it lacks as white or grey, and reports nothing.
import { bytesAt, bytesFrom, nameFrom, OUT, pdfium, uintOut } from './pdfium.ts';

const DEVICE_CMYK = 3;
/** Bits a pixel that PDFium reports as another number. */
const OTHER_DEPTHS = [1, 2, 4, 8, 24];
const JPEG_2000_END = Buffer.from([0xff, 0xd9]);

/** A JPEG is handed back, for the decoder that judges all other JPEGs. */
export function checkImage(image: number, page: number): 'whole' | 'damaged' | Uint8Array {
  const filters = pdfium.FPDFImageObj_GetImageFilterCount(image);
  const codec = filters ? nameFrom(pdfium.FPDFImageObj_GetImageFilter, image, filters - 1) : '';
  const data = (): Buffer => bytesFrom(pdfium.FPDFImageObj_GetImageDataDecoded, image);
  if (codec.startsWith('DCT')) return data();
  // Decoding is slow, and the end marker cannot occur within the data.
  if (codec.startsWith('JPX')) return data().subarray(-1024).includes(JPEG_2000_END) ? 'whole' : 'damaged';
  // PDFium decodes some kinds of JBIG2 to plain white.
  if (codec.startsWith('JBIG2')) return hasTwoTones(image) ? 'whole' : 'damaged';
  if (codec.startsWith('CC')) return pdfium.FPDFImageObj_GetImageDataDecoded(image, 0, 0) ? 'whole' : 'damaged';
  return hasAllRows(image, page, filters > 0) ? 'whole' : 'damaged';
}

function hasTwoTones(image: number): boolean {
  const bitmap = pdfium.FPDFImageObj_GetBitmap(image);
  if (!bitmap) return false;
  const [width, stride] = [pdfium.FPDFBitmap_GetWidth(bitmap), pdfium.FPDFBitmap_GetStride(bitmap)];
  const pixels = bytesAt(pdfium.FPDFBitmap_GetBuffer(bitmap), stride * pdfium.FPDFBitmap_GetHeight(bitmap));
  const differs = pixels.some((value, at) => value !== pixels[0] && at % stride < width);
  pdfium.FPDFBitmap_Destroy(bitmap);
  return differs;
}

function hasAllRows(image: number, page: number, isPacked: boolean): boolean {
  const length = pdfium.FPDFImageObj_GetImageDataDecoded(image, 0, 0);
  pdfium.FPDFImageObj_GetImageMetadata(image, page, OUT);
  const [width, height, depth] = [uintOut(0), uintOut(1), uintOut(5) === DEVICE_CMYK ? 32 : uintOut(4)];
  const surplus = (bits: number): number => length - Math.ceil((width * bits) / 8) * height;
  if (!depth) return false;
  return (
    surplus(depth) >= 0 ||
    ((isPacked || depth !== 24) && OTHER_DEPTHS.some((bits) => [0, 1, 2].includes(surplus(bits))))
  );
}
