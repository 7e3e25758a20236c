import type { JSX } from 'preact';
import { type CheckedValue, surroundings } from '../../../batch/values.ts';
import { enclosing, intersection } from '../../../image/geometry.ts';
import { getFacts, originalUrl } from '../server/calls.ts';
import { agentName } from '../state/route.ts';
import { placeOf } from '../viewer/layout.ts';
import { Guess } from '../widgets/guess.tsx';
import { useLoaded } from '../widgets/use-loaded.ts';

const EDGE = 1000;

/** The print around a value, large enough to read. A declined value has a guess instead. */
export function CutOut({ value, sha256 }: { value: CheckedValue; sha256?: string }): JSX.Element {
  const { box, page = 1, at, text, status, guess } = value;
  const { value: size } = useLoaded(
    async () => box && sha256 && getFacts(agentName.value, sha256, page),
    [sha256, page],
  );
  if (value.unsure) return <Guess text={typeof guess === 'string' ? guess : JSON.stringify(guess)} />;
  if (!box || !sha256) {
    return (
      <p class="muted">
        {status === 'not-found' ? 'It is not in the print that was read.' : 'It was not checked against the print.'}
      </p>
    );
  }
  const region = size && intersection(enclosing(surroundings(box)), { ...size, x: 0, y: 0 });
  return (
    <figure class="cut-out">
      {region && (
        <div style={{ aspectRatio: `${region.width} / ${region.height}`, '--shape': region.width / region.height }}>
          <img src={originalUrl(agentName.value, sha256, { page, at, region, edge: EDGE })} alt="Its print" />
          <i style={placeOf({ ...box, x: box.x - region.x, y: box.y - region.y }, region)} />
        </div>
      )}
      <small>Read as “{text}”</small>
    </figure>
  );
}
