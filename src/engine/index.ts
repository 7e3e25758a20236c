// The built-in model as the rest of mur sees it: something to pull, then a Chat Completions server on a socket.
import { existsSync } from 'node:fs';
import { Daemon } from '../base/daemon.ts';
import { ensureHome, homePath } from '../base/home.ts';
import { packagePath } from '../base/install.ts';
import type { PullOptions } from './host/pull/supply.ts';
import { convertedFolder, engineFolder } from './layout.ts';
import { isOfThisVersion } from './version.ts';

export { BUILTIN_MODEL } from './builtin.ts';

/** The model lives outside V8's heap. Given more room, V8 would let garbage take the engine past 2 GB. */
const HEAP_LIMIT = '--max-old-space-size=384';
const STOP_GRACE_MS = 5000;

/** `model` is a repo id or an absolute folder. Quick and silent when all is there; gives `true` if it did work. */
export async function pull(model: string, options: PullOptions): Promise<boolean> {
  if (isPulled(model)) return false;
  const { pullMissing } = await import('./models/smolvlm/pull.ts');
  return pullMissing(model, options);
}

export function isPulled(model: string): boolean {
  return existsSync(engineFolder()) && existsSync(convertedFolder(model));
}

/** Starts this home's engine if needed, and gives its socket path. Never downloads. */
export async function engineSocket(): Promise<string> {
  ensureHome();
  const engine = new Daemon(homePath('engine'));
  const args = [HEAP_LIMIT, packagePath('dist', 'engine.js')];
  const start = (): Promise<boolean> => engine.start({ args, failsAs: 'model-unavailable' }, 'mur model unload');
  await start();
  // One that another version of mur started would misunderstand requests, and may do so in silence.
  if (!isOfThisVersion(engine.pid())) await unload().then(start);
  return engine.socketPath;
}

/** Gives `false` when no engine ran. */
export function unload(): Promise<boolean> {
  return new Daemon(homePath('engine')).stop('SIGTERM', STOP_GRACE_MS);
}
