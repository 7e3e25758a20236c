import type { JSX } from 'preact';
import { surroundings } from '../../../batch/values.ts';
import { enclosing, intersection } from '../../../image/geometry.ts';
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
  if (!box || !sha256) return whyNoBox(value);
  const region = size && intersection(enclosing(surroundings(box)), { ...size, x: 0, y: 0 });
  return (
    <figure class="cut-out">
      {region && (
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

/** Nothing where the value's own note says it. */
function whyNoBox({ status, detail, unsure, kind }: Value): JSX.Element | null {
  if (status === 'not-found') return <p class="muted">It is not in the text that was read. Look for it on the page.</p>;
  return detail || unsure || kind === 'list' ? null : <p class="muted">It was not checked against the text.</p>;
}
