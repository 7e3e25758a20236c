// A ZIP file's contents: each file in it, but for those that nobody means to show.
import { isPrivateKey } from '../../files/private-key.ts';
import { Unshowable } from '../../image/unshowable.ts';
import type { Child, Contents } from '../contents.ts';
import type { MediaFile } from '../media.ts';
import { type Member, membersOf, sizeOf } from './archive.ts';
import { uniqueNames } from './names.ts';
import { onePage } from './pages.ts';
import { Tally } from './tally.ts';

/** Dot files and folders, and what macOS, Windows and Office leave beside people's files. */
const HIDDEN = /(^|\/)(\.(?!\.?\/)|__MACOSX\/|~\$|(Thumbs\.db|desktop\.ini)$)/i;
/** Members up to this size are searched for a key at once. Larger ones are searched when they are read. */
const MAX_KEY_BYTES = 16_384;

export async function openZip({ bytes, type, nesting }: MediaFile): Promise<Contents> {
  const leftOut = new Tally();
  const shown: Member[] = [];
  for (const member of await membersOf(bytes, type.label)) {
    if (HIDDEN.test(member.name)) leftOut.add('hidden-files');
    else if (member.isSymbolicLink) leftOut.add('symbolic-links');
    else shown.push(member);
  }
  nesting.claim({ files: shown.length, bytes: sizeOf(shown) });

  const unique = uniqueNames();
  const children: Child[] = [];
  for (const member of shown) {
    // A member that cannot be read gets its error when it is opened.
    const small = member.size <= MAX_KEY_BYTES ? await member.read().catch(() => undefined) : undefined;
    if (isPrivateKey(member.name, small)) leftOut.add('private-keys');
    else
      children.push({ type: 'file', name: unique(member.name), role: 'attached', read: () => readUnlessKey(member) });
  }
  return onePage(children, leftOut);
}

async function readUnlessKey(member: Member): Promise<Buffer> {
  const bytes = await member.read();
  if (!isPrivateKey(member.name, bytes)) return bytes;
  throw new Unshowable('not-permitted', 'It holds a private key. Unpack it, and give a copy without the key.');
}
