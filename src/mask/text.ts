// Text with a placeholder for each secret.
import type { Block } from '../media/contents.ts';
import { secretsIn } from './secrets/index.ts';
import type { Secret } from './secrets/secret.ts';

export function maskText(text: string): string {
  return withPlaceholders(text, secretsIn(text));
}

/** `secrets` are in order. Lines and cells keep their numbers: a secret that is on two has a placeholder on each. */
export function withPlaceholders(text: string, secrets: Secret[]): string {
  const pieces = secrets.map(({ kind, start, end }, i) => {
    const before = text.slice(secrets[i - 1]?.end ?? 0, start);
    return before + text.slice(start, end).replace(/[^\t\r\n]+/g, `[masked ${kind}]`);
  });
  return pieces.join('') + text.slice(secrets.at(-1)?.end ?? 0);
}

export function maskBlocks(blocks: Block[]): Block[] {
  return blocks.map((block) => {
    if (block.type === 'file') return block;
    return block.type === 'table' ? { ...block, rows: maskRows(block.rows) } : { ...block, text: maskText(block.text) };
  });
}

/** A cell's label is the cell before it, or the heading of its column. */
function maskRows(rows: string[][]): string[][] {
  const after = (label: string, cell: string): string => {
    const shift = label.length + 1;
    const own = secretsIn(`${label}\t${cell}`).filter(({ end }) => end > shift);
    const shifted = own.map(({ kind, start, end }) => ({ kind, start: Math.max(0, start - shift), end: end - shift }));
    return withPlaceholders(cell, shifted);
  };
  const masked = (cell: string, ...labels: (string | undefined)[]): string =>
    cell.length < 3 ? cell : labels.reduce<string>((text, label = '') => after(label.slice(-40), text), cell);
  return rows.map((row, y) => row.map((cell, x) => masked(cell, row[x - 1], y ? rows[0]?.[x] : '')));
}
