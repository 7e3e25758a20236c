// `tuneSharp`, for a command that often draws nothing and should then not load sharp.

let isWanted = false;
let tune: (() => void) | undefined;

export function tuneSharpOnceLoaded(): void {
  isWanted = true;
  tune?.();
}

/** For `pixels.ts`, which every decoder that uses sharp imports. */
export function noteSharpLoaded(tuneSharp: () => void): void {
  tune = tuneSharp;
  if (isWanted) tune();
}
