// What a search takes, and what it gives for each file.
import type { OnProgress } from '../base/progress.ts';
import type { Passwords } from '../media/locked.ts';
import type { Opened } from '../media/read.ts';
import type { Hit } from './match.ts';

export interface Searched {
  hits: Hit[];
  /** Why some or all of it could not be read. */
  fault?: string;
  /** Some text was searched, whatever the `fault`. */
  isReadInPart?: boolean;
  /** The file is of a kind that is not searched. */
  isPassedOver?: true;
}

export interface SearchOptions {
  /** Throws `Unshowable`. */
  open(path: string): Promise<Opened>;
  signal: AbortSignal;
  passwords?: Passwords;
  onProgress?: OnProgress;
  /** Called with a file's hash before its text is stored, or given from the index. */
  onRead?(sha256: string): void;
}
