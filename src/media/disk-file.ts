// A file that is too large to hold in memory. No descriptor is kept: each use opens it, and checks that it is the same.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { constants, type FileHandle, open, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterExit } from '../base/after-exit.ts';
import { messageOf, systemCode } from '../base/errors.ts';
import { sha256Of, versionOf } from '../files/identity.ts';
import { Unshowable } from '../image/unshowable.ts';

const CHUNK_BYTES = 2 ** 20;

/** What a file holds. */
export type FileContent = Buffer | DiskFile;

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

  /** For what came through a pipe, since a decoder has to seek. The file lasts as long as the process. */
  static async temporary(content: AsyncIterable<Buffer>, head: Buffer): Promise<DiskFile> {
    const path = temporaryPath();
    const remove = (): void => rmSync(path, { force: true });
    process.once('exit', remove);
    afterExit('command -p rm -f -- "$1"', path);
    try {
      await using file = await open(path, 'wx', 0o600);
      await writeFile(file, content);
      const stats = await file.stat();
      return new DiskFile(path, versionOf(stats), stats.size, head);
    } catch (error) {
      remove();
      throw error instanceof Unshowable ? error : notCopied(error);
    }
  }

  /** The caller closes it. Throws `Unshowable`. */
  async open(): Promise<FileHandle> {
    const file = await open(this.#path, constants.O_RDONLY | constants.O_NONBLOCK).catch(() => undefined);
    if (file && versionOf(await file.stat()) === this.#version) return file;
    await file?.close();
    throw new Unshowable('damaged', 'It changed while it was being read. If it is still being written, copy it first.');
  }

  sha256(signal?: AbortSignal): Promise<string> {
    return sha256Of(this.#chunks(signal));
  }

  copyTo(path: string): Promise<void> {
    return writeFile(path, this.#chunks(), { mode: 0o600 });
  }

  /** Each chunk is overwritten by the next. */
  async *#chunks(signal?: AbortSignal): AsyncGenerator<Buffer> {
    await using file = await this.open();
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let read = await file.read(buffer); read.bytesRead; read = await file.read(buffer)) {
      if (signal?.aborted) throw canceled();
      yield buffer.subarray(0, read.bytesRead);
    }
  }
}

export function canceled(): Unshowable {
  return new Unshowable('turn-failed', 'The turn ended before it was read. Send it again.');
}

/** A file without a name, so it is gone once it is closed. Throws `Unshowable`. */
export async function openUnnamedCopy(bytes: Buffer): Promise<FileHandle> {
  const path = temporaryPath();
  let file: FileHandle | undefined;
  try {
    file = await open(path, 'wx+', 0o600);
    await rm(path);
    // By position, since on macOS a program that opens /dev/fd/N starts at our offset.
    for (let at = 0; at < bytes.length; ) {
      at += (await file.write(bytes, at, Math.min(CHUNK_BYTES, bytes.length - at), at)).bytesWritten;
    }
    return file;
  } catch (error) {
    await file?.close();
    throw notCopied(error);
  }
}

function temporaryPath(): string {
  return join(tmpdir(), `mur-${randomUUID()}`);
}

function notCopied(error: unknown): Unshowable {
  const cause = `It cannot be copied to ${tmpdir()} (${systemCode(error) ?? messageOf(error)}).`;
  return new Unshowable('too-large', `${cause} Make room there, or set TMPDIR.`);
}
