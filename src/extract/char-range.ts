/** Within a line's text. */
export interface CharRange {
  start: number;
  end: number;
}
