// Keys that have no label. One wrong letter defeats a vendor's exact pattern, so these rules go by the rough shape.
import { hasCapitalsThroughout, isJumbled, KEY_SIGN, withHead, withTail } from './jumble.ts';
import { lead, type Secret, spanOf } from './secret.ts';

const PREFIXES = [
  '[sr]k[-_ ](?:live|test|proj|ant)[-_ ]',
  'sk-|whsec_|gh[pousr][_ ]|github[_ ]pat[_ ]|g[lI1]pat-|x[o0]x[a-z]-|npm[_ ]|hf_|gsk_|pypi-|shp[a-z]{2}_|dop_v1_',
  String.raw`A[Il1]za|ya29\.|SG\.|eyJ|AGE-SECRET-KEY-`,
];
const PREFIXED = new RegExp(String.raw`(?<![A-Za-z\d])(?:${PREFIXES.join('|')})\v?${KEY_SIGN}+`, 'g');
const AWS_ID = /(?<![A-Za-z\d])A[KS][Il1]A(?:[ \v]?[A-Z\dlo]){15,17}(?![A-Za-z\d])/g;
const PIECE = new RegExp(`${KEY_SIGN}+={0,2}`, 'g');
const LEAST_PIECE = 8;
const LEAST_PREFIXED = 19;
/** Shorter random strings are mostly the ids of things. */
const LEAST_UNKNOWN = 30;
/** What comes before random characters that anyone may see. */
const PUBLIC_LEAD = /(?:sha\d+:|h1:|base64,|(?:ssh-\w+|nistp\d+) |(?:\b|_)(?:id|etag|nonce|hash)["']?[:=\t] ?["']?)$/i;
const PUBLIC_START = /^(?:sha\d+-|(?:cus|pi|ch|sub|req|msg|call|toolu|chatcmpl|price|prod|evt)[_-])/;
const PEM = /BEG[Il1]N([^\n\t\v]{0,24}?(?:KEY|CERT[Il1]F[Il1]CATE))(?: BLOCK)?[-—– ]*/g;
const MAX_PEM_LENGTH = 14_000;

export function* prefixedKeys(text: string): Iterable<Secret> {
  let done = 0;
  for (const match of text.matchAll(PREFIXED)) {
    if (match.index < done) continue;
    const span = withTail(text, spanOf(match));
    done = span.end;
    const key = text.slice(span.start, span.end);
    if (key.length >= LEAST_PREFIXED && (hasCapitalsThroughout(key.slice(4)) || /\d.*\d.*\d/.test(key)))
      yield { kind: 'key', ...span };
  }
  for (const match of text.matchAll(AWS_ID)) yield { kind: 'key', ...spanOf(match) };
}

/** The key of any vendor, a key whose prefix was misread, and the lines of a private key whose first has scrolled away. */
export function* randomKeys(text: string): Iterable<Secret> {
  const publicBlocks = pemBlocks(text).filter(({ isPrivate }) => !isPrivate);
  let done = 0;
  for (const match of text.matchAll(PIECE)) {
    if (match.index < done || match[0].length < LEAST_PIECE || !isJumbled(match[0])) continue;
    const { start, end } = withHead(text, withTail(text, spanOf(match)), done);
    done = end;
    const isPublic =
      PUBLIC_LEAD.test(lead(text, start)) ||
      PUBLIC_START.test(text.slice(start, end)) ||
      publicBlocks.some((block) => block.start <= start && start < block.end);
    if (end - start >= LEAST_UNKNOWN && !isPublic) yield { kind: 'key', start, end };
  }
}

export function* privateKeys(text: string): Iterable<Secret> {
  for (const { start, end, isClosed } of pemBlocks(text).filter(({ isPrivate }) => isPrivate)) {
    for (const cell of text.slice(start, end).matchAll(/\S(?:[^\t\n\v\r]*\S)?/g)) {
      if (cell[0].startsWith('[masked')) continue;
      const isBase64 = /^[A-Za-z\d+/]{16,}|^[A-Za-z\d+/]+=+$/.test(cell[0]) || isJumbled(cell[0]);
      const isLast = isClosed && !text.slice(start + cell.index + cell[0].length, end).trim();
      const at = start + cell.index;
      if (isBase64 || isLast) yield { kind: 'private-key', start: at, end: at + cell[0].length };
      // Without its last line, the key ends where other text begins.
      else if (!isClosed && !cell[0].includes(':')) break;
    }
  }
}

/** The bodies of the blocks. A public one counts only when it is closed, since it would excuse what follows it. */
function pemBlocks(text: string): { start: number; end: number; isPrivate: boolean; isClosed: boolean }[] {
  return [...text.matchAll(PEM)].flatMap((match, i, all) => {
    const { end: start } = spanOf(match);
    const body = text.slice(start, Math.min(start + MAX_PEM_LENGTH, all[i + 1]?.index ?? text.length));
    const length = body.search(/[-—–][-—– ]{0,9}END[^\n\t\v]{0,24}(?:KEY|CERT)|\bEND [^\n\t\v]{0,24}(?:KEY|CERT)/);
    const [isPrivate, isClosed] = [!/PUBL|CERT/.test(match[1] ?? ''), length >= 0];
    if (!isPrivate && !isClosed) return [];
    return { start, end: start + (isClosed ? length : body.length), isPrivate, isClosed };
  });
}
