// Whether masking can still find the secrets of a stored picture.
import { Unshowable } from '../image/unshowable.ts';

/**
 * An `original` is a file as it came to us. The others are drawings of ours, such as outputs, made from a page that
 * was masked first or was not. Every view of a picture, such as a zoom, has that picture's provenance.
 */
export type Provenance = 'original' | 'masked-drawing' | 'unmasked-drawing';

/** Throws `Unshowable` for a drawing in which a secret may be cut off from its label, or crossed by a mark. */
export function checkMaskable(provenance: Provenance): void {
  if (provenance === 'original' || provenance === 'masked-drawing') return;
  throw new Unshowable(
    'unsupported',
    'It was drawn without masking, so its secrets can no longer be found. Use the file that it was drawn from.',
  );
}
