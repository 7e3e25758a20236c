// Moments and stretches of a video as people write them: `0:12.5`, `10-20`.

/** From and to, in seconds. They are equal for one moment. */
export type TimeRange = [from: number, to: number];

/** What an open end such as `1:00-` stands for. No video is longer. */
const END = 1_000_000;

export const WHOLE: TimeRange = [0, END];

export const SPAN_FORM = 'Give a moment such as 12.5 or 1:05, or a stretch such as 10-20.';

/** `undefined` when it is neither. */
export function parseSpan(written: string): TimeRange | undefined {
  const [first = '', last = first, ...more] = written.trim().split(/\s*(?:[-–—]|\.\.|\bto\b)\s*/);
  const [from, to] = [secondsIn(first), first && !last ? END : secondsIn(last)];
  return !more.length && from <= to ? [from, to] : undefined;
}

function secondsIn(written: string): number {
  const [, clock] = /^(\d{1,5}(?::[0-5]?\d){0,2}(?:[.,]\d+)?) ?(?:s|secs?|seconds?)?$/.exec(written) ?? [];
  const fields = clock?.replace(',', '.').split(':') ?? [Number.NaN];
  return inMilliseconds(fields.map(Number).reduce((sum, field) => 60 * sum + field));
}

/** Rounded, and still in seconds. */
export function inMilliseconds(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}

/** `0:07`, `0:12.5`, `1:02:03`, as `parseSpan` takes them. */
export function formatMoment(seconds: number): string {
  const clock = new Date(Math.round(seconds * 1000)).toISOString().slice(11, 23);
  return clock.replace(/\.?0*$/, '').replace(/^00:0?|^0/, '');
}

export function formatSpan([from, to]: TimeRange): string {
  return from === to ? formatMoment(from) : `${formatMoment(from)}-${to < END ? formatMoment(to) : ''}`;
}
