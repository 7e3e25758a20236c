import type { JSX } from 'preact';
import type { CheckedValue } from '../../../batch/values.ts';
import { enclosing, intersection, type Region } from '../../../vision/geometry.ts';
import { getFacts, originalUrl } from '../server/calls.ts';
import { agentName } from '../state/place.ts';
import { placeOf } from '../viewer/layout.ts';
import { useLoaded } from '../widgets/use-loaded.ts';

/** In heights of a line. A value's label mostly stands before it. */
const MARGINS = { before: 12, after: 3, across: 1.3 };
/** A box this many times as high as wide is no single digit. */
const SIDEWAYS = 2.5;
const EDGE = 1000;

/** The print around a value, large enough to read. */
export function CutOut({ value, sha256 }: { value: CheckedValue; sha256?: string }): JSX.Element {
  const { box, page = 1, at, text, status } = value;
  const { value: size } = useLoaded(
    async () => box && sha256 && getFacts(agentName.value, sha256, page),
    [sha256, page],
  );
  if (!box || !sha256) {
    return (
      <p class="muted">
        {status === 'not-found' ? 'It is not in the print that was read.' : 'It was not checked against the print.'}
      </p>
    );
  }
  const region = size && intersection(surroundings(box), { ...size, x: 0, y: 0 });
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

function surroundings({ x, y, width, height }: Region): Region {
  const { before, after, across } = MARGINS;
  // Print that lies on its side may run up or down.
  const isSideways = height > SIDEWAYS * width;
  const [line, either] = [isSideways ? width : height, before / 2];
  const [left, right, top] = isSideways ? [2 * across, 2 * across, either] : [before, after, across];
  return enclosing({
    x: x - left * line,
    y: y - top * line,
    width: width + (left + right) * line,
    height: height + 2 * top * line,
  });
}
