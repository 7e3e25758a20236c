// Getting a file's bytes, within the size limit and without ever hanging on a pipe.
import { constants, type FileHandle, open } from 'node:fs/promises';
import { messageOf, systemCode } from '../base/errors.ts';
import { type FileType, HEAD_BYTES, sniff } from './file-type.ts';
import { FILE_LIMIT, type SizeLimit } from './limits.ts';
import { Unshowable } from './picture.ts';

/** Opens a regular file for reading. */
export async function openFile(path: string, flags = 0): Promise<FileHandle> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | flags).catch((error: unknown) => {
    // Node has put this sign in place of the bytes that it could not decode.
    if (systemCode(error) === 'ENOENT' && path.includes('\ufffd')) {
      throw new Unshowable('not-found', "Its name, or its folder's, is not UTF-8. Rename it.");
    }
    throw unreadable(error);
  });
  const stats = await file.stat();
  if (stats.isFile()) return file;
  await file.close();
  const what = stats.isDirectory() ? 'a folder' : 'a pipe or a device';
  throw new Unshowable('not-an-image', `This is ${what}, not a file. Name a file instead.`);
}

/** The whole file, which is then closed. */
export async function readWhole(file: FileHandle, limit: SizeLimit = FILE_LIMIT): Promise<Buffer> {
  try {
    const { size } = await file.stat();
    if (size > limit.bytes) throw limit.errorFor?.(size) ?? limit.error;
    return await readUpTo(file, size);
  } finally {
    await file.close();
  }
}

/** A key that stays the same for as long as the file does. */
export async function versionOf(file: FileHandle): Promise<string> {
  const { dev, ino, size, mtimeNs, ctimeNs } = await file.stat({ bigint: true });
  return [dev, ino, size, mtimeNs, ctimeNs].join();
}

/** The type of the file, which is then closed. */
export async function readType(file: FileHandle): Promise<FileType | undefined> {
  return sniff(await readUpTo(file, HEAD_BYTES).finally(() => file.close()));
}

export async function readPath(path: string, limit?: SizeLimit): Promise<Buffer> {
  if (/^https?:\/\//i.test(path)) throw new Unshowable('not-found', 'This is a URL. Download it, and give the file.');
  return readWhole(await openFile(path), limit);
}

export async function readStream(stream: AsyncIterable<Buffer>, limit: SizeLimit = FILE_LIMIT): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit.bytes) throw limit.error;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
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
