// Geometry on a page that is turned until its writing runs from left to right.
import { type Region, union } from '../../image/geometry.ts';
import type { Phrase } from './line.ts';

export interface Edges {
  left: number;
  right: number;
  top: number;
  height: number;
}

export interface Placed extends Edges {
  phrase: Phrase;
}

/** The edges of text that runs at `degrees`, from the box around it. That box is higher than skewed text is. */
export function upright({ x, y, width, height }: Region, degrees: number): Edges {
  if (!degrees) return { left: x, right: x + width, top: y, height };
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const [c, s] = [Math.abs(cos), Math.abs(sin)];
  const [along, across] = c > s ? [width, height] : [height, width];
  // Solves for the text's own height. Near 45° the box does not tell it.
  const solved = (across * Math.max(c, s) - along * Math.min(c, s)) / Math.abs(c * c - s * s);
  const thickness = solved > across / 4 && solved <= across ? solved : across / 2;
  const [middleX, middleY] = [x + width / 2, y + height / 2];
  const [turnedX, turnedY] = [middleX * cos + middleY * sin, middleY * cos - middleX * sin];
  return { left: turnedX - along / 2, right: turnedX + along / 2, top: turnedY - thickness / 2, height: thickness };
}

/** Runs for every phrase, and a spread is slow. */
export function place(phrase: Phrase, degrees: number): Placed {
  const { left, right, top, height } = upright(phrase.box, degrees);
  return { phrase, left, right, top, height };
}

/** The box on the page around these edges. */
export function turnedBack({ left, right, top, height }: Edges, degrees: number): Region {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const corners = [left, right].flatMap((x) =>
    [top, top + height].map((y) => ({ x: x * cos - y * sin, y: x * sin + y * cos, width: 0, height: 0 })),
  );
  return corners.reduce(union);
}

export function middleOf({ top, height }: Edges): number {
  return top + height / 2;
}

/** Boxes of close lines overlap by up to this share of their height, at the top and at the bottom. */
const MARGIN = 0.2;

/** Cuts wherever a level line passes between the phrases. From top to bottom. */
export function bandsOf(placed: Placed[]): Placed[][] {
  const topOf = ({ top, height }: Edges): number => top + MARGIN * height;
  const bands: Placed[][] = [];
  let bottom = Number.NEGATIVE_INFINITY;
  for (const it of placed.toSorted((a, b) => topOf(a) - topOf(b))) {
    if (topOf(it) >= bottom) bands.push([]);
    bands.at(-1)?.push(it);
    bottom = Math.max(bottom, it.top + (1 - MARGIN) * it.height);
  }
  return bands;
}

export function isRightToLeft(text: string): boolean {
  const letters = text.match(/[\p{sc=Arabic}\p{sc=Hebrew}]/gu)?.length ?? 0;
  return letters > 0 && 2 * letters > (text.match(/\p{L}/gu)?.length ?? 0);
}
