// Invented secrets, and values that only look like them. A secret is written between ⟦ and ⟧.
import { dice } from '../receipts.mjs';

const DIGITS = '0123456789';
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const BASE62 = UPPER + UPPER.toLowerCase() + DIGITS;
const FIRST_NAMES = ['ada', 'bruno', 'chiara', 'dmitri', 'elif', 'farid', 'greta', 'hiro', 'imani', 'joao'];
const LAST_NAMES = ['novak', 'okafor', 'quill', 'rossi', 'sandoval', 'tanaka', 'ulrich', 'varga', 'whitlock'];
const DOMAINS = ['example.com', 'example.org', 'mail.example.net', 'shop.example.co.uk'];
const NOUNS = ['amber', 'Falcon', 'river', 'Tulip', 'granite', 'Comet', 'walnut', 'Piano'];

export function valuesFor(seed) {
  const { between, pick } = dice(seed);
  const of = (alphabet, length) => Array.from({ length }, () => pick([...alphabet])).join('');
  const [digits, base62] = [(length) => of(DIGITS, length), (length) => of(BASE62, length)];
  const hex = (length) => of('0123456789abcdef', length);
  const urlSafe = (length) => of(`${BASE62}_-`, length - 1) + base62(1);
  const base64 = (length) => of(`${BASE62}+/`, length);
  const inFours = (text) => text.match(/.{1,4}/g).join(' ');
  const two = (most) => String(between(1, most)).padStart(2, '0');
  const secret =
    (...forms) =>
    () =>
      `⟦${pick(forms)()}⟧`;
  const iban = (country, account) => country + ibanCheck(country, account) + account;
  return {
    key: secret(
      () => `sk-proj-${urlSafe(58)}T3BlbkFJ${urlSafe(58)}`,
      () => `sk-ant-api03-${urlSafe(93)}AA`,
      () => `github_pat_${base62(22)}_${base62(59)}`,
      () => `eyJhbGciOiJIUzI1NiJ9.eyJ${base62(40)}.${urlSafe(43)}`,
    ),
    shortKey: secret(
      () => `ghp_${base62(36)}`,
      () => `AKIA${of(`${UPPER}234567`, 16)}`,
      () => `sk_live_${base62(24)}`,
      () => `AIza${urlSafe(35)}`,
      () => `glpat-${urlSafe(20)}`,
      () => `xoxb-${digits(11)}-${digits(12)}-${base62(24)}`,
      () => `npm_${base62(36)}`,
    ),
    /** Only its label tells that it is one. */
    plainKey: secret(
      () => hex(32),
      () => base64(40),
      () => base62(24),
    ),
    privateKey: () => `⟦MIGH${base64(60)}⟧\n⟦${base64(64)}⟧\n⟦${base64(54)}==⟧`,
    password: secret(
      () => `${pick(NOUNS)}-${pick(NOUNS)}-${digits(2)}`,
      () => `${pick(NOUNS)}${digits(4)}!`,
      () => `${base62(5)}${pick([...'#%*!'])}${base62(5)}${digits(1)}`,
    ),
    card: secret(
      () => inFours(withLuhn(`4${digits(14)}`)),
      () => inFours(withLuhn(`5${between(1, 5)}${digits(13)}`)),
      () => inFours(withLuhn(`4${digits(14)}`)).replaceAll(' ', '-'),
      () => withLuhn(`4${digits(14)}`),
      () => withLuhn(`37${digits(12)}`).replace(/(.{4})(.{6})/, '$1 $2 '),
    ),
    iban: secret(
      () => inFours(iban('DE', digits(18))),
      () => inFours(iban('GB', of(UPPER, 4) + digits(14))),
      () => inFours(iban('FR', digits(23))),
      () => iban('NL', of(UPPER, 4) + digits(10)),
    ),
    email: secret(
      () => `${pick(FIRST_NAMES)}.${pick(LAST_NAMES)}@${pick(DOMAINS)}`,
      () => `${pick(LAST_NAMES)}${digits(2)}@${pick(DOMAINS)}`,
    ),
    phone: secret(
      () => `+1 ${pick([202, 312, 415])} 555 01${digits(2)}`,
      () => `(${pick([206, 617, 718])}) 555-01${digits(2)}`,
      () => `+44 20 7946 0${digits(3)}`,
      () => `+49 30 23125${digits(3)}`,
      () => `07700 900${digits(3)}`,
    ),
    name: () => `${pick(FIRST_NAMES)} ${pick(LAST_NAMES)}`.replace(/\b\w/g, (letter) => letter.toUpperCase()),
    hash: (length = 40) => hex(length),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join('-'),
    order: () => pick([inFours(digits(16)), `${digits(3)}-${digits(7)}-${digits(7)}`, `ORD-${digits(8)}`]),
    tracking: () => `1Z${of(UPPER + DIGITS, 6)}${digits(10)}`,
    date: () => pick([`2024-${two(12)}-${two(28)}`, `${two(28)}.${two(12)}.2025`, `${two(12)}/${two(28)}/2023`]),
    time: () => `${two(23)}:${two(59)}:${two(59)}`,
    amount: () => `$${between(1, 9)},${digits(3)}.${digits(2)}`,
    address: () => `10.${between(0, 255)}.${between(0, 255)}.${between(1, 254)}`,
    version: () => `${between(1, 20)}.${between(0, 30)}.${between(0, 9)}`,
  };
}

function withLuhn(digits) {
  const doubled = [...digits].reverse().map((digit, i) => (i % 2 ? Number(digit) : Number('0246813579'[digit])));
  return digits + ((10 - (doubled.reduce((a, b) => a + b) % 10)) % 10);
}

function ibanCheck(country, account) {
  const number = BigInt([...`${account}${country}00`].map((sign) => Number.parseInt(sign, 36)).join(''));
  return String(98n - (number % 97n)).padStart(2, '0');
}
