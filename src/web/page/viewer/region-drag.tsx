import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Region, type Size, union } from '../../../image/geometry.ts';
import { placeOf } from './layout.ts';

/** A shorter drag on the screen is a click, which takes the region away. */
const MIN_DRAG_PIXELS = 6;
/** On a picture that scrolls, a finger draws only after it has rested this long. */
const HOLD_MS = 350;

interface Props {
  size: Size;
  region?: Region;
  onChange(region: Region | undefined): void;
}

/** Lies over a page, and turns a drag into a region of it. `RegionFields` does the same for the keyboard. */
export function RegionDrag({ size, region, onChange }: Props): JSX.Element {
  const start = useRef<{ point: Region; clientX: number; clientY: number }>();
  const layer = useRef<HTMLDivElement>(null);
  const hold = useRef<number>();
  const [isDrawing, setDrawing] = useState(false);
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
    // A second finger makes a pinch.
    end();
    if (event.button || !event.isPrimary) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const from = { point: pointOf(event), clientX: event.clientX, clientY: event.clientY };
    const draw = (): void => {
      start.current = from;
      setDrawing(true);
    };
    if (event.pointerType === 'touch' && canScroll(event.currentTarget))
      hold.current = window.setTimeout(draw, HOLD_MS);
    else draw();
  };
  const move = (event: JSX.TargetedPointerEvent<HTMLElement>): void => {
    if (!start.current) return;
    const { point, clientX, clientY } = start.current;
    const dragged = union(point, pointOf(event));
    const isFar = Math.hypot(event.clientX - clientX, event.clientY - clientY) >= MIN_DRAG_PIXELS;
    onChange(isFar && dragged.width && dragged.height ? dragged : undefined);
  };
  const end = (): void => {
    clearTimeout(hold.current);
    start.current = undefined;
    setDrawing(false);
  };
  const keepFromBrowser = (event: Event): void => {
    if (start.current) event.preventDefault();
  };
  // Preact's `onTouchMove` needs `ontouchmove`, which a laptop with a touch screen lacks.
  useLayoutEffect(() => layer.current?.addEventListener('touchmove', keepFromBrowser, { passive: false }), []);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keyboard has RegionFields
    <div
      class="drag"
      data-drawing={isDrawing}
      onPointerDown={begin}
      onPointerMove={move}
      onPointerUp={move}
      onLostPointerCapture={end}
      ref={layer}
      onContextMenu={keepFromBrowser}
    >
      {region && <div class="chosen" style={placeOf(region, size)} />}
    </div>
  );
}

function canScroll(inside: HTMLElement): boolean {
  const pane = inside.closest('.pane');
  return pane !== null && (pane.scrollHeight > pane.clientHeight || pane.scrollWidth > pane.clientWidth);
}
