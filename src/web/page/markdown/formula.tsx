import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import temml from 'temml';
import type { MathToken } from './math.ts';

/** TeX as MathML, built node by node. What is no TeX after all shows as it was written. */
export function Formula({ token: { raw, tex, isDisplay } }: { token: MathToken }): JSX.Element {
  const holder = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (!holder.current) return;
    try {
      // To TeX, a bare % would make a comment of the rest.
      const escaped = tex.replace(/(?<!\\)%/g, '\\%');
      temml.render(escaped, holder.current, { displayMode: isDisplay, throwOnError: true, maxSize: [20, 300] });
    } catch {
      holder.current.textContent = raw;
    }
  }, [raw]);
  return <span ref={holder} class="formula" data-display={isDisplay} />;
}
