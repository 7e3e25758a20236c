// A request to read is a POST of RGB bytes, with a `ReadJob` as JSON in its query. The answer is a `Print`.
import type { Size } from '../../vision/geometry.ts';
import type { Reader } from './types.ts';

export const READ_PATH = '/v1/print';
/** A larger page is drawn smaller. */
export const MAX_PIXELS = 25_000_000;

export interface ReadJob extends Size {
  reader: Reader;
}
