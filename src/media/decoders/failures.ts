// Words for a file that no decoder could open.
import { messageOf } from '../../base/errors.ts';
import { MAX_DECODE_SECONDS } from '../../image/limits.ts';
import { Unshowable, undecodable, unsupported } from '../../image/unshowable.ts';
import type { FileType } from '../media.ts';

/** Turns whatever a decoding library threw into a reason. */
export function whyUndecodable(error: unknown, { label }: FileType): Unshowable {
  if (error instanceof Unshowable) return error;
  // libvips puts the cause last, after lines about failed seeks.
  const lines = messageOf(error).trim().split('\n');
  const lacking = lines.find((line) => /not (supported|configured)|unsupported (?!image format|marker)/i.test(line));
  if (lacking) return unsupported(`this kind of ${label} (${brief(lacking)})`);
  if (lines.some((line) => /^timeout|was aborted/i.test(line))) {
    return new Unshowable('too-large', `Decoding it passed the limit of ${MAX_DECODE_SECONDS} s. Save a simpler copy.`);
  }
  return undecodable(label, brief(lines[0] ?? ''));
}

function brief(line: string): string {
  return line
    .replace(/^(\w+: )+|[.:\s]+$/g, '')
    .replace(/\ufffd|\p{Cc}/gu, '')
    .slice(0, 120);
}
