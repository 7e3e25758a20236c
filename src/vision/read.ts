// Getting a file's bytes, within the size limit and without ever hanging on a pipe.
import { constants, type FileHandle, open } from 'node:fs/promises';
import { messageOf, systemCode } from '../base/errors.ts';
import { checkFileSize } from './limits.ts';
import { Unshowable } from './picture.ts';

/** Opens a regular file for reading. */
export async function openFile(path: string, flags = 0): Promise<FileHandle> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | flags).catch((error: unknown) => {
    throw unreadable(error);
  });
  const stats = await file.stat();
  if (stats.isFile()) return file;
  await file.close();
  const what = stats.isDirectory() ? 'a folder' : 'a pipe or a device';
  throw new Unshowable('not-an-image', `This is ${what}, not a file. Name a file instead.`);
}

/** The whole file, or its first `length` bytes. Closes it. */
export async function readAndClose(file: FileHandle, length?: number): Promise<Buffer> {
  try {
    const size = length ?? (await file.stat()).size;
    checkFileSize(size);
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(size), 0, size, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

export async function readPath(path: string, length?: number): Promise<Buffer> {
  return readAndClose(await openFile(path), length);
}

export async function readStream(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkFileSize(size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function unreadable(error: unknown): Unshowable {
  const code = systemCode(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return new Unshowable('not-found', 'No such file. Check the path.');
  if (code === 'EACCES' || code === 'EPERM') {
    return new Unshowable('not-permitted', 'The system does not let this user read it. Check its permissions.');
  }
  return new Unshowable('not-found', `It cannot be opened (${code ?? messageOf(error)}). Check the path.`);
}
