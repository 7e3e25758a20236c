import sharp from 'sharp';

/** For mur's own processes. These settings are global, so the library leaves them to its host program. */
export function tuneSharp(): void {
  // libvips would keep recent inputs alive, and no picture is decoded twice here.
  sharp.cache(false);
}
