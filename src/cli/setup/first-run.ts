// Whether to offer the user's own models before the built-in one is downloaded. Every `look` passes here.
import { readConfig } from '../../base/config.ts';
import { canPrompt } from '../prompt.ts';

/** Gives `true` when the person chose a default. A script is never asked. */
export async function offerModelsOnFirstRun(): Promise<boolean> {
  if (!canPrompt() || readConfig().value.models.default !== undefined) return false;
  const { BUILTIN_MODEL, isPulled } = await import('../../engine/index.ts');
  return !isPulled(BUILTIN_MODEL) && (await import('./offer.ts')).offerModels();
}
