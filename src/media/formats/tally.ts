import { Unshowable } from '../../image/unshowable.ts';
import type { LeftOut } from '../left-out.ts';
import { safeName } from './names.ts';

const MAX_NAMES = 3;
const MAX_NAME_LENGTH = 80;

/** Counts what is left out while a file is read. */
export class Tally {
  readonly #parts = new Map<LeftOut['part'], LeftOut>();

  add(part: LeftOut['part'], { name, count = 1 }: { name?: string; count?: number } = {}): void {
    if (!count) return;
    const entry = this.#parts.get(part) ?? { kind: 'left-out', part, count: 0 };
    this.#parts.set(part, entry);
    entry.count += count;
    if (!name || entry.names?.length === MAX_NAMES) return;
    const short = safeName(name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name);
    if (!entry.names?.includes(short)) entry.names = [...(entry.names ?? []), short];
  }

  include(other: Tally): void {
    for (const { part, count, names } of other.omissions) this.add(part, { count, name: names?.[0] });
  }

  /** Reads a part that the file can do without. If that fails, the part is counted and the result is `undefined`. */
  async attempt<Result>(name: string, read: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Unshowable)) throw error;
      this.add(error.reason === 'too-large' ? 'large-parts' : 'damaged-parts', { name });
      return undefined;
    }
  }

  get omissions(): LeftOut[] {
    return [...this.#parts.values()];
  }
}
