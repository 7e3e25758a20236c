// A file that a person may save at any moment, while we write it too.
import { appendFileSync, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MurError } from '../../base/errors.ts';
import { replaceFile } from '../../base/replace-file.ts';

/** Editors empty or remove a file before they write it. One that has just changed gets this long to be whole. */
const SAVING_MS = 150;

export class SharedFile {
  readonly #path: string;
  /** As we last read or left it. */
  #version: string;

  constructor(path: string) {
    this.#path = path;
    this.#version = this.#versionNow();
  }

  /** Gives `false`, and adds nothing, when someone else has changed the file or has it open. */
  append(text: string): boolean {
    if (this.#versionNow() !== this.#version || this.#lock()) return false;
    appendFileSync(this.#path, text);
    this.#version = this.#versionNow();
    return true;
  }

  /** `edit` gives the new content, or `undefined` for none. It starts again if the file was saved meanwhile. */
  async rewrite(edit: (bytes: Buffer) => Promise<string | Uint8Array | undefined>): Promise<void> {
    for (let seen = this.#version; ; ) {
      const version = this.#versionNow();
      if (version !== seen) {
        seen = version;
        await sleep(SAVING_MS);
        continue;
      }
      const content = await edit(version ? readFileSync(this.#path) : Buffer.alloc(0));
      if (this.#versionNow() !== version) continue;
      if (version && content !== undefined) this.#refuseIfOpen();
      if (!version) appendFileSync(this.#path, '');
      if (content !== undefined) replaceFile(this.#path, content);
      this.#version = this.#versionNow();
      return;
    }
  }

  /** A spreadsheet program would save its own copy over what we write. */
  #refuseIfOpen(): void {
    const lock = this.#lock();
    if (!lock) return;
    const cause = `${this.#path} is open in ${lock.program}. Close it there, or if it is not open, delete the lock file ${lock.path}.`;
    throw new MurError('usage', cause, 'Then run the same command again.');
  }

  /** These programs keep a file beside each one that they have open. */
  #lock(): { program: string; path: string } | undefined {
    return [this.#path, ...(existsSync(this.#path) ? [realpathSync(this.#path)] : [])]
      .flatMap((path) => [
        { program: 'Excel', path: join(dirname(path), `~$${basename(path)}`) },
        { program: 'LibreOffice', path: join(dirname(path), `.~lock.${basename(path)}#`) },
      ])
      .find(({ path }) => existsSync(path));
  }

  /** Empty when there is no file. */
  #versionNow(): string {
    const stats = statSync(this.#path, { bigint: true, throwIfNoEntry: false });
    return stats ? [stats.ino, stats.size, stats.mtimeNs].join() : '';
  }
}
