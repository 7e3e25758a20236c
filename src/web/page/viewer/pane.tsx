import type { ComponentChildren, JSX } from 'preact';

/** Fits the pictures in it, and scrolls by itself when they are long or enlarged. */
export function Pane({
  label,
  zoom,
  children,
}: {
  label: string;
  zoom: number;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard
    <section class="pane" aria-label={label} tabIndex={0} style={{ '--zoom': zoom }}>
      {children}
    </section>
  );
}
