// Groups changed pixels into the boxes that a person would draw round them.
import { type Region, union } from '../geometry.ts';
import type { Plane } from './planes.ts';

export interface Patch {
  box: Region;
  /** How many of its pixels differ. */
  pixels: number;
}

/** Changes in touching cells of this size belong together. */
const CELL = 8;
/** Patches side by side are joined if about as far apart as they are tall, like words, or a button's two edges. */
const REACH = { share: 1.25, most: 64 };

export function patchesOf(mask: Plane): Patch[] {
  const columns = Math.ceil(mask.width / CELL) + 1;
  const cells = cellsOf(mask, columns);
  const neighbours = [-1, 0, 1].flatMap((row) => [-1, 0, 1].map((column) => row * columns + column));
  const patches: Patch[] = [];
  for (const [first, patch] of cells) {
    cells.delete(first);
    const open = [first];
    for (let cell = open.pop(); cell !== undefined; cell = open.pop()) {
      for (const step of neighbours) {
        const other = cells.get(cell + step);
        if (!other) continue;
        absorb(patch, other);
        cells.delete(cell + step);
        open.push(cell + step);
      }
    }
    patches.push(patch);
  }
  return joined(patches);
}

function cellsOf({ data, width }: Plane, columns: number): Map<number, Patch> {
  const cells = new Map<number, Patch>();
  for (let at = data.indexOf(1); at >= 0; at = data.indexOf(1, at)) {
    const [x, y] = [at % width, Math.floor(at / width)];
    const end = at + Math.min(CELL - (x % CELL), width - x);
    while (at < end && data[at]) at++;
    const run = { box: { x, y, width: at - y * width - x, height: 1 }, pixels: at - y * width - x };
    const key = Math.floor(y / CELL) * columns + Math.floor(x / CELL);
    const cell = cells.get(key);
    if (cell) absorb(cell, run);
    else cells.set(key, run);
  }
  return cells;
}

function joined(patches: Patch[]): Patch[] {
  const done: Patch[] = [];
  let open: Patch[] = [];
  for (const patch of patches.toSorted((a, b) => a.box.y - b.box.y)) {
    const top = patch.box.y;
    const isAbove = ({ box }: Patch): boolean => box.y + box.height <= top;
    done.push(...open.filter(isAbove));
    open = open.filter((other) => !isAbove(other));
    for (let near = indexNear(patch, open); near >= 0; near = indexNear(patch, open)) {
      for (const other of open.splice(near, 1)) absorb(patch, other);
    }
    open.push(patch);
  }
  return [...done, ...open];
}

function indexNear({ box }: Patch, others: Patch[]): number {
  return others.findIndex(({ box: other }) => {
    const gap = union(box, other).width - box.width - other.width;
    return gap <= Math.min(REACH.most, REACH.share * Math.max(box.height, other.height));
  });
}

function absorb(patch: Patch, other: Patch): void {
  patch.box = union(patch.box, other.box);
  patch.pixels += other.pixels;
}
