import type { ComponentChildren, JSX } from 'preact';
import type { Size } from '../../../vision/geometry.ts';
import { originalUrl } from '../server/calls.ts';
import { agentName } from '../state/place.ts';
import { Failure } from '../widgets/failure.tsx';
import { usePictureFault } from '../widgets/use-picture-fault.ts';
import { shapeOf } from './layout.ts';

interface Props {
  sha256: string;
  page: number;
  size: Size;
  /** What is drawn over it. */
  children?: ComponentChildren;
}

/** A page of an original. Give it a `key` for each page, so that the last one is never shown under the next one's boxes. */
export function Original({ sha256, page, size, children }: Props): JSX.Element {
  const [fault, onError] = usePictureFault();
  if (fault) return <Failure text={fault} />;
  return (
    <div class="sheet" style={shapeOf(size)}>
      <img
        src={originalUrl(agentName.value, sha256, { page })}
        alt="The original"
        draggable={false}
        onError={onError}
      />
      {children}
    </div>
  );
}
