// A ZIP archive's members, for ZIP files and Office files alike. Nothing is unpacked until it is read.
import { isUtf8 } from 'node:buffer';
import { crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import { type Entry, fromBufferPromise, getFileNameLowLevel, type ZipFile } from 'yauzl';
import { systemCode } from '../../base/errors.ts';
import { FILE_LIMIT } from '../../image/limits.ts';
import { cutShort, Unshowable, undecodable } from '../../image/unshowable.ts';
import type { FileType } from '../media.ts';
import { type Nesting, tooManyFiles } from '../nesting.ts';

/** Folders and hidden files are entries too, so this is above the limit on files. */
const MAX_ENTRIES = 50_000;
/** Up to this size, one call to zlib is several times quicker than a stream. */
const CHUNK_BYTES = 65_536;
const END_RECORD = { signature: 'PK\x05\x06', bytes: 22, commentLengthAt: 20 };
const UTF8_FLAG = 0x800;
const [STORED, DEFLATED] = [0, 8];
const [FILE_TYPE_BITS, SYMBOLIC_LINK] = [0o170000, 0o120000];

export class Member {
  readonly name: string;
  /** As the archive states it. Reading fails as soon as there is more. */
  readonly size: number;
  readonly #entry: Entry;
  readonly #zip: ZipFile;
  readonly #bytes: Buffer;

  constructor(entry: Entry, zip: ZipFile, bytes: Buffer) {
    // macOS and Linux write UTF-8 names without the flag that says so.
    const flags = isUtf8(entry.fileNameRaw) ? UTF8_FLAG : 0;
    this.name = getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false);
    this.size = entry.uncompressedSize;
    this.#entry = entry;
    this.#zip = zip;
    this.#bytes = bytes;
  }

  get isSymbolicLink(): boolean {
    return ((this.#entry.externalFileAttributes >>> 16) & FILE_TYPE_BITS) === SYMBOLIC_LINK;
  }

  /** Throws `Unshowable`. */
  async read(): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.chunks()) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  /** Throws `Unshowable`. */
  async *chunks(): AsyncGenerator<Buffer> {
    this.#checkReadable();
    const overrun = (): Unshowable => undecodable('file', 'it is larger than its archive states');
    let [size, checksum] = [0, 0];
    try {
      for await (const chunk of await this.#unpack()) {
        size += chunk.length;
        if (size > this.size) throw overrun();
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      if (error instanceof Unshowable) throw error;
      throw systemCode(error) === 'ERR_BUFFER_TOO_LARGE' ? overrun() : undecodable('file', 'it cannot be unpacked');
    }
    if (checksum !== this.#entry.crc32) throw undecodable('file', 'its checksum is wrong');
  }

  #checkReadable(): void {
    const refuse = (cause: string): Unshowable => new Unshowable('unsupported', `${cause} Unpack it, and give that.`);
    if (this.#entry.isEncrypted()) throw refuse('It is protected by a password in its archive.');
    if (![STORED, DEFLATED].includes(this.#entry.compressionMethod)) {
      throw refuse('It is packed by another method than Deflate.');
    }
    if (this.size > FILE_LIMIT.bytes) throw FILE_LIMIT.error;
  }

  async #unpack(): Promise<Iterable<Buffer> | AsyncIterable<Buffer>> {
    const { fileDataStart } = await this.#zip.readLocalFileHeaderPromise(this.#entry, { minimal: true });
    const packed = this.#bytes.subarray(fileDataStart, fileDataStart + this.#entry.compressedSize);
    if (this.#entry.compressionMethod === STORED || !packed.length) return slices(packed);
    if (this.size <= CHUNK_BYTES) return [inflateRawSync(packed, { maxOutputLength: CHUNK_BYTES })];
    return createInflateRaw({ chunkSize: CHUNK_BYTES }).end(packed);
  }
}

function* slices(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** An archive is listed once to tell its type, and again to open it. */
const listings = new WeakMap<Buffer, Member[]>();

/** The files of an archive, without its folders. `label` names it in an error. */
export async function membersOf(bytes: Buffer, label: string): Promise<Member[]> {
  const known = listings.get(bytes);
  if (known) return known;
  const end = bytes.lastIndexOf(END_RECORD.signature, -END_RECORD.bytes, 'latin1');
  if (end < 0 || end + END_RECORD.bytes > bytes.length) throw cutShort(label);
  // Downloads and mail gateways pad files, and yauzl refuses bytes after the end.
  const unpadded = bytes.subarray(0, end + END_RECORD.bytes + bytes.readUInt16LE(end + END_RECORD.commentLengthAt));
  const members: Member[] = [];
  try {
    const zip = await fromBufferPromise(unpadded, { decodeStrings: false, validateEntrySizes: false });
    if (zip.entryCount > MAX_ENTRIES) throw tooManyFiles();
    for await (const entry of zip.eachEntry()) {
      const member = new Member(entry, zip, unpadded);
      if (!member.name.endsWith('/')) members.push(member);
    }
  } catch (error) {
    throw error instanceof Unshowable ? error : undecodable(label, 'its list of files cannot be read');
  }
  listings.set(bytes, members);
  return members;
}

/** What tells an archive's type: its names, and the entry `mimetype`. `undefined` if it cannot be listed. */
export async function outlineOf(bytes: Buffer): Promise<{ names: string[]; declared?: string } | undefined> {
  const members = await membersOf(bytes, 'archive').catch(() => undefined);
  if (!members) return undefined;
  const declaration = members.find(({ name, size }) => name === 'mimetype' && size < CHUNK_BYTES);
  return { names: members.map(({ name }) => name), declared: await declaration?.read().then(String, () => undefined) };
}

export const sizeOf = (members: Member[]): number => members.reduce((sum, { size }) => sum + size, 0);

/** The parts of an Office file, by their paths in any case. */
export interface Archive {
  get(path: string): Member | undefined;
}

export async function openPackage(bytes: Buffer, { label }: FileType, nesting: Nesting): Promise<Archive> {
  const members = await membersOf(bytes, label);
  // The XML parts are the document itself, and no files inside it.
  const files = members.filter(({ name }) => !/\.(xml|rels)$/i.test(name)).length;
  nesting.claim({ files, bytes: sizeOf(members) });
  const byPath = new Map(members.map((member) => [member.name.toLowerCase(), member]));
  return { get: (path) => byPath.get(path.toLowerCase()) };
}
