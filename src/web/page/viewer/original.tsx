import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Size } from '../../../image/geometry.ts';
import { originalUrl } from '../server/calls.ts';
import { whyNotServed } from '../server/http.ts';
import { agentName } from '../state/route.ts';
import { Failure } from '../widgets/failure.tsx';
import { shapeOf } from './layout.ts';

interface Props {
  sha256: string;
  page: number;
  at?: number;
  size: Size;
  /** What is drawn over it. */
  children?: ComponentChildren;
}

/** A page of an original. Give it a `key` for each page, so that the last one is never shown under the next one's boxes. */
export function Original({ sha256, page, at, size, children }: Props): JSX.Element {
  const wanted = originalUrl(agentName.value, sha256, { page, at });
  const [{ url, isSettled, fault }, setLoading] = useState({ url: wanted, isSettled: false, fault: '' });
  // One frame at a time, since scrubbing asks for them faster than they can be decoded.
  useLayoutEffect(() => {
    if (isSettled && url !== wanted) setLoading({ url: wanted, isSettled: false, fault: '' });
  });
  const settle = (fault = ''): void => setLoading({ url, isSettled: true, fault });
  if (fault) return <Failure text={fault} />;
  return (
    <div class="sheet" style={shapeOf(size)} aria-busy={!isSettled}>
      <img
        src={url}
        alt="The original"
        draggable={false}
        onLoad={() => settle()}
        onError={() => whyNotServed(url).then(settle)}
      />
      {children}
    </div>
  );
}
