// The values of one item of a list belong together in the print too.
import type { Value } from './fields.ts';
import { type Place, textAt } from './print.ts';
import type { Sighting } from './sightings.ts';

/** An item whose line has no amount is set over several, its numbers before or after its name. */
const ROW_LINES = 2;

/** Where each row of a list is printed: at its longest text. Rows that say the same take its places in turn. */
export function rowPlaces(sightings: Map<Value, Sighting[]>): Map<string, Place> {
  const lengthOf = ({ value }: Value): number =>
    typeof value === 'string' && /\p{L}{3}/u.test(value) ? value.length : 0;
  const names = new Map<string, Value>();
  for (const value of sightings.keys()) {
    const known = value.row && names.get(value.row);
    if (value.row && lengthOf(value) > (known ? lengthOf(known) : 0)) names.set(value.row, value);
  }
  const places = new Map<string, Place>();
  const taken = new Set<string>();
  const keyOf = ({ place: { page, pieces } }: Sighting): string => [page.image, page.page, pieces[0].line].join();
  for (const [row, value] of names) {
    const seen = sightings.get(value) ?? [];
    const sighting = seen.find((it) => !taken.has(keyOf(it))) ?? seen[0];
    if (!sighting) continue;
    taken.add(keyOf(sighting));
    places.set(row, sighting.place);
  }
  return places;
}

/** The nearest to its row first. One that is far from it belongs to another. */
export function withinRow(sightings: Sighting[], row: Place | undefined): Sighting[] {
  if (!row) return sightings;
  const linesAway = ({ place: { page, pieces } }: Sighting): number =>
    page === row.page ? Math.min(...row.pieces.map(({ line }) => Math.abs(line - pieces[0].line))) : Number.MAX_VALUE;
  const [nearest] = sightings.toSorted((a, b) => linesAway(a) - linesAway(b));
  if (!nearest) return [];
  const line = row.page.lines[row.pieces[0].line]?.text ?? '';
  const endsInAmount = / {2}\S{0,4} ?\d[\d.,']*[.,]\d\d ?\S{0,4}$/.test(line);
  if (linesAway(nearest) <= (endsInAmount ? 0 : ROW_LINES)) return [nearest];
  return [{ ...nearest, doubt: nearest.doubt ?? `It is not on the row of "${textAt(row)}".` }];
}
