/** The confidence that an answer of the built-in model needs, chosen with `npm run fit-confidence`. */
export const LEAST_CONFIDENCE = {
  first: 0.65,
  /** A second try is a second chance to be sure and wrong. */
  second: 0.85,
  /** A field's value that is found in the text has that in its favour. */
  printed: 0.3,
};
