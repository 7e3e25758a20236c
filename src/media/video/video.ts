// What a decoder of moving pictures gives.
import type { OnProgress } from '../../base/progress.ts';
import type { Region, Size } from '../../image/geometry.ts';
import type { Page } from '../decoders/page.ts';
import type { TimeRange } from './time-range.ts';

/** For work that may take minutes. */
export interface Control {
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** A video or an animation. Times are seconds from its start. */
export interface Video {
  /** Upright, and with square pixels. */
  size: Size;
  seconds: number;
  /** When its last frame comes. */
  last: number;
  hasSound: boolean;
  /** The file ends before the video does. */
  isCut: boolean;
  /** Which of its video tracks this is, from 0. */
  track: { index: number; count: number };
  /**
   * Small copies of `box` through the span, in order. What shows for a tenth of a second is among them, and a flash.
   * One that repeats the one before may be left out, but never the last.
   */
  samples(span: TimeRange, box: Region, size: Size, signal?: AbortSignal, keeper?: Keeper): AsyncIterable<Sample>;
  /** What shows at each of the times, which ascend. */
  frames(times: number[], signal?: AbortSignal): AsyncIterable<Frame>;
}

/** Takes whole frames as a scan passes them, so that they need not be decoded again. The decoder guesses which. */
export interface Keeper {
  /** How many changes it has use for. */
  most: number;
  /** Must not throw, hold the page, or draw it twice. */
  take(page: Page): Promise<Kept>;
}

/** Is told the frame's time, once the scan has ended well. */
export type Kept = (at: number) => void;

export interface Sample {
  at: number;
  rgb: Uint8Array;
  /** The decoder has met data that it could not decode. */
  isDamaged?: boolean;
}

export interface Frame {
  at: number;
  /** The index of its video track, where that is not the first. */
  track?: number;
  page: Page;
}

/** The frames of a span that are worth showing. Conversations store this, so that a video is scanned once. */
export interface KeyFrames {
  /** The most wanted first, so a model that takes fewer gets the start of the list. */
  times: number[];
  /** How many different pictures the span shows, one after another. */
  shots: number;
  isDamaged?: true;
  /** Set when the question names a time: those of `times` that are there for it alone, and show no change. */
  added?: number[];
}
