import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makePrivateFolder } from '../base/home.ts';
import { Unshowable } from './picture.ts';

/** Originals, by their SHA-256. */
export interface Store {
  /** Returns at once. `get` already finds the bytes. */
  put(sha256: string, bytes: Buffer): void;
  get(sha256: string): Promise<Buffer>;
  /** Resolves when all that was put so far will outlive the process. */
  flush(): Promise<void>;
}

const gone = (): Unshowable => new Unshowable('not-found', 'Its stored copy has been deleted. Send it again.');

/** For a single question. */
export class MemoryStore implements Store {
  readonly #originals = new Map<string, Buffer>();

  put(sha256: string, bytes: Buffer): void {
    this.#originals.set(sha256, bytes);
  }

  async get(sha256: string): Promise<Buffer> {
    return this.#originals.get(sha256) ?? Promise.reject(gone());
  }

  async flush(): Promise<void> {}
}

/** A file an original, named by its hash. It is written while the model is already being asked. */
export class DiskStore implements Store {
  readonly #folder: string;
  readonly #writing = new Map<string, { bytes: Buffer; written: Promise<void> }>();

  constructor(folder: string) {
    makePrivateFolder(folder);
    this.#folder = folder;
  }

  put(sha256: string, bytes: Buffer): void {
    if (this.#writing.has(sha256)) return;
    const written = this.#write(sha256, bytes);
    this.#writing.set(sha256, { bytes, written });
    // A failed write stays listed, for `flush` to report.
    written.then(
      () => this.#writing.delete(sha256),
      () => {},
    );
  }

  async get(sha256: string): Promise<Buffer> {
    return this.#writing.get(sha256)?.bytes ?? readFile(join(this.#folder, sha256)).catch(() => Promise.reject(gone()));
  }

  async flush(): Promise<void> {
    await Promise.all(
      [...this.#writing].map(([sha256, { written }]) => written.finally(() => this.#writing.delete(sha256))),
    );
  }

  async #write(sha256: string, bytes: Buffer): Promise<void> {
    const path = join(this.#folder, sha256);
    await writeFile(`${path}.part`, bytes, { mode: 0o600 });
    await rename(`${path}.part`, path);
  }
}
