// A source in words, for the terminal and the page.
import { formatMoment } from '../../media/video/time-range.ts';
import type { AnswerSource } from '../../search/result.ts';

export function placeOfSource({ status, file, page, at }: AnswerSource): string {
  if (status === 'not-found') return 'not printed in what was read: worked out, or invented';
  return `${file}, ${at === undefined ? `page ${page}` : `at ${formatMoment(at)}`}`;
}
