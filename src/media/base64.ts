// Pictures that come as base64: in a field for it, or pasted into text.

import { Unshowable } from '../image/unshowable.ts';
import { replacePictures } from './embedded-base64.ts';
import { isPicture, sniff } from './file-type.ts';
import type { Bytes } from './image-loader.ts';

export const DATA_URL_PREFIX = /^data:[^,]{0,200},/;
export function replacePasted(text: string, replace: (base64: string) => string): string {
  return replacePictures(text, holdsPicture, replace);
}

export function bytesOf(base64: string): Bytes {
  const notBase64 = new Unshowable('damaged', 'Its content is not base64. Encode the file again.');
  return decodeBase64(base64) ?? (() => Promise.reject(notBase64));
}

export function holdsPicture(base64: string): boolean {
  const bytes = decodeBase64(base64);
  return bytes !== undefined && isPicture(sniff(bytes));
}

/** Node's decoder skips what is not base64, which would turn a mistake into a damaged picture with no cause. */
export function decodeBase64(written: string): Buffer | undefined {
  const base64 = written.trimStart().replace(DATA_URL_PREFIX, '');
  return /[^\w+/=\s-]/.test(base64) ? undefined : Buffer.from(base64, 'base64');
}
