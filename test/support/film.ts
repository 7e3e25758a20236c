// Test videos, made afresh by ffmpeg.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeEach, describe } from 'vitest';
import { currentFfmpeg } from '../../scripts/current-ffmpeg.mjs';

export const H264 = ['-c:v', 'libx264', '-preset', 'ultrafast', '-pix_fmt', 'yuv420p'];

/** Gives the path of the file that it wrote. */
export async function ffmpeg(world, name, ...args) {
  const path = world.file(name, '');
  await promisify(execFile)('ffmpeg', ['-v', 'error', '-y', ...args.flat(), path], { cwd: world.pics });
  return path;
}

/** Each shot is `[png, seconds]`. */
export function film(world, name, shots, output = ['-vf', 'fps=30', ...H264]) {
  const entries = shots.map(([bytes, seconds], i) => {
    const path = world.file(`../shots/${name}-${i}.png`, bytes);
    return [`file ${path}\noption framerate 100\n`, `duration ${seconds}\n`];
  });
  // The last duration counts only if another entry follows.
  const list = world.file(`../shots/${name}.txt`, entries.flat().join('') + entries.at(-1)[0]);
  const total = shots.reduce((sum, [, seconds]) => sum + seconds, 0);
  return ffmpeg(world, name, ['-f', 'concat', '-safe', '0', '-i', list], output, ['-t', `${total}`]);
}

/** Runs the tests twice: `mur` decodes with the ffmpeg on the PATH, and then with a current one. */
export function onEachFfmpeg(name, tests) {
  describe(name, () => tests({ isCurrent: false }));
  const folder = currentFfmpeg();
  describe.skipIf(!folder)(`${name}, on a current ffmpeg`, () => {
    beforeEach(({ world }) => {
      world.env.PATH = `${folder}:${world.env.PATH}`;
    });
    tests({ isCurrent: true });
  });
}
