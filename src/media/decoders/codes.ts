// Decodes QR and bar codes with ZXing. It blocks, so it runs in a worker.
import { isUtf8 } from 'node:buffer';
import { prepareZXingModule, type ReadResult, readBarcodes } from 'zxing-wasm/reader';
import { type Region, union } from '../../image/geometry.ts';
import type { Pixels } from '../../image/pixels.ts';
import { instantiating } from './wasm.ts';

export interface Code {
  /** Such as `QR code` or `EAN-13`. */
  format: string;
  /** Absent when it holds bytes that are no text. */
  text?: string;
  box: Region;
}

const NAMES: Partial<Record<ReadResult['format'], string>> = {
  QRCode: 'QR code',
  MicroQRCode: 'QR code',
  RMQRCode: 'QR code',
  DataMatrix: 'Data Matrix',
  EAN13: 'EAN-13',
  EAN8: 'EAN-8',
  UPCA: 'UPC-A',
  UPCE: 'UPC-E',
  Code39: 'Code 39',
  Code93: 'Code 93',
  Code128: 'Code 128',
};

// Without its binary, the library would fetch one from the web.
prepareZXingModule({ overrides: { instantiateWasm: instantiating('zxing-wasm/reader/zxing_reader.wasm') } });

export async function codesIn(pixels: Pixels): Promise<Code[]> {
  const { width, height } = pixels;
  const results = await readBarcodes({ data: rgbaOnWhite(pixels), width, height, colorSpace: 'srgb' });
  return results.map(({ format, text, bytes, contentType, position }) => ({
    format: NAMES[format] ?? format,
    ...((contentType !== 'Binary' || isUtf8(bytes)) && { text }),
    box: Object.values(position)
      .map(({ x, y }) => ({ x, y, width: 1, height: 1 }))
      .reduce(union),
  }));
}

/** The library takes only RGBA, and ignores the alpha. */
function rgbaOnWhite({ data, width, height, channels }: Pixels): Uint8ClampedArray<ArrayBuffer> {
  const rgba = new Uint8ClampedArray(4 * width * height);
  for (let from = 0, to = 0; from < data.length; from += channels, to += 4) {
    const alpha = channels === 4 ? (data[from + 3] ?? 0) / 255 : 1;
    for (let i = 0; i < 3; i++) rgba[to + i] = 255 + ((data[from + i] ?? 0) - 255) * alpha;
  }
  return rgba;
}
