// The last release of mur, built from this repository's history, with a cache of its own.
import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { benchCache, installed, run } from './setup.mjs';

const COMMIT = 'cacc801';

/** Gives a way to run its commands in `home`. */
export function releasedMur(home) {
  const built = installed(`release-${COMMIT}`, (folder) => {
    const archive = join(folder, 'source.tar');
    mkdirSync(folder, { recursive: true });
    run('git', '-C', join(import.meta.dirname, '../../..'), 'archive', '--output', archive, COMMIT);
    run('tar', '-xf', archive, '-C', folder);
    run('npm', 'ci', '--prefix', folder, '--no-audit', '--no-fund');
  });
  const env = { ...process.env, MUR_HOME: home, MUR_CACHE: benchCache('release-cache') };
  return async (...args) =>
    (await promisify(execFile)(process.execPath, [join(built, 'dist/mur.cjs'), ...args], { env })).stdout;
}
