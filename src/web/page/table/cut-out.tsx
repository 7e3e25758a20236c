import type { JSX } from 'preact';
import { surroundings } from '../../../batch/values.ts';
import { enclosing, intersection, type Region, type Size } from '../../../image/geometry.ts';
import type { Value } from '../../table/values.ts';
import { getFacts, originalUrl } from '../server/calls.ts';
import { agentName } from '../state/route.ts';
import { placeOf } from '../viewer/layout.ts';
import { useLoaded } from '../widgets/use-loaded.ts';

const EDGE = 1000;

/** The part of the page around a value, large enough to read. */
export function CutOut({ value, sha256 }: { value: Value; sha256?: string }): JSX.Element | null {
  const { box, page = 1, at, text } = value;
  const { value: size } = useLoaded(
    async () => box && sha256 && getFacts(agentName.value, sha256, page),
    [sha256, page],
  );
  if (!box && !text) return whyNoBox(value);
  const region = size && box && regionAround(box, size);
  return (
    <figure class="cut-out">
      {region && box && sha256 && (
        <div style={{ aspectRatio: `${region.width} / ${region.height}`, '--shape': region.width / region.height }}>
          <img
            src={originalUrl(agentName.value, sha256, { page, at, region, edge: EDGE })}
            alt="The value on its page"
          />
          <i style={placeOf({ ...box, x: box.x - region.x, y: box.y - region.y }, region)} />
        </div>
      )}
      {text && <small>The line reads “{text}”</small>}
    </figure>
  );
}

/** Has the browser load a value's cut-out and page now, so that both are there when the user comes to it. */
export async function preload({ box, page = 1, at }: Value, sha256: string): Promise<HTMLImageElement[]> {
  const region = box && regionAround(box, await getFacts(agentName.value, sha256, page));
  const views = [...(region ? [{ page, at, region, edge: EDGE }] : []), { page, at }];
  return views.map((view) => Object.assign(new Image(), { src: originalUrl(agentName.value, sha256, view) }));
}

function regionAround(box: Region, page: Size): Region | undefined {
  return intersection(enclosing(surroundings(box)), { ...page, x: 0, y: 0 });
}

/** Nothing for a value whose note or mark already says why. */
function whyNoBox({ status, detail, unsure, kind, review }: Value): JSX.Element | null {
  if (status === 'not-found')
    return <p class="muted">It is not in the text that was read. Look for it in the original.</p>;
  return detail || unsure || review || kind === 'list' ? null : (
    <p class="muted">It was not checked against the text.</p>
  );
}
