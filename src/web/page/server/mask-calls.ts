import type { PageMask } from '../../../mask/redact.ts';
import { get, request, urlOf } from './http.ts';

const at = (agent: string, sha256: string): string => `/agents/${encodeURIComponent(agent)}/originals/${sha256}`;

export const getMasks = (agent: string, sha256: string, signal: AbortSignal): Promise<PageMask[]> =>
  get(urlOf(`${at(agent, sha256)}/masks`), signal);

export async function postMasked(agent: string, sha256: string, masks: PageMask[]): Promise<Blob> {
  return (await request(urlOf(`${at(agent, sha256)}/masked`), { method: 'POST', body: JSON.stringify(masks) })).blob();
}
