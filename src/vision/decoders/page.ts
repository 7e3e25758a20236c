import type { Sharp } from 'sharp';
import { count } from '../../base/format.ts';
import type { Region, Size } from '../geometry.ts';
import { Unshowable } from '../picture.ts';
import type { Pixels } from '../pixels.ts';
import type { Change } from '../receipt.ts';

/** One page of an open file. Opening reads headers and checks the limits; only `draw` spends memory on pixels. */
export interface Page {
  /** Upright. */
  size: Size;
  /** How many pages or frames the file has. */
  pages: number;
  /** A screenshot, scan or drawing, which JPEG would smear. */
  lossless: boolean;
  /** For a drawing, which can be rendered at any size: the scale at which it reads well. */
  vectorScale?: number;
  /** The words on a page of a document. */
  text?: string;
  /** What the file holds that drawing leaves out, in words for the model and the user. */
  omitted?: string;
  /** The file without its metadata, if a server would read that just as we do. */
  plain?: () => Buffer;
  /** What drawing changes, beyond size. */
  changes: Change[];
  /** The `box` of the page at `size`: upright, and in sRGB. */
  draw(box: Region, size: Size): Promise<Pixels>;
  /** For an opaque photo: the same, streamed into an encoder, so that its pixels are never all in memory. */
  pipe?: Pipe;
}

export type Pipe = <Result>(box: Region, size: Size, into: (pipeline: Sharp) => Promise<Result>) => Promise<Result>;

/** `number` counts from 1. */
export type Decoder = (bytes: Buffer, number: number) => Promise<Page>;

export function noSuchPage(number: number, pages: number): Unshowable {
  return new Unshowable('not-found', `There is no page ${number}. The file has ${count(pages, 'page')}.`);
}

export function checkPage(number: number, pages: number): void {
  if (number > pages) throw noSuchPage(number, pages);
}
