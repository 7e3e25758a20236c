import { createHash, randomUUID } from 'node:crypto';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, systemCode } from '../base/errors.ts';
import { Unshowable } from '../image/unshowable.ts';
import { contentOf, type FileContent } from './read.ts';

/** Pictures, by their SHA-256. */
export interface Store {
  /** Returns at once. `get` already finds the bytes. */
  put(sha256: string, content: FileContent): void;
  /** Whether it was put through this store. */
  has(sha256: string): boolean;
  /** Throws `Unshowable` when it is gone or damaged. */
  get(sha256: string, signal?: AbortSignal): Promise<FileContent>;
  /** Resolves when all that was put so far will outlive the process. */
  flush(): Promise<void>;
}

/** Ends the name of a file that is still being written. */
export const UNFINISHED = '.part';

const gone = (): Unshowable => new Unshowable('not-found', 'Its stored copy has been deleted. Send it again.');

/** The one way to read a stored file. Throws `Unshowable` unless it is just what was stored. */
export async function readStored(folder: string, sha256: string, signal?: AbortSignal): Promise<FileContent> {
  const path = join(folder, sha256);
  const file = await open(path).catch((error: unknown) => {
    if (systemCode(error) === 'ENOENT') throw gone();
    const cause = `Its stored copy cannot be read (${systemCode(error) ?? messageOf(error)}).`;
    throw new Unshowable('damaged', `${cause} Send it again.`);
  });
  const content = await contentOf(Object.assign(file, { path }));
  const found = Buffer.isBuffer(content)
    ? createHash('sha256').update(content).digest('hex')
    : await content.sha256(signal);
  if (found === sha256) return content;
  throw new Unshowable('damaged', 'Its stored copy is damaged: it was cut short or changed on disk. Send it again.');
}

export function writeContent(path: string, content: FileContent): Promise<void> {
  return Buffer.isBuffer(content) ? writeFile(path, content, { mode: 0o600 }) : content.copyTo(path);
}

/** For a single question. */
export class MemoryStore implements Store {
  readonly #pictures = new Map<string, FileContent>();

  put(sha256: string, content: FileContent): void {
    this.#pictures.set(sha256, content);
  }

  has(sha256: string): boolean {
    return this.#pictures.has(sha256);
  }

  async get(sha256: string): Promise<FileContent> {
    return this.#pictures.get(sha256) ?? Promise.reject(gone());
  }

  async flush(): Promise<void> {}
}

/** One turn's way into a folder of files that are named by their hash. They are written while the model is asked. */
export class DiskStore implements Store {
  readonly #folder: string;
  readonly #claim: (sha256: string, bytes: number) => void;
  readonly #writes = new Map<string, Promise<void>>();
  readonly #unwritten = new Map<string, FileContent>();

  /** `claim` records that the turn uses a file. It comes before the writing, so no file is ever there unaccounted for. */
  constructor(folder: string, claim: (sha256: string, bytes: number) => void) {
    this.#folder = folder;
    this.#claim = claim;
  }

  put(sha256: string, content: FileContent): void {
    if (this.#writes.has(sha256)) return;
    this.#claim(sha256, Buffer.isBuffer(content) ? content.length : content.bytes);
    this.#unwritten.set(sha256, content);
    const written = this.#write(sha256, content);
    this.#writes.set(sha256, written);
    // `flush` reports a failure.
    written.catch(() => {});
  }

  has(sha256: string): boolean {
    return this.#writes.has(sha256);
  }

  async get(sha256: string, signal?: AbortSignal): Promise<FileContent> {
    return this.#unwritten.get(sha256) ?? readStored(this.#folder, sha256, signal);
  }

  async flush(): Promise<void> {
    await Promise.all(this.#writes.values());
  }

  /** A file that is there already is replaced, which mends a damaged one. */
  async #write(sha256: string, content: FileContent): Promise<void> {
    const draft = join(this.#folder, randomUUID() + UNFINISHED);
    try {
      await writeContent(draft, content);
      await rename(draft, join(this.#folder, sha256));
      this.#unwritten.delete(sha256);
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
  }
}
