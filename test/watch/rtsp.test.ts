import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { hasMediamtx, streamClip } from '../../scripts/mediamtx.mjs';
import { argumentsFor } from '../../src/watch/triggers/rtsp.ts';
import { addWatch, PATIENT, person, timeline, yard } from '../support/watch.ts';
import { test } from '../support/world.ts';

test.skipIf(!hasMediamtx())(
  'an RTSP stream gives events, and gaps while starved or gone, and hides its login',
  async ({ world }) => {
    world.model();
    world.agent();
    const empty = await yard();
    const input = Buffer.concat([...Array(25).fill(empty), ...Array(6).fill(await yard(person(300)))]);
    const clip = join(world.home, 'clip.mp4');
    const encoding = ['-c:v', 'libx264', '-preset', 'ultrafast', '-g', '5', '-pix_fmt', 'yuv420p'];
    execFileSync('ffmpeg', ['-v', 'error', '-f', 'mjpeg', '-framerate', '5', '-i', '-', ...encoding, clip], { input });
    const stream = await streamClip(clip, world.home);
    onTestFinished(stream.close);
    await addWatch(world, 'drive', stream.url.replace('//', "//viewer:it's-secret@"));
    await world.mur(['agent', 'start', 'eye']);
    await expect.poll(() => world.server.last?.pictures.length, PATIENT).toBe(1);
    const [{ pid }] = await world.agents();
    const children = execFileSync('ps', ['-A', '-ww', '-o', 'ppid=,args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => Number.parseInt(line, 10) === pid)
      .join('\n');
    expect(children).toContain('ffmpeg');
    if (!/^ffmpeg version n?4\./.test(execFileSync('ffmpeg', ['-version']))) expect(children).not.toContain('secret');

    const lastGap = async () => (await timeline(world, 'gap')).at(-1) ?? { until: 'none' };
    const decoder = Number(execFileSync('pgrep', ['-P', String(pid), '-x', 'ffmpeg']));
    process.kill(decoder, 'SIGSTOP');
    await expect.poll(lastGap, PATIENT).not.toHaveProperty('until');
    process.kill(decoder, 'SIGCONT');
    await expect
      .poll(lastGap, PATIENT)
      .toMatchObject({ reason: expect.stringContaining('too slowly'), until: expect.any(String) });
    stream.close();
    await expect.poll(async () => (await lastGap()).reason, PATIENT).toMatch(/^The camera(?!'s frames)/);
  },
);

test.skipIf(!hasMediamtx())('of a still scene, ffmpeg encodes one frame in five seconds', () => {
  const jpegs = execFileSync('ffmpeg', argumentsFor({ args: ['-f', 'lavfi', '-i', 'color=s=64x64:d=20'] }, 500), {
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
  });
  expect(jpegs.toString('latin1').split('\xff\xd9').slice(1)).toHaveLength(4);
});
