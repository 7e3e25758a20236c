// Puts rows into a sheet as it is now. A cell is written only while it holds what we wrote there before,
// so what a person typed stays. Merging the same rows again changes nothing.
import { type Cells, type Document, type Format, type Grid, isBlank, type Row } from '../formats/format.ts';
import { EDITED, NOT_CHECKED, tellsOfFailure } from '../remarks.ts';
import type { Change } from './ledger.ts';
import { holdsValue, isOurs, textOf } from './same-value.ts';

const EARLIER_NOTE = '; earlier note: ';

export interface Merging {
  format: Format;
  /** The names of the rows to put in. */
  names: string[];
  changeOf(name: string): Change;
  /** Whether a row is about a file, and not a person's own, such as a row of sums. */
  isFile(name: string): boolean;
  /** A file's place in this run; -1 for the files of other runs. */
  rankOf(name: string): number;
  /** Given when the sheet is to have the column `check`: what that says of a row that is there already. */
  checkOf?(name: string): unknown;
}

export interface Merged {
  /** The rows in which a person's values stand against those of a file that has changed. */
  conflicts: Change[];
  /** Whether rows of a person's own follow the last file. */
  hasFooter: boolean;
  /** Whether rows were added above a formula there. */
  grewAboveFormula: boolean;
}

export function merge(document: Document, merging: Merging): Merged {
  const { main } = document;
  if (merging.checkOf && !main.has('check')) addCheck(document, merging);
  const rows = rowsByName(main);
  const added: string[] = [];
  const conflicts: Change[] = [];
  const lists = [...document.lists].map(([field, grid]) => new ListMerge(field, grid));

  for (const name of merging.names) {
    const change = merging.changeOf(name);
    const [at] = rows.get(formerName(change)) ?? rows.get(name) ?? [];
    const keptLists = lists.filter((list) => !list.put(change, at === undefined)).map(({ field }) => field);
    if (at === undefined) added.push(name);
    else if (change.before) {
      const conflict = update(main, at, { ...change, before: change.before }, keptLists, merging.format);
      if (conflict) conflicts.push(conflict);
    }
  }

  added.sort((a, b) => merging.rankOf(a) - merging.rankOf(b));
  const end = append(
    main,
    added.map((name) => merging.changeOf(name).row.cells),
    merging,
  );
  const fresh = new Set(merging.names.filter((name) => !merging.changeOf(name).before));
  sort(main, fresh, merging);
  for (const list of lists) {
    list.finish(merging);
    sort(list.grid, fresh, merging);
  }
  const footer = Array.from({ length: main.length - end - added.length }, (_, i) => end + added.length + i);
  const grewAboveFormula = added.length > 0 && footer.some((row) => main.hasFormula(row));
  return { conflicts, hasFooter: footer.length > 0, grewAboveFormula };
}

export function nameAt(grid: Grid, row: number): string {
  return String(grid.get(row, 'file') ?? '');
}

function rowsByName(grid: Grid): Map<string, number[]> {
  const rows = new Map<string, number[]>();
  for (let row = 0; row < grid.length; row++) {
    const name = nameAt(grid, row);
    if (!rows.get(name)?.push(row)) rows.set(name, [row]);
  }
  return rows;
}

function formerName({ name, before }: Change): string {
  return String(before?.cells.file ?? name);
}

/** Puts the rows after the last file's, and gives the place of the first. */
function append(grid: Grid, rows: Cells[], { isFile }: Merging): number {
  let [first, end] = [0, grid.length];
  while (end > 0 && !isFile(nameAt(grid, end - 1))) end--;
  while (first < end && !isFile(nameAt(grid, first))) first++;
  grid.insert(end, rows.length, first);
  for (const [i, cells] of rows.entries()) fill(grid, end + i, cells);
  return end;
}

function fill(grid: Grid, row: number, cells: Cells): void {
  for (const [column, value] of Object.entries(cells))
    if (!isBlank(value) || value === null) grid.set(row, column, value);
}

function addCheck(document: Document, { isFile, checkOf }: Merging): void {
  const { main } = document;
  main.addColumn('check');
  for (let row = 0; main.has('check') && row < main.length; row++) {
    const name = nameAt(main, row);
    if (isFile(name) && document.isAnswered(row)) main.set(row, 'check', checkOf?.(name) ?? NOT_CHECKED);
  }
}

/** Gives the change as it was written, if it met a conflict. */
function update(
  grid: Grid,
  at: number,
  change: Required<Change>,
  keptLists: string[],
  format: Format,
): Change | undefined {
  const { row, before } = change;
  const was = new Map(Object.entries(before.cells));
  const now = new Map(Object.entries(row.cells));
  const put = (column: string, value: unknown): boolean => {
    const cell = grid.get(at, column);
    const isAsBefore = !before.isUnrecorded && holdsValue(was.get(column), value);
    if (!grid.has(column) || holdsValue(cell, value) || isAsBefore) return true;
    if (isOurs(cell, was.get(column))) grid.set(at, column, value);
    return isOurs(cell, was.get(column));
  };
  const columns = [...new Set([...now.keys(), ...was.keys()])].filter((column) => column !== 'error');
  const remarks = [...format.remarks, ...(format.ownsCheck ? ['check'] : [])];
  const kept = columns.filter((column) => !put(column, now.get(column)) && !remarks.includes(column));
  const wasUnanswered = before.wasDeclined || tellsOfFailure(before.cells.error);
  if ((before.isOutdated || wasUnanswered) && format.ownsCheck)
    renewCheck(grid, at, row.cells.check, before.cells.check);

  // What is typed into a failed row is about this very file. A correction of an answer was about the earlier one.
  const isConflict = !wasUnanswered && !tellsOfFailure(row.cells.error) && kept.length + keptLists.length > 0;
  const news = [
    ...kept.map((column) => `${column} ${textOf(now.get(column)) || 'empty'}`),
    ...keptLists.map((field) => `other ${field}`),
  ];
  const whose = before.isUnrecorded ? 'The earlier values may be yours and' : 'Your edits';
  const remark = `${EDITED}${whose} were kept, but the file has changed and now gives ${news.join(', ')}.`;
  // In JSON, `error` is for failures alone.
  const error =
    isConflict && typeof row.cells.error === 'string' ? `${remark} ${row.cells.error}`.trim() : row.cells.error;
  put('error', error);
  // The file changed after the user cleared the error, so write the new error.
  if (before.isOutdated && !isBlank(error) && isBlank(grid.get(at, 'error'))) grid.set(at, 'error', error);
  return isConflict ? { ...change, row: { ...row, cells: { ...row.cells, error } } } : undefined;
}

/** A new answer gets its own `check`, even if the user edited the cell. Their note is kept after it. */
function renewCheck(grid: Grid, at: number, check: unknown, was: unknown): void {
  const cell = grid.get(at, 'check');
  if (holdsValue(cell, check)) return;
  const text = isOurs(cell, was) ? '' : textOf(cell);
  const start = text.indexOf(EARLIER_NOTE);
  const note = start < 0 ? text : text.slice(start + EARLIER_NOTE.length);
  const renewed = [check, note].filter(Boolean).join(EARLIER_NOTE);
  if (!holdsValue(cell, renewed)) grid.set(at, 'check', renewed);
}

/**
 * Rows arrive in any order. Where a person has sorted the sheet, or has added what counts on its order,
 * only the `fresh` rows move. A row whose file is not in this run stays behind the one that it followed.
 */
function sort(grid: Grid, fresh: Set<string>, { isFile, rankOf }: Merging): void {
  const all = Array.from({ length: grid.length }, (_, row) => ({ row, name: nameAt(grid, row) }));
  const files = all.filter(({ name }) => isFile(name)).map((it) => ({ ...it, rank: rankOf(it.name) }));
  const earlier: typeof files = [];
  for (const file of files) {
    if (file.rank < 0) file.rank = earlier.at(-1)?.rank ?? -1;
    if (!fresh.has(file.name)) earlier.push(file);
  }
  const isAsWeLeftIt =
    earlier.every(({ rank }, i) => rank >= (earlier[i - 1]?.rank ?? 0)) &&
    files.every(({ row }, i) => row === i) &&
    !all.some(({ row }) => grid.hasFormula(row));
  const newest = files.filter(({ name, row }) => fresh.has(name) && !grid.hasFormula(row));
  const choices = isAsWeLeftIt && fresh.size ? [files, newest] : [newest];
  const isSorted = (choice: typeof files): boolean =>
    choice.every(({ rank }, i) => rank >= (choice[i - 1]?.rank ?? -1));
  const movable = choices.find((choice) => isSorted(choice) || grid.canMove(choice.map(({ row }) => row))) ?? [];
  grid.move(
    movable.toSorted((a, b) => a.rank - b.rank).map(({ row }) => row),
    movable.map(({ row }) => row),
  );
}

/** A further grid, in which a file has any number of rows. They are ours, or a person's, all together. */
class ListMerge {
  readonly field: string;
  readonly grid: Grid;
  readonly #rows: Map<string, number[]>;
  readonly #added: Cells[] = [];

  constructor(field: string, grid: Grid) {
    this.field = field;
    this.grid = grid;
    this.#rows = rowsByName(grid);
  }

  /** Gives `false` where a person's rows stay in place of these. */
  put(change: Change, isNewRow: boolean): boolean {
    const { name, row, before } = change;
    if (!before && !isNewRow) return true;
    const places = this.#rows.get(formerName(change)) ?? this.#rows.get(name) ?? [];
    const [was, now] = [this.#listIn(before), this.#listIn(row)];
    for (const place of places) if (nameAt(this.grid, place) !== name) this.grid.set(place, 'file', name);
    const isUnchanged = before && !before.isUnrecorded && !isNewRow && textOf(was) === textOf(now);
    if (isUnchanged || this.#hold(places, now)) return true;
    if (!this.#hold(places, was) && !(isNewRow && !places.length)) return false;

    // A row that is left over is emptied and not deleted, since a note may stand beside it.
    for (const [i, place] of places.entries()) {
      for (const column of Object.keys(was[i] ?? {})) this.grid.set(place, column, now[i]?.[column]);
      if (!now[i]) this.grid.set(place, 'file', null);
    }
    for (const cells of now.slice(places.length)) this.#added.push({ file: name, ...cells });
    return true;
  }

  finish(merging: Merging): void {
    append(this.grid, this.#added, merging);
  }

  #listIn(row: Row | undefined): Cells[] {
    return row?.lists?.[this.field] ?? [];
  }

  #hold(places: number[], list: Cells[]): boolean {
    const holds = (place: number, i: number): boolean =>
      Object.entries(list[i] ?? {}).every(([column, value]) => holdsValue(this.grid.get(place, column), value));
    return places.length === list.length && places.every(holds);
  }
}
