// What a decoder or a temporary copy could leave behind.
import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { Ffmpeg, HEARTBEAT } from '../../src/media/video/ffmpeg.ts';
import { ffmpeg, H264 } from '../support/film.ts';
import { isAlive, test } from '../support/world.ts';

const SOON = { timeout: 60_000 };
const clip = (world) => ffmpeg(world, 'a.mp4', '-f', 'lavfi', '-i', 'testsrc2=160x90:r=10:d=2', H264);

/** Puts an `ffmpeg` on the PATH that starts a process which never answers. Gives a way to get that one's id. */
function hangingFfmpeg(world) {
  const pidFile = world.file('../ffmpeg.pid', '');
  // More than a pipe holds, so it goes on only when it is read, and its guard has been started.
  const whenRead = 'head -c 1000000 /dev/zero >&2';
  const script = world.file(
    '../bin/ffmpeg',
    `#!/bin/sh\ntrap '' INT TERM\n${whenRead}\nsleep 600 &\necho $! >${pidFile}\nwait\n`,
  );
  chmodSync(script, 0o755);
  world.env.PATH = `${dirname(script)}:${world.env.PATH}`;
  return () => Number(readFileSync(pidFile, 'utf8'));
}

function ownTemp(world) {
  world.env.TMPDIR = join(world.home, 'tmp');
  mkdirSync(world.env.TMPDIR);
  return () => readdirSync(world.env.TMPDIR);
}

function withFakeIntervals() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
}

test.for(['SIGINT', 'SIGTERM', 'SIGKILL'])('%s leaves no decoder and no piped video', async (signal, { world }) => {
  world.model();
  const bytes = readFileSync(await clip(world));
  const [pid, tempFiles] = [hangingFfmpeg(world), ownTemp(world)];
  const child = world.spawn(['look', 'What?', '-']);
  child.stdin.end(bytes);
  await expect.poll(pid, SOON).toBeGreaterThan(0);
  expect(tempFiles()).toHaveLength(1);
  child.kill(signal);
  await once(child, 'exit');
  await expect.poll(() => [isAlive(pid()), tempFiles()], SOON).toEqual([false, []]);
});

test('an agent keeps no copy of an attached video in the temp folder', async ({ world }) => {
  world.model();
  world.agent();
  const tempFiles = ownTemp(world);
  const { images } = await world.send(['What?', '--image', await clip(world)]);
  expect([images[0].status, tempFiles()]).toEqual(['delivered', []]);
});

test('a decoder that makes no progress is ended', async ({ world }) => {
  const content = readFileSync(await clip(world));
  const pid = hangingFfmpeg(world);
  withFakeIntervals();
  vi.stubEnv('PATH', world.env.PATH);
  const first = new Ffmpeg({ content, demuxer: 'mov' }, { output: [] }).output().next();
  await expect.poll(pid, SOON).toBeGreaterThan(0);
  vi.advanceTimersByTime(30_000);
  await expect(first).rejects.toThrow('made no progress');
  await expect.poll(() => isAlive(pid()), SOON).toBe(false);
});

test('a decoder that waits for a slow reader is not, and its heartbeat is no damage', async ({ world }) => {
  const content = readFileSync(await clip(world));
  withFakeIntervals();
  const output = ['-vf', HEARTBEAT, '-pix_fmt', 'rgb24', '-f', 'rawvideo'];
  const decoder = new Ffmpeg({ content, demuxer: 'mov' }, { output });
  let frames = 0;
  for await (const _ of decoder.records(3 * 160 * 90)) {
    vi.advanceTimersByTime(60_000);
    frames++;
  }
  expect([frames, decoder.log]).toEqual([20, '']);
});
