// The reading order of shapes on a slide or in a group.
import type { Block } from '../contents.ts';

export interface Frame {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Shape {
  blocks: Block[];
  frame?: Frame;
  isTitle?: boolean;
}

/** Ordering compares every pair. */
const MAX_ORDERED = 500;

/**
 * Shapes are stored in the order in which they were added. That order is kept, since it tells columns from rows,
 * but the title comes first, and no shape comes before one that is straight above it or to its left.
 */
export function inReadingOrder(all: Shape[]): Block[] {
  const shapes = all.filter(({ blocks, isTitle }) => blocks.length && !isTitle);
  const ordered = shapes.length > MAX_ORDERED ? shapes : sorted(shapes);
  return [...all.filter(({ isTitle }) => isTitle), ...ordered].flatMap(({ blocks }) => blocks);
}

function sorted(shapes: Shape[]): Shape[] {
  const waiting = shapes.map((shape) => ({ shape, blockers: shapes.filter((other) => precedes(other, shape)).length }));
  return shapes.flatMap(() => {
    const free = waiting.findIndex(({ blockers }) => !blockers);
    const next = waiting.splice(Math.max(free, 0), 1).map(({ shape }) => shape);
    for (const rest of waiting) if (next.some((shape) => precedes(shape, rest.shape))) rest.blockers--;
    return next;
  });
}

function precedes({ frame: a }: Shape, { frame: b }: Shape): boolean {
  if (!a || !b || a === b) return false;
  const overlapX = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const overlapY = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  const sharesColumn = overlapX > Math.min(a.width, b.width) / 2;
  const sharesRow = overlapY > Math.min(a.height, b.height) / 2;
  if (sharesColumn === sharesRow) return false;
  return sharesColumn ? a.y < b.y : a.x < b.x;
}
