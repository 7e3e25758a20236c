import type { NewWatch, TimelinePage } from '../../api.ts';
import { get, post, urlOf } from './http.ts';

const at = (agent: string): string => `/agents/${encodeURIComponent(agent)}`;

export const getTimeline = (
  agent: string,
  query: { watch: string; words: string; limit: number },
): Promise<TimelinePage> => get(urlOf(`${at(agent)}/timeline`, query));
/** Gives the hash of what the camera shows now. */
export const postPreview = (agent: string, source: string): Promise<string> =>
  post(urlOf(`${at(agent)}/watches/preview`), source);
export const postWatch = (agent: string, watch: NewWatch): Promise<unknown> =>
  post(urlOf(`${at(agent)}/watches`), JSON.stringify(watch));
