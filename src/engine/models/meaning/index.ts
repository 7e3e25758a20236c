// The meaning model as the rest of mur sees it.
import { existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { MurError, messageOf } from '../../../base/errors.ts';
import { homePath } from '../../../base/home.ts';
import { request } from '../../../base/http.ts';
import { engineSocket } from '../../index.ts';
import { engineFolder, meaningFolder } from '../../layout.ts';
import { MEANING_PATH } from './protocol.ts';

export function isMeaningInstalled(): boolean {
  return existsSync(meaningFolder()) && existsSync(engineFolder());
}

/** The texts' vectors, end to end. Never downloads. */
export async function embed(texts: string[], signal?: AbortSignal): Promise<Int8Array> {
  const target = { url: new URL(MEANING_PATH, 'http://engine'), socketPath: await engineSocket() };
  try {
    const response = await request(target, { method: 'POST', body: [Buffer.from(JSON.stringify(texts))], signal });
    const body = await buffer(response);
    if (response.statusCode !== 200) throw new Error(body.toString());
    return new Int8Array(body);
  } catch (error) {
    signal?.throwIfAborted();
    const remedy = `Run \`mur model unload\`, and try again. The engine's log is ${homePath('engine.log')}.`;
    throw new MurError('model-unavailable', `The meaning model failed: ${messageOf(error)}`, remedy, { cause: error });
  }
}
