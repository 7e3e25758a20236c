// A real RTSP server from conda-forge, for the tests and the benchmarks. It listens on loopback alone.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PREFIX = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'mur-mediamtx');
const PROGRAM = join(PREFIX, 'bin/mediamtx');
const UNUSED = ['api', 'metrics', 'pprof', 'playback', 'rtmp', 'hls', 'webrtc', 'srt'];

export const hasMediamtx = () => existsSync(PROGRAM);

/** Without micromamba the test that needs it is skipped. */
export function installMediamtx() {
  if (hasMediamtx()) return;
  const create = ['create', '--yes', '--quiet', '--prefix', PREFIX, '--channel', 'conda-forge', 'mediamtx=1.17'];
  spawnSync('micromamba', create, { stdio: 'inherit' });
  if (!hasMediamtx()) console.error('RTSP is not tested, since micromamba did not install mediamtx.');
}

/** Serves a clip over and over, at its own pace. Gives its URL, and the function that ends it. */
export async function streamClip(clip, folder) {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), 'close');
  const settings = { rtspAddress: address, rtspTransports: ['tcp'], paths: { live: {} } };
  const path = join(folder, 'mediamtx.yml');
  writeFileSync(path, JSON.stringify({ ...Object.fromEntries(UNUSED.map((name) => [name, false])), ...settings }));
  const server = spawn(PROGRAM, [path], { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  const logged = (words) =>
    new Promise((resolve, reject) => {
      server.stdout.on('data', (line) => line.includes(words) && resolve());
      server.once('exit', () => reject(new Error('mediamtx has ended.')));
    });
  await logged('listener opened');
  const url = `rtsp://${address}/live`;
  const copy = ['-re', '-stream_loop', '-1', '-i', clip, '-c', 'copy', '-f', 'rtsp', '-rtsp_transport', 'tcp', url];
  const feed = spawn('ffmpeg', ['-nostdin', '-v', 'fatal', ...copy], { stdio: 'ignore' });
  await logged('is publishing');
  return { url, close: () => [feed, server].map((child) => child.kill('SIGKILL')) };
}
