import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** Scrolls the element that gets the ref into the middle of its pane or rail, whenever the inputs change. */
export function useInView<Target extends HTMLElement>(inputs: unknown[]): RefObject<Target> {
  const target = useRef<Target>(null);
  useEffect(() => {
    const pane = target.current?.closest('.pane, .rail');
    if (!target.current || !pane) return;
    // `scrollIntoView` would also scroll a dialog that holds the pane.
    const [inner, outer] = [target.current.getBoundingClientRect(), pane.getBoundingClientRect()];
    pane.scrollBy(
      (inner.left + inner.right - outer.left - outer.right) / 2,
      (inner.top + inner.bottom - outer.top - outer.bottom) / 2,
    );
  }, inputs);
  return target;
}
