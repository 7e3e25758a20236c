import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** Scrolls the element that gets the ref into the middle of its pane, whenever the inputs change. */
export function useInView<Target extends HTMLElement>(inputs: unknown[]): RefObject<Target> {
  const target = useRef<Target>(null);
  useEffect(() => target.current?.scrollIntoView({ block: 'center', inline: 'center' }), inputs);
  return target;
}
