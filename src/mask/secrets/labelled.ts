// Passwords, and keys of any shape, which only the words before them give away.
import { isJumbled, withTail } from './jumble.ts';
import { type Secret, type Span, spanOf } from './secret.ts';

const PASSWORD_LABELS = [
  'pa[s5]{1,2} ?w[o0]r[dt]|passwd|pass ?phrase|passcode|(?<![a-z])(?:pass|pwd?|psk|pin|cv[vc]2?)',
  'kennwort|mot de passe|contraseña|senha|wachtwoord|lösenord|hasło|пароль|密码|密碼|パスワード|비밀번호',
];
const KEY_LABELS = [
  '(?:ap[il1]|access|secret|private|licen[cs]e|account|signing|encryption|master|recovery)[ _-]?key|[_-]key',
  'secret|t[o0]ken|credentials?|bearer|authorization: (?:basic|token)|[_-]auth|(?<![a-z])key',
];
/** A label, what may end it, the sign that assigns, and the gap before the value. */
const labelled = (labels: string[]): RegExp =>
  new RegExp(
    String.raw`(?:${labels.join('|')})(?![a-z])(?: (?:for|of) [^\s:]+(?: [^\s:]+)?| \([^)\n]{1,30}\))?[\\"'*]{0,2}` +
      String.raw`(?<sign> {0,20}(?:=>|:=|[:=：]|>(?=\S))\*{0,2}| (?:is|was|to|ist|est)\b:?)?(?<gap>[ \t|]{0,80}(?:\r?\n|\v)? {0,20})`,
    'gi',
  );
const [PASSWORD, KEY] = [labelled(PASSWORD_LABELS), labelled(KEY_LABELS)];
/** In an address, in curl's and MySQL's options, and in the QR code of a wireless network. */
const EMBEDDED =
  /(?<=:\/\/[^\s:/@]{0,64}:)[^ \t\n/]{1,200}(?=@)|(?<=curl .{0,200}(?:-u|--user) [^\s:]{1,64}:)\S+|(?<=mysql\w{0,5} .{0,200}(?<=\s)-p)\S{4,}|(?<=WIFI:.{0,200}\bP:)[^;\n]+/g;
const MAY_BE_EMBEDDED = /:\/\/|curl |mysql|WIFI:/;

const VALUE = /^(?:(?<quote>\\?["'`]|“)(?<quoted>[^\n\t]{1,200}?)(?:\1|”)|["'`“]?(?<bare>(?:(?!<\/)[^ \t\n\r\v])+))/;
/** What follows a label in forms, messages and code, and is no secret. */
const NO_VALUE =
  /^(?:(?:must|should|is|the|your|at|not?|yes|none|null|nil|true|false|undefined|required|optional|str|string|forgot|change|reset|show|hide|edit|enter|invalid|incorrect|password)[.,;:?)]*$|\[masked|\$[{(]|\$[A-Z_]+$|\{\{|<\w|~?\/\w+\/|https?:|[a-z_.]+\(|(?:process|os|self|this)\.|(?:env|file|cmd|keychain):)/i;
const DATE_OR_TIME = /^\d{1,4}[-./:]\d{1,2}[-./:]\d{1,4}/;
/** The rest of a longer key is found as random characters. */
const MAX_VALUE = 256;

interface Value extends Span {
  text: string;
  /** A sign on its own line assigns it, so it need not look like a secret. */
  isAssigned: boolean;
  isQuoted: boolean;
}

export function* passwords(text: string): Iterable<Secret> {
  for (const [label, value] of valuesAfter(PASSWORD, text)) {
    const isCode = /^(pin|cv|passcode)/i.test(label[0]);
    // Tests pass, and a chip has pins.
    const isWeakLabel = /^(pass\b(?!=)|pin\b)/i.test(label[0]);
    // In the cell beside its label. A heading there would have a capital.
    const isLoneWord =
      label[0].endsWith('\t') && /^[a-z]{6,}(?=$|[\t\n\v])/.test(text.slice(value.start, value.end + 1));
    const isSecret =
      (isCode && /^\d{3,8}\b/.test(value.text)) ||
      ((value.isAssigned || isLoneWord) && !isWeakLabel) ||
      (looksLikePassword(value.text) && (value.isAssigned || !isWeakLabel));
    if (!isSecret) continue;
    yield { kind: 'password', start: value.start, end: value.isQuoted ? value.end : endOfPassword(text, value) };
    if (label.groups?.gap?.includes('\n')) yield* restOfColumn(text, value.end);
  }
  if (!MAY_BE_EMBEDDED.test(text)) return;
  for (const match of text.matchAll(EMBEDDED))
    if (!NO_VALUE.test(match[0])) yield { kind: 'password', ...spanOf(match) };
}

export function* labelledKeys(text: string): Iterable<Secret> {
  for (const [label, value] of valuesAfter(KEY, text)) {
    const length = value.isQuoted ? value.text.length : value.text.search(/[&,;"'<)]|$/);
    const { start, end } = withTail(text, { start: value.start, end: value.start + length });
    const key = text.slice(start, end);
    const isMixed = (/\d/.test(key) && /[a-z]/i.test(key)) || isJumbled(key);
    // Any value of a map or a cache has a "key".
    const isLong = key.length >= (/^key/i.test(label[0]) ? 24 : value.isAssigned ? 8 : 16);
    const isPhrase = value.isAssigned && /^secret/i.test(label[0]) && looksLikePassword(key);
    if (isLong && (isMixed || isPhrase) && !DATE_OR_TIME.test(key)) yield { kind: 'key', start, end };
  }
}

function* valuesAfter(labels: RegExp, text: string): Iterable<[RegExpExecArray, Value]> {
  for (const label of text.matchAll(labels)) {
    const value = valueAfter(text, label);
    if (value) yield [label, value];
  }
}

function valueAfter(text: string, label: RegExpExecArray): Value | undefined {
  const { sign = '', gap = '' } = label.groups ?? {};
  const { end: from } = spanOf(label);
  const match = sign || gap ? VALUE.exec(text.slice(from, from + MAX_VALUE)) : null;
  const { quote = '', quoted, bare = '' } = match?.groups ?? {};
  const value = quoted ?? bare;
  // A row of dots or stars is hidden already.
  if (!match || NO_VALUE.test(value) || !/[\p{L}\d]/u.test(value)) return undefined;
  const start = from + match[0].length - value.length - quote.length;
  const isAssigned = /[:=：>]/.test(sign) && !/[\n\v]/.test(gap);
  return { text: value, start, end: start + value.length, isAssigned, isQuoted: quoted !== undefined };
}

function looksLikePassword(written: string): boolean {
  const word = written.replace(/[.,;:?)]+$/, '');
  if (word.length < 6 || DATE_OR_TIME.test(word) || /^[a-z_]+[=:]/i.test(written)) return false;
  return /\d/.test(word) ? !/^\d+-[a-z]+$/.test(word) : /[a-z][A-Z]|\w[!#$%*+^_]|\w-\w+-\w/.test(word);
}

/** A phrase goes on to the end of its cell. OCR may have put a space into any other password, or the line wrapped. */
function endOfPassword(text: string, value: Value): number {
  const rest = text.slice(value.end, value.end + 200);
  const phrase = /^\p{L}+$/u.test(value.text) && /^(?: [\p{L}\d]+){1,7}(?=$|[\t\n\r\v])/u.exec(rest)?.[0];
  if (phrase) return value.end + phrase.length;
  const [matched = '', gap, next = ''] = /^([ \v\n])(\S+)/.exec(rest) ?? [];
  const isBroken = /[-_]$/.test(value.text) || (gap === ' ' && /^[-_#%*!][^\s-]/.test(next));
  const isWrapped = gap === '\v' && !/^[A-Z]?[a-z]+\W?$|^\w+[=:]|^\W$/.test(next);
  return value.end + (isBroken || isWrapped ? matched.length : 0);
}

/** Under a table's heading, each row has one. */
function* restOfColumn(text: string, from: number): Iterable<Secret> {
  const row = /[\n\v](\S+)(?=$|[\n\v])/y;
  row.lastIndex = from;
  for (let match = row.exec(text); match && looksLikePassword(match[1] ?? ''); match = row.exec(text)) {
    yield { kind: 'password', start: match.index + 1, end: row.lastIndex };
  }
}
