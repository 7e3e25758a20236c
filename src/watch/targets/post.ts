import { SECOND } from '../../base/duration.ts';
import { networkCause, request } from '../../base/http.ts';

const TIMEOUT_MS = 15 * SECOND;

export class Refused extends Error {
  readonly status: number;

  constructor(host: string, status: number) {
    super(`${host} answered HTTP ${status}.`);
    this.status = status;
  }
}

/** Its errors name only the host, since the rest of such a URL is often its secret. A login in it is sent as Basic. */
export async function post(url: URL, headers: Record<string, string>, body: Buffer): Promise<void> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await request({ url, headers }, { method: 'POST', body: [body], signal }).catch((error: unknown) => {
    throw new Error(`${url.host} did not answer (${signal.aborted ? 'timeout' : networkCause(error)}).`);
  });
  const { statusCode = 0 } = response.on('error', () => {}).resume();
  if (statusCode >= 300) throw new Refused(url.host, statusCode);
}
