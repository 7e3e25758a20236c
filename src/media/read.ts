// Getting a file's bytes, within the size limit and without ever hanging on a pipe.

import { constants, type FileHandle, open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, systemCode } from '../base/errors.ts';
import { versionOf } from '../files/identity.ts';
import { FILE_LIMIT, type SizeLimit } from '../image/limits.ts';
import { Unshowable } from '../image/unshowable.ts';
import { DiskFile, type FileContent } from './disk-file.ts';
import { sniff } from './file-type.ts';
import { type FileType, HEAD_BYTES } from './media.ts';

export interface OpenedFile extends FileHandle {
  path: string;
}

/** A file inside another comes as its bytes. */
export type Opened = OpenedFile | Buffer;

export type { FileContent };

/** Opens a regular file for reading. */
export async function openFile(path: string, flags = 0): Promise<OpenedFile> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | flags).catch((error: unknown) => {
    // Node has put this sign in place of the bytes that it could not decode.
    if (systemCode(error) === 'ENOENT' && path.includes('\ufffd')) {
      throw new Unshowable('not-found', "Its name, or its folder's, is not UTF-8. Rename it.");
    }
    throw unreadable(error);
  });
  const stats = await file.stat();
  if (stats.isFile()) return Object.assign(file, { path: resolve(path) });
  await file.close();
  const what = stats.isDirectory() ? 'a folder' : 'a pipe or a device';
  throw new Unshowable('not-an-image', `This is ${what}, not a file. Name a file instead.`);
}

/** The whole file, which is then closed. */
export async function readWhole(file: FileHandle | Buffer, limit: SizeLimit = FILE_LIMIT): Promise<Buffer> {
  if (Buffer.isBuffer(file)) return file;
  try {
    const { size } = await file.stat();
    if (size > limit.bytes) throw limit.errorFor?.(size) ?? limit.error;
    return await readUpTo(file, size);
  } finally {
    await file.close();
  }
}

/** The same, but a type with a `diskLimit` stays on disk. */
export async function contentOf(file: Opened): Promise<FileContent> {
  if (Buffer.isBuffer(file)) return file;
  await using _ = file;
  const head = await readUpTo(file, HEAD_BYTES);
  const limit = sniff(head)?.diskLimit;
  if (!limit) return await readWhole(file);
  const stats = await file.stat();
  if (stats.size > limit.bytes) throw limit.error;
  return new DiskFile(file.path, versionOf(stats), stats.size, head);
}

export async function inMemory(content: FileContent): Promise<Buffer> {
  return Buffer.isBuffer(content) ? content : readWhole(await content.open());
}

/** The start of the file, which is then closed. */
export async function readHead(file: Opened): Promise<Buffer> {
  return Buffer.isBuffer(file) ? file.subarray(0, HEAD_BYTES) : readUpTo(file, HEAD_BYTES).finally(() => file.close());
}

/** The type of the file, which is then closed. */
export async function readType(file: Opened): Promise<FileType | undefined> {
  return sniff(await readHead(file));
}

export async function readStream(stream: AsyncIterable<Buffer>, limit: SizeLimit = FILE_LIMIT): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of within(limit, stream)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** The same, but a type with a `diskLimit` goes to a temporary file. */
export async function contentOfStream(stream: AsyncIterable<Buffer>): Promise<FileContent> {
  const chunks = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const { done, value } = await chunks.next();
    if (done) return head;
    head = Buffer.concat([head, value]);
  }
  async function* all(): AsyncGenerator<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  const limit = sniff(head)?.diskLimit;
  return limit ? DiskFile.temporary(within(limit, all()), head) : readStream(all());
}

async function* within(limit: SizeLimit, stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit.bytes) throw limit.error;
    yield chunk;
  }
}

async function readUpTo(file: FileHandle, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, 0).catch((error: unknown) => {
    throw unreadable(error);
  });
  return buffer.subarray(0, bytesRead);
}

export function unreadable(error: unknown): Unshowable {
  const code = systemCode(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return new Unshowable('not-found', 'No such file. Check the path.');
  if (code === 'EACCES' || code === 'EPERM') {
    return new Unshowable('not-permitted', 'The system does not let this user read it. Check its permissions.');
  }
  return new Unshowable('not-found', `It cannot be opened (${code ?? messageOf(error)}). Check the path.`);
}
