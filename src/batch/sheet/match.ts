// Which row of a sheet belongs to a file. This only decides; `Sheet.assignRow` gathers the facts and writes.
import type { Entry } from './ledger.ts';

export interface Candidates {
  /** The file's cell in the column `file`, from the path as given and from its full path. */
  name: string;
  fullName: string;
  /** The ledger's entries with the file's path, and with its content. */
  atPath?: Entry;
  sameContent: Entry[];
  /** The rows that name the file, and that the ledger does not know. */
  unrecorded: string[];
}

export interface RowFacts {
  /** Another file of this run has the row. */
  isAssigned(name: string): boolean;
  isInSheet(name: string): boolean;
  /** The entry's file is no longer at its path. */
  isGone(entry: Entry): boolean;
}

export type RowMatch =
  // `name`: the same content under the same name, reached from another folder. `moved`: the row is to take `name`.
  | { by: 'path' | 'name' | 'moved'; name: string; entry: Entry }
  | { by: 'unrecorded' | 'new'; name: string; entry?: undefined };

export function matchRow(file: Candidates, rows: RowFacts): RowMatch {
  if (file.atPath) return { by: 'path', name: file.atPath.name, entry: file.atPath };
  const free = file.sameContent.filter(({ name }) => !rows.isAssigned(name));
  const namesake = free.find(({ name }) => name === file.name);
  if (namesake) return { by: 'name', name: namesake.name, entry: namesake };
  const unrecorded = file.unrecorded.find((name) => !rows.isAssigned(name));
  if (unrecorded !== undefined) return { by: 'unrecorded', name: unrecorded };

  // Runs from two folders may each have an `a.jpg`.
  let { name } = file;
  for (let n = 1; rows.isInSheet(name) || rows.isAssigned(name); n++) {
    name = n === 1 ? file.fullName : `${file.fullName} (${n})`;
  }
  const moved = free.find(rows.isGone);
  return moved ? { by: 'moved', name, entry: moved } : { by: 'new', name };
}
