export interface Size {
  width: number;
  height: number;
}

/** A rectangle in pixels of the upright original, from its top left corner. */
export interface Region extends Size {
  x: number;
  y: number;
}

export function scaled({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

export function formatSize({ width, height }: Size): string {
  return `${width}×${height}`;
}

export function formatRegion({ x, y, width, height }: Region): string {
  return `x ${x}, y ${y}, width ${width}, height ${height}`;
}

/** `undefined` when they share no point. A line counts, though it has no area. */
export function intersection(a: Region, b: Region): Region | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width >= 0 && height >= 0 ? { x, y, width, height } : undefined;
}

export function union(a: Region, b: Region): Region {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

/** `union` in place, for loops over every character or word. */
export function extend(a: Region, b: Region): void {
  const right = Math.max(a.x + a.width, b.x + b.width);
  const bottom = Math.max(a.y + a.height, b.y + b.height);
  a.x = Math.min(a.x, b.x);
  a.y = Math.min(a.y, b.y);
  a.width = right - a.x;
  a.height = bottom - a.y;
}

/** A spread would be slower, and give the copy another hidden class. */
export function copyOf({ x, y, width, height }: Region): Region {
  return { x, y, width, height };
}

export function holdsCentreOf(outer: Region, { x, y, width, height }: Region): boolean {
  const across = x + width / 2 - outer.x;
  const down = y + height / 2 - outer.y;
  return across >= 0 && across <= outer.width && down >= 0 && down <= outer.height;
}

/** The least region of whole units that holds it, and starts on the page. */
export function enclosing(region: Region): Region {
  const [x, y] = [Math.max(0, Math.floor(region.x)), Math.max(0, Math.floor(region.y))];
  const [right, bottom] = [Math.ceil(region.x + region.width), Math.ceil(region.y + region.height)];
  return { x, y, width: Math.max(1, right - x), height: Math.max(1, bottom - y) };
}

/** With a margin all round, as far as the page reaches. */
export function grown({ x, y, width, height }: Region, margin: number, page: Size): Region {
  const [left, top] = [Math.max(0, x - margin), Math.max(0, y - margin)];
  const [right, bottom] = [Math.min(page.width, x + width + margin), Math.min(page.height, y + height + margin)];
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const REGION_FORM = 'Give X,Y,WIDTH,HEIGHT in pixels, such as 0,0,800,600.';

/** `undefined` when it is not of that form. */
export function parseRegion(written: string): Region | undefined {
  const [x, y, width, height] =
    /^\s*(\d{1,9})[,\s]+(\d{1,9})[,\s]+(\d{1,9})[,\s]+(\d{1,9})\s*$/.exec(written)?.slice(1).map(Number) ?? [];
  return x !== undefined && y !== undefined && width && height ? { x, y, width, height } : undefined;
}
