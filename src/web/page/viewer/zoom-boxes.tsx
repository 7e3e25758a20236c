import type { JSX } from 'preact';
import { formatRegion, type Region, type Size } from '../../../image/geometry.ts';
import type { Shown } from '../../../turn/types.ts';
import { openOverlay } from '../state/route.ts';
import { placeOf } from './layout.ts';
import { useInView } from './use-in-view.ts';

/** Corners that are closer than this share of the picture's width would have their numbers on top of each other. */
const NEAR = 0.06;

export interface ZoomBox {
  shown: Shown;
  region: Region;
}

interface Props {
  boxes: ZoomBox[];
  /** The id of the picture that is shown beside them. */
  chosen: string;
  size: Size;
  zoom: number;
}

/** Where the model zoomed in. A smaller box lies over a larger one, so that each can be chosen. */
export function ZoomBoxes({ boxes, chosen, size, zoom }: Props): JSX.Element {
  const inView = useInView<HTMLButtonElement>([chosen, zoom]);
  const isNear = (a: Region, b: Region): boolean =>
    Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) < NEAR * size.width;
  const areaOf = ({ width, height }: Region): number => width * height;
  return (
    <>
      {boxes.map(({ shown, region }, i) => (
        <button
          key={shown.receipt.id}
          ref={shown.receipt.id === chosen ? inView : undefined}
          type="button"
          class="region"
          style={{
            ...placeOf(region, size),
            zIndex: boxes.filter((other) => areaOf(other.region) > areaOf(region)).length,
            '--shift': boxes.slice(0, i).filter((other) => isNear(other.region, region)).length,
          }}
          aria-label={`Zoom ${i + 1}: ${formatRegion(region)}`}
          aria-pressed={shown.receipt.id === chosen}
          onClick={() => openOverlay({ kind: 'viewer', shown })}
        >
          <span>{i + 1}</span>
        </button>
      ))}
    </>
  );
}
