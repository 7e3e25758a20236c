// The limits on files inside files. They hold for all that comes out of one outermost file together.
import { Unshowable } from '../image/unshowable.ts';

const MAX_DEPTH = 4;
const MAX_FILES = 10_000;
const MAX_BYTES = 1_000_000_000;

interface Unpacked {
  files: number;
  bytes: number;
}

/** A file's place inside others. */
export class Nesting {
  readonly #path: string[];
  /** `claimed` has the place of each container, so that one that is opened again is not counted again. */
  readonly #shared: Unpacked & { claimed: Set<string> };

  constructor(path: string[] = [], shared = { files: 0, bytes: 0, claimed: new Set<string>() }) {
    this.#path = path;
    this.#shared = shared;
  }

  /** Throws `Unshowable`. */
  child(name: string): Nesting {
    if (this.#path.length >= MAX_DEPTH) throw overLimit(`It lies more than ${MAX_DEPTH} files deep`);
    return new Nesting([...this.#path, name], this.#shared);
  }

  /** A container states what it holds before it unpacks any of it. Throws `Unshowable`. */
  claim({ files, bytes }: Unpacked): void {
    const place = JSON.stringify(this.#path);
    const shared = this.#shared;
    if (shared.claimed.has(place)) return;
    if (shared.files + files > MAX_FILES) throw tooManyFiles();
    if (shared.bytes + bytes > MAX_BYTES) throw overLimit('What is inside comes to more than 1 GB');
    shared.files += files;
    shared.bytes += bytes;
    shared.claimed.add(place);
  }
}

export function tooManyFiles(): Unshowable {
  return overLimit('There are more than 10,000 files inside');
}

function overLimit(cause: string): Unshowable {
  return new Unshowable('too-large', `${cause}, which is the limit. Unpack it, and give the files that matter.`);
}
