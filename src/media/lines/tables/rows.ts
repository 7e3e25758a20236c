// Groups a table's lines into rows, so that a cell that wraps is one cell.
import { figureKindOf } from './figures.ts';
import { type Grid, type GridLine, textIn } from './grid.ts';
import { median, pitchOf } from './pieces.ts';

/** Lines of one cell are closer than this share of the distance between rows. */
const WRAP_SHARE = 0.88;
/** In heights of a line. Closer lines overlap, as a centred cell does with a wrapped one. */
const PITCH = { overlapping: 0.75, wrapped: 1.6 };

/** The header, if there is one, is the first row. */
export function rowsOf(grid: Grid): GridLine[][] {
  const { lines, headerLines } = grid;
  const body = lines.slice(headerLines);
  const isRuled = hasRuledRows(body, grid);
  const rowPitch = rowPitchOf(body, grid);
  const blocks = grouped(
    body.map((line) => [line]),
    (block, line, pitch) =>
      !clashes(block, line, grid) &&
      (isRuled || pitch < PITCH.overlapping || pitch < Math.min(PITCH.wrapped, WRAP_SHARE * rowPitch)),
  );
  const rows = grouped(blocks, (row, _, pitch, block) => pitch < PITCH.wrapped && readsOn(row, block, grid));
  return headerLines ? [lines.slice(0, headerLines), ...rows] : rows;
}

/** Joins each block of lines to the group above it, where `joins` says so and no rule parts them. */
function grouped(
  blocks: GridLine[][],
  joins: (group: GridLine[], first: GridLine, pitch: number, block: GridLine[]) => boolean,
): GridLine[][] {
  const groups: GridLine[][] = [];
  for (const block of blocks) {
    const group = groups.at(-1) ?? [];
    const [above, first] = [group.at(-1), block[0]];
    if (above && first && !first.line.isUnderRule && joins(group, first, pitchOf(above, first), block))
      group.push(...block);
    else groups.push([...block]);
  }
  return groups;
}

/** A line with a figure beyond the first column. Most rows have just one. */
function isAnchor(line: GridLine, { figures }: Grid): boolean {
  return figures.some((column) => column > 0 && figureKindOf(textIn(line, column)));
}

/** Two numbers in one column belong to two rows. */
function clashes(row: GridLine[], line: GridLine, { figures }: Grid): boolean {
  const hasNumber = (it: GridLine, column: number): boolean =>
    ['decimal', 'whole'].includes(figureKindOf(textIn(it, column)) ?? '');
  const hasAny = (it: GridLine): boolean => figures.some((column) => column > 0 && hasNumber(it, column));
  return (
    hasAny(line) &&
    row.some(
      (it) =>
        hasAny(it) &&
        (pitchOf(it, line) > PITCH.overlapping ||
          figures.some((column) => hasNumber(it, column) && hasNumber(line, column))),
    )
  );
}

/** Whether rules part all the rows, and not only the header and the totals from the rest. */
export function hasRuledRows(body: GridLine[], grid: Grid): boolean {
  const rules = body.slice(1).filter(({ line }) => line.isUnderRule).length;
  const anchors = body.filter((line) => isAnchor(line, grid)).length;
  return anchors > 1 ? rules >= 0.8 * (anchors - 1) : rules >= 2;
}

/** The distance from the last line of a row to the first of the next, or 0 where the spacing does not show it. */
function rowPitchOf(body: GridLine[], grid: Grid): number {
  const pitches = body.slice(1).map((line, i) => pitchOf(body[i] ?? line, line));
  const anchors = [...body.keys()].filter((i) => isAnchor(body[i] as GridLine, grid));
  if (anchors.length > 1) return median(anchors.slice(1).map((end, i) => Math.max(...pitches.slice(anchors[i], end))));
  const least = Math.min(...pitches);
  const wide = pitches.filter((pitch) => WRAP_SHARE * pitch > least);
  return 4 * wide.length >= pitches.length ? median(wide) : 0;
}

/** Where the spacing is even, the text must show that a block goes on from the row above. */
function readsOn(row: GridLine[], block: GridLine[], grid: Grid): boolean {
  const labelOf = (lines: GridLine[]): string => lines.map((line) => textIn(line, 0)).find(Boolean) ?? '';
  const hasAnchor = (lines: GridLine[]): boolean => lines.some((line) => isAnchor(line, grid));
  const label = labelOf(block);
  const startsLow = /^[\p{Ll}(]/u.test(label);
  if (hasAnchor(block)) return !hasAnchor(row) && (startsLow || !label) && (!label || !figureKindOf(labelOf(row)));
  const isFull = block[0]?.cells.every((pieces) => pieces.length);
  return !label || (startsLow && !(isFull && /^\p{Ll}/u.test(labelOf(row))));
}
