import { availableParallelism } from 'node:os';
import sharp from 'sharp';

/** For mur's own processes. These settings are global, so the library leaves them to its host program. */
export function tuneSharp(): void {
  // libvips would keep recent inputs alive, and no picture is decoded twice here.
  sharp.cache(false);
  // On glibc sharp would give each picture one thread. More than four gain little, and each costs memory.
  sharp.concurrency(Math.min(4, availableParallelism()));
}
