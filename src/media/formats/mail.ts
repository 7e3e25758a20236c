// A mail's contents: its headers, its body with the pictures in it, and its attachments.
import { unescape as percentDecoded } from 'node:querystring';
import PostalMime, { type Address, type Attachment, addressParser, decodeWords, type Email } from 'postal-mime';
import { systemCode } from '../../base/errors.ts';
import { isPrivateKey } from '../../files/private-key.ts';
import { cutShort, Unshowable } from '../../image/unshowable.ts';
import type { Block, Child, Contents } from '../contents.ts';
import type { MediaFile } from '../media.ts';
import { tooManyFiles } from '../nesting.ts';
import { paragraph } from './flow.ts';
import { htmlBlocks } from './html.ts';
import { uniqueNames } from './names.ts';
import { onePage } from './pages.ts';
import { Tally } from './tally.ts';

const ADDRESS_HEADERS = ['From', 'Reply-To', 'To', 'Cc', 'Bcc'];
const SIGNATURE = /^application\/(x-)?(pkcs7|pgp)-signature$/;
const SEALED = /^\s*(multipart\/encrypted|application\/(x-)?pkcs7-mime)/i;
/** The line that starts each mail of a mailbox file. */
const MAILBOX_SEPARATOR = /(?<=^|\n)From \S+ +\w{3} \w{3} [ \d]\d \d\d:.*\r?\n(?=[!-9;-~]+:)/g;
/** For attachments without a name, where the subtype is not the extension. */
const EXTENSIONS = new Map(Object.entries({ rfc822: 'eml', plain: 'txt', calendar: 'ics', 'octet-stream': 'bin' }));

const child = (name: string, role: Child['role'], bytes: Buffer): Child => ({
  type: 'file',
  name,
  role,
  read: async () => bytes,
});

export async function openMail({ bytes: file, nesting }: MediaFile): Promise<Contents> {
  const leftOut = new Tally();
  const bytes = file.subarray(/^(\xef\xbb\xbf)?\s*/.exec(file.toString('latin1', 0, 100))?.[0].length);
  const mails = splitMailbox(bytes);
  if (mails.length > 1) {
    nesting.claim({ files: mails.length, bytes: bytes.length });
    const children = mails.map((mail, index) => child(`${index + 1}.eml`, 'attached', mail));
    return onePage(children, leftOut);
  }

  const email = await parse(mails[0] ?? bytes);
  const contentType = headerValues(email, 'Content-Type')[0] ?? '';
  if (SEALED.test(contentType)) {
    const remedy = 'Open it in your mail program, and save its attachments or print it to a PDF.';
    throw new Unshowable('unsupported', `The mail is encrypted or sealed with S/MIME or PGP. ${remedy}`);
  }
  const files = new MailFiles(email.attachments, leftOut);
  const body = bodyOf(email, files, leftOut);
  const rest = files.unplaced();
  nesting.claim({ files: files.count, bytes: files.count && bytes.length });
  if (endsEarly(bytes, contentType)) {
    if (!body.length && !rest.length) throw cutShort('mail');
    leftOut.add('cut-off-mail');
  }
  return onePage([paragraph(headerLines(email).join('\n')), ...body, ...rest], leftOut);
}

function parse(bytes: Buffer): Promise<Email> {
  return PostalMime.parse(bytes, { forceRfc822Attachments: true }).catch((error: unknown) => {
    throw systemCode(error) === 'EMAXPARTCOUNT' ? tooManyFiles() : error;
  });
}

function splitMailbox(bytes: Buffer): Buffer[] {
  if (bytes.toString('latin1', 0, 5) !== 'From ') return [bytes];
  const separators = [...bytes.toString('latin1').matchAll(MAILBOX_SEPARATOR)];
  if (separators[0]?.index !== 0) return [bytes];
  return separators.map((line, i) => bytes.subarray(line.index + line[0].length, separators[i + 1]?.index));
}

/** A mail of several parts closes with its boundary. Any other has no mark at its end, but its headers end in a line. */
function endsEarly(bytes: Buffer, contentType: string): boolean {
  const boundary = /^\s*multipart\/.*?boundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/is.exec(contentType);
  if (boundary) return !bytes.includes(`--${boundary[1] ?? boundary[2]}--`);
  return !bytes.includes('\n\n') && !bytes.includes('\n\r\n') && bytes.at(-1) !== 0x0a;
}

const headerValues = ({ headers }: Email, name: string): string[] =>
  headers.filter(({ key }) => key === name.toLowerCase()).map(({ value }) => value);

function headerLines(email: Email): string[] {
  const addresses = (name: string): Address[] => headerValues(email, name).flatMap((value) => addressParser(value));
  const fields = [
    ...ADDRESS_HEADERS.map((name) => [name, addresses(name).map(formatAddress).join(', ')]),
    // As it was written, in the sender's time zone.
    ['Date', decodeWords(headerValues(email, 'Date')[0] ?? '')],
    ['Subject', email.subject],
  ];
  return fields.flatMap(([name, value]) => (value ? `${name}: ${repaired(value).replace(/\s+/g, ' ')}` : []));
}

function formatAddress({ name, address, group }: Address): string {
  if (group) return `${name}: ${group.map(formatAddress).join(', ')}`.trim();
  return name && address ? `${name} <${address}>` : name || (address ?? '');
}

function bodyOf({ html, text = '' }: Email, files: MailFiles, leftOut: Tally): Block[] {
  const rich = html ? htmlBlocks(repaired(html), { leftOut, picture: (address) => files.place(address) }) : [];
  if (rich.some(({ type }) => type !== 'file')) return rich;
  const passages = repaired(text).split(/\r?\n(?:[ \t]*\r?\n)+/);
  return [...passages.filter((it) => it.trim()).map((it) => paragraph(it.replaceAll('\r', '').trimEnd())), ...rich];
}

/** Some releases of Node decode Windows-1252 as Latin-1, unless they stream. That turns € and “ into control codes. */
function repaired(text: string): string {
  return text.replace(/[\x80-\x9f]+/g, (codes) =>
    new TextDecoder('windows-1252').decode(Buffer.from(codes, 'latin1'), { stream: true }),
  );
}

/** A mail's attachments and inline pictures. Each is placed where the HTML shows it, or else after the body. */
class MailFiles {
  readonly #leftOut: Tally;
  readonly #unique = uniqueNames();
  readonly #unplaced = new Set<Child>();
  /** By the addresses under which the HTML may refer to them. */
  readonly #pictures = new Map<string, Child>();
  count = 0;

  constructor(attachments: Attachment[], leftOut: Tally) {
    this.#leftOut = leftOut;
    for (const attachment of attachments) this.#add(attachment);
  }

  place(address: string): Block[] {
    const picture =
      this.#pictures.get(address.trim()) ?? this.#pictures.get(percentDecoded(address)) ?? this.#decode(address);
    if (picture) {
      this.#unplaced.delete(picture);
      return [{ ...picture, role: 'embedded' }];
    }
    if (/^cid:/i.test(address)) this.#leftOut.add('missing-pictures');
    else if (address) this.#leftOut.add('linked-pictures', { name: address });
    return [];
  }

  unplaced(): Child[] {
    const files = [...this.#unplaced];
    return ['embedded', 'attached'].flatMap((role) => files.filter((file) => file.role === role));
  }

  #add({ filename, mimeType, content, contentId, related, disposition }: Attachment): void {
    const bytes = typeof content === 'string' ? Buffer.from(content) : Buffer.from(new Uint8Array(content).buffer);
    const name = repaired(filename ?? '').replace(/^.*[/\\]/s, '');
    if (SIGNATURE.test(mimeType)) this.#leftOut.add('signatures');
    else if (mimeType !== 'message/rfc822' && isPrivateKey(name, bytes)) this.#leftOut.add('private-keys');
    else {
      const isDecoration = related && disposition !== 'attachment' && mimeType.startsWith('image/');
      const file = this.#child(name, mimeType, isDecoration ? 'embedded' : 'attached', bytes);
      this.#unplaced.add(file);
      // Apple Mail shows an attached PDF through an <img> too. It is a document of its own all the same.
      if (mimeType === 'application/pdf') return;
      if (contentId) this.#pictures.set(`cid:${contentId.replace(/^<|>$/g, '')}`, file);
      if (name) this.#pictures.set(`cid:${name}`, this.#pictures.get(`cid:${name}`) ?? file).set(name, file);
    }
  }

  #decode(address: string): Child | undefined {
    const [start, mimeType = '', base64] = /^data:([^;,]*)[^,]*?(;base64)?,/i.exec(address) ?? [];
    if (!start) return undefined;
    const bytes = Buffer.from(percentDecoded(address.slice(start.length)), base64 ? 'base64' : 'utf8');
    const picture = this.#child('', mimeType, 'embedded', bytes);
    this.#pictures.set(address, picture);
    return picture;
  }

  #child(name: string, mimeType: string, role: Child['role'], bytes: Buffer): Child {
    const subtype = /\/([\w-]+)/.exec(mimeType)?.[1] ?? 'octet-stream';
    const madeUp = `${mimeType.startsWith('image/') ? 'picture' : 'attachment'}.${EXTENSIONS.get(subtype) ?? subtype}`;
    this.count++;
    return child(this.#unique(/[^.\s]/.test(name) ? name : madeUp), role, bytes);
  }
}
