// Where pictures and the boxes on them go.
import type { JSX } from 'preact';
import type { Region, Size } from '../../../image/geometry.ts';

/** A picture this many times as high as wide scrolls, since it would be a sliver if it were fitted. */
const LONG = 2.5;

/** The style sheet needs the shape to fit a picture into its pane, and to hold its place while it loads. */
export function shapeOf({ width, height }: Size): JSX.CSSProperties {
  return { aspectRatio: `${width} / ${height}`, ...(height <= LONG * width && { '--shape': width / height }) };
}

/** A region may reach past the edge, where it was cut off. */
export function placeOf({ x, y, width, height }: Region, whole: Size): JSX.CSSProperties {
  const share = (length: number, of: number): string => `${(100 * length) / of}%`;
  return {
    left: share(x, whole.width),
    top: share(y, whole.height),
    width: share(Math.min(width, whole.width - x), whole.width),
    height: share(Math.min(height, whole.height - y), whole.height),
  };
}
