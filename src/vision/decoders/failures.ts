// Words for a file that no decoder could open.
import { messageOf } from '../../base/errors.ts';
import { type FileType, HTML, LFS_POINTER } from '../file-type.ts';
import { MAX_DECODE_SECONDS } from '../limits.ts';
import { Unshowable, undecodable, unsupported } from '../picture.ts';

/** Why bytes of no format that we open cannot be shown. */
export function whyNotAPicture(bytes: Buffer, type: FileType | undefined): Unshowable {
  const not = (detail: string): Unshowable => new Unshowable('not-an-image', detail);
  if (!bytes.length) return not('The file is empty. It may still be being written; if not, save it again.');
  if (type?.foreign) return unsupported(`${type.label} files`);
  if (type === LFS_POINTER) return not('This is a Git LFS pointer, not the picture. Run `git lfs pull` to get that.');
  if (type === HTML) return not('This is an HTML page, perhaps a sign-in or error page. Download the picture again.');
  if (type) {
    const { label, remedy = 'Take a picture out of it first.' } = type;
    return not(`This is ${/^[AEIOX]/.test(label) ? 'an' : 'a'} ${label}, not a picture. ${remedy}`);
  }
  return not('Its content is not a picture of any known type. Check that it is the right file.');
}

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
