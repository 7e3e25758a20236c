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
