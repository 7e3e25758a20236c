import type { Region } from '../../../image/geometry.ts';

export interface Point {
  x: number;
  y: number;
}

/** A rectangle round its centre, whose length points `angle` radians clockwise from left to right. */
export interface Strip extends Point {
  length: number;
  thickness: number;
  angle: number;
}

export const QUARTER_TURN = Math.PI / 2;

/** The same rectangle, read in a direction that is `quarters` quarter turns further clockwise. */
export function turned(strip: Strip, quarters: number): Strip {
  const sides = quarters % 2 ? { length: strip.thickness, thickness: strip.length } : {};
  return { ...strip, ...sides, angle: strip.angle + quarters * QUARTER_TURN };
}

/** The same rectangle, read in that of its four directions which is nearest to `angle`. */
export function facing(strip: Strip, angle: number): Strip {
  return turned(strip, Math.round((angle - strip.angle) / QUARTER_TURN));
}

/** The part that `box` names, in a picture of the strip as it is read. */
export function partOf(strip: Strip, box: Region): Strip {
  const along = box.x + (box.width - strip.length) / 2;
  const across = box.y + (box.height - strip.thickness) / 2;
  const [cos, sin] = [Math.cos(strip.angle), Math.sin(strip.angle)];
  const centre = { x: strip.x + along * cos - across * sin, y: strip.y + along * sin + across * cos };
  return { ...centre, length: box.width, thickness: box.height, angle: strip.angle };
}

/** The part between two distances from its start. */
export function stretchOf(strip: Strip, from: number, to: number): Strip {
  return partOf(strip, { x: from, y: 0, width: to - from, height: strip.thickness });
}

export function boundsOf({ x, y, length, thickness, angle }: Strip): Region {
  const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
  const [width, height] = [length * cos + thickness * sin, length * sin + thickness * cos];
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function contains(strip: Strip, point: Point): boolean {
  const [dx, dy] = [point.x - strip.x, point.y - strip.y];
  const [cos, sin] = [Math.cos(strip.angle), Math.sin(strip.angle)];
  return Math.abs(dx * cos + dy * sin) <= strip.length / 2 && Math.abs(dy * cos - dx * sin) <= strip.thickness / 2;
}

/** The angle in degrees, to a tenth, from -45 up to 315, so that a slight skew either way is near 0. */
export function degreesOf(angle: number): number {
  const tenths = Math.round((angle * 1800) / Math.PI) + 450;
  return ((((tenths % 3600) + 3600) % 3600) - 450) / 10;
}
