// A file that is too large to hold in memory. No descriptor is kept: each use opens it, and checks that it is the same.
import { createHash, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { constants, type FileHandle, open, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, systemCode } from '../base/errors.ts';
import { Unshowable } from './picture.ts';

const CHUNK_BYTES = 2 ** 20;

/** A temporary file lasts as long as its `DiskFile`, or the process. */
const temporary = new Set<string>();
const collected = new FinalizationRegistry(remove);

export class DiskFile {
  readonly bytes: number;
  /** Enough of its start to tell its type. */
  readonly head: Buffer;
  readonly #path: string;
  readonly #version: string;

  constructor(path: string, version: string, bytes: number, head: Buffer) {
    this.#path = path;
    this.#version = version;
    this.bytes = bytes;
    this.head = head;
  }

  /** For what came as bytes or through a pipe, since a decoder has to seek. */
  static async temporary(content: Buffer | AsyncIterable<Buffer>, head: Buffer): Promise<DiskFile> {
    const path = join(tmpdir(), `mur-${randomUUID()}`);
    if (!temporary.size) process.once('exit', removeAll);
    temporary.add(path);
    try {
      await using file = await open(path, 'wx', 0o600);
      await writeFile(file, content);
      const made = new DiskFile(path, await versionOf(file), (await file.stat()).size, head);
      collected.register(made, path);
      return made;
    } catch (error) {
      remove(path);
      if (error instanceof Unshowable) throw error;
      const cause = `It cannot be copied to ${tmpdir()} (${systemCode(error) ?? messageOf(error)}).`;
      throw new Unshowable('too-large', `${cause} Make room there, or set TMPDIR.`);
    }
  }

  /** The caller closes it. Throws `Unshowable`. */
  async open(): Promise<FileHandle> {
    const file = await open(this.#path, constants.O_RDONLY | constants.O_NONBLOCK).catch(() => undefined);
    if (file && (await versionOf(file)) === this.#version) return file;
    await file?.close();
    throw new Unshowable('damaged', 'It changed while it was being read. If it is still being written, copy it first.');
  }

  async sha256(signal?: AbortSignal): Promise<string> {
    const hash = createHash('sha256');
    for await (const chunk of this.#chunks()) {
      if (signal?.aborted) throw canceled();
      hash.update(chunk);
    }
    return hash.digest('hex');
  }

  copyTo(path: string): Promise<void> {
    return writeFile(path, this.#chunks(), { mode: 0o600 });
  }

  /** Each chunk is overwritten by the next. */
  async *#chunks(): AsyncGenerator<Buffer> {
    await using file = await this.open();
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let read = await file.read(buffer); read.bytesRead; read = await file.read(buffer)) {
      yield buffer.subarray(0, read.bytesRead);
    }
  }
}

/** A key that stays the same for as long as the file does. */
export async function versionOf(file: FileHandle): Promise<string> {
  const { dev, ino, size, mtimeNs, ctimeNs } = await file.stat({ bigint: true });
  return [dev, ino, size, mtimeNs, ctimeNs].join();
}

export function canceled(): Unshowable {
  return new Unshowable('turn-failed', 'The turn ended before it was read. Send it again.');
}

function remove(path: string): void {
  rmSync(path, { force: true });
  temporary.delete(path);
  if (!temporary.size) process.off('exit', removeAll);
}

function removeAll(): void {
  for (const path of temporary) remove(path);
}
