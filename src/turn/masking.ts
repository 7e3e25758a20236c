import { type Masker, whileMasking } from '../media/masker.ts';
import type { TurnModel } from './types.ts';

/** Nothing for a model that may get secrets, whose turns then load none of the rules. */
export async function maskerFor({ capabilities }: TurnModel): Promise<Masker | undefined> {
  return capabilities.traits.redacts ? (await import('../mask/masker.ts')).masker : undefined;
}

/** Runs work that reads files for this model. */
export async function readingFor<Result>(model: TurnModel, work: () => Promise<Result>): Promise<Result> {
  const masker = await maskerFor(model);
  return masker ? whileMasking(masker, work) : work();
}
