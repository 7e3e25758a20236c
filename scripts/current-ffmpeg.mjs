// A current ffmpeg from conda-forge, on which the video tests run as well as on the one on the PATH.
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PREFIX = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'mur-test-ffmpeg');

/** The folder that holds the program, or `undefined` if it is not installed. */
export function currentFfmpeg() {
  const folder = join(PREFIX, 'bin');
  return spawnSync(join(folder, 'ffmpeg'), ['-version']).status === 0 ? folder : undefined;
}

/** Without micromamba the tests that need it are skipped, unless `REQUIRE_CURRENT_FFMPEG` is set. */
export function installCurrentFfmpeg() {
  if (currentFfmpeg()) return;
  const create = ['create', '--yes', '--quiet', '--prefix', PREFIX, '--channel', 'conda-forge', 'ffmpeg>=8'];
  const { error } = spawnSync('micromamba', create, { stdio: 'inherit' });
  if (currentFfmpeg()) return;
  const cause = error ? 'micromamba is not on the PATH' : 'micromamba failed';
  console.error(`The video tests cannot run on a current ffmpeg too, since ${cause}.`);
  if (process.env.REQUIRE_CURRENT_FFMPEG) process.exit(1);
}
