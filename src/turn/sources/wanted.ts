import type { Turn, TurnState } from '../state.ts';

/** An answer in words gets sources after a search of files, or when the user asked for evidence. */
export function wantsSources({ searches, answer }: TurnState, { request }: Turn): boolean {
  const isModelsOwn = answer?.guess === undefined && answer?.missing === undefined;
  return !request.format && isModelsOwn && (searches.length > 0 || Boolean(request.options?.evidence));
}
