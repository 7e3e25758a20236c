/** A file taken apart without decoding it. Walking it to its end also proves that it was not cut short. */
export interface Container {
  /** The slices that make up the picture alone, with no metadata and nothing after its end. */
  kept: Buffer[];
  /** For formats whose frames sharp does not count. */
  frames?: number;
  lossless: boolean;
  /** The file holds a colour profile. A decoder drops one that it cannot read, without a word. */
  hasProfile?: boolean;
}
