// What a proposer makes of a field: the places that may hold its value.
import type { TextLocation } from './document.ts';
import type { Doubt } from './doubt.ts';

export interface Candidate {
  place: TextLocation;
  /** A number, a day as `YYYY-MM-DD`, or text. */
  value: string | number;
  /** It stands under the field's own label. */
  isLabelled: boolean;
  /** How likely it is to be the value, where the likeliest candidate is 1. */
  odds: number;
}

export interface Proposal {
  /** The likeliest first. */
  candidates: Candidate[];
  /** What speaks against the first candidate or, without any, against a null. */
  doubt?: Doubt;
  /** Without candidates: the text shows that there is no such value. */
  isAbsent?: boolean;
}

export interface Settled {
  value: string | number | null;
  /** Why a person should look at it all the same. */
  doubt?: Doubt;
}

/** What the built-in model makes of the field. */
export interface Opinion {
  value: unknown;
  /** The model's own, from 0 to 1. */
  confidence?: number;
}

/** Places under the field's own label, the likeliest first. Several lines of tax are each a right answer. */
export function labelledCandidates<Place extends TextLocation>(
  places: Place[],
  read: (place: Place) => string | number,
): Candidate[] {
  return places.map((place) => ({ place, value: read(place), isLabelled: true, odds: 1 }));
}
