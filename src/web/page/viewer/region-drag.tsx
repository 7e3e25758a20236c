import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { type Region, type Size, union } from '../../../image/geometry.ts';
import { placeOf } from './layout.ts';

/** A shorter drag on the screen is a click, which takes the region away. */
const MIN_DRAG_PIXELS = 6;

interface Props {
  size: Size;
  region?: Region;
  onChange(region: Region | undefined): void;
}

/** Lies over a page, and turns a drag into a region of it. `RegionFields` does the same for the keyboard. */
export function RegionDrag({ size, region, onChange }: Props): JSX.Element {
  const start = useRef<{ point: Region; clientX: number; clientY: number }>();
  const pointOf = ({ currentTarget, clientX, clientY }: JSX.TargetedPointerEvent<HTMLElement>): Region => {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const along = (share: number, length: number): number => Math.round(Math.min(Math.max(share, 0), 1) * length);
    return {
      x: along((clientX - left) / width, size.width),
      y: along((clientY - top) / height, size.height),
      width: 0,
      height: 0,
    };
  };
  const begin = (event: JSX.TargetedPointerEvent<HTMLElement>): void => {
    if (event.button) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    start.current = { point: pointOf(event), clientX: event.clientX, clientY: event.clientY };
  };
  const move = (event: JSX.TargetedPointerEvent<HTMLElement>): void => {
    if (!start.current) return;
    const { point, clientX, clientY } = start.current;
    const dragged = union(point, pointOf(event));
    const isFar = Math.hypot(event.clientX - clientX, event.clientY - clientY) >= MIN_DRAG_PIXELS;
    onChange(isFar && dragged.width && dragged.height ? dragged : undefined);
  };
  const end = (): void => {
    start.current = undefined;
  };
  return (
    <div class="drag" onPointerDown={begin} onPointerMove={move} onPointerUp={move} onLostPointerCapture={end}>
      {region && <div class="chosen" style={placeOf(region, size)} />}
    </div>
  );
}
