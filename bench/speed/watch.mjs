// A still stream's CPU time, the way from a visit to its notification, and a long timeline.
import { execFileSync, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { installMediamtx, streamClip } from '../../scripts/mediamtx.mjs';
import { drawPhoto, fresh, median, medians, timed } from './rig.mjs';

const STREAM_SECONDS = 40;
const EVENTS = Number(process.env.EVENTS ?? 10_000);

const addWatch = (rig, source, ...flags) =>
  rig.mur('agent', 'watch', 'add', 'eye', 'w', source, '--ask', 'Who?', ...flags);

async function serving(handler) {
  const server = createServer(handler).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Of a process and its children, by Linux's account. */
function cpuSeconds(pid) {
  const ticks = readdirSync('/proc')
    .filter(Number)
    .map((id) => {
      try {
        const fields = readFileSync(`/proc/${id}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number);
        return [Number(id), fields[1]].includes(pid) ? fields[11] + fields[12] : 0;
      } catch {
        return 0;
      }
    });
  return ticks.reduce((sum, each) => sum + each) / 100;
}

export async function* stream(rig) {
  installMediamtx();
  const [photo, clip] = [rig.file('still.jpg', await drawPhoto(1920)), rig.file('still.mp4', '')];
  // With a sensor's noise, at the frame rate and bit rate of a door camera.
  const encoding =
    '-t 4 -vf crop=1920:1080,format=yuv420p,noise=alls=6:allf=t -c:v libx264 -preset veryfast -bf 0 -g 50 -b:v 4M';
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-loop', '1', '-i', photo, ...encoding.split(' '), clip]);
  const { url, close } = await streamClip(clip, rig.scratch);
  const bare = spawn('ffmpeg', ['-nostdin', '-v', 'fatal', '-rtsp_transport', 'tcp', '-i', url, '-f', 'null', '-']);
  try {
    let calls = 0;
    rig.answer = () => `Call ${++calls}.`;
    await addWatch(rig, url);
    await rig.mur('agent', 'start', 'eye');
    await sleep(15_000);
    const pids = [(await rig.agent()).pid, bare.pid];
    const before = pids.map(cpuSeconds);
    await sleep(STREAM_SECONDS * 1000);
    const [ours, base] = pids.map((pid, i) => cpuSeconds(pid) - before[i]);
    const timeline = await rig.mur('agent', 'events', 'eye', '--json');
    if (timeline) throw new Error(`The still stream gave: ${timeline}`);
    yield { what: `CPU time for ${STREAM_SECONDS} s of still 1080p`, ours, base, beside: 'a bare decode', unit: 's' };
    yield { what: 'model calls', ours: calls };
  } finally {
    bare.kill('SIGKILL');
    close();
  }
}

/** At the usual `--every`, with visits that end at different points between two fetches. */
export async function* visit(rig) {
  const empty = await drawPhoto(1280);
  const figure = { create: { width: 150, height: 450, channels: 3, background: 'red' } };
  const visited = await sharp(empty)
    .composite([{ input: figure }])
    .jpeg()
    .toBuffer();
  let scene = empty;
  const hook = new EventEmitter();
  const camera = await serving((_, response) => response.end(scene));
  await addWatch(rig, camera, '--notify', await serving((_, response) => hook.emit('told', response.end())));
  await rig.mur('agent', 'start', 'eye');
  const delays = [];
  for (let n = 0; n < 5; n++) {
    await sleep(2000);
    scene = visited;
    await sleep(4000 + 400 * n);
    scene = empty;
    const ended = performance.now();
    await once(hook, 'told');
    delays.push((performance.now() - ended) / 1000);
  }
  yield {
    what: 'from its end to the notification, with a model that answers at once',
    ours: median(delays),
    unit: 's',
  };
  yield { what: 'the slowest of five', ours: Math.max(...delays), unit: 's' };
}

export async function* events(rig) {
  const [photo, inbox] = [await drawPhoto(64), dirname(rig.file('inbox/.keep', ''))];
  let [put, calls] = [0, 0];
  rig.answer = () => `A courier with parcel ${++calls}x stands at the door.`;
  await addWatch(rig, inbox);
  await rig.mur('agent', 'start', 'eye');
  const memoryAfter = async (count) => {
    for (; put < count; put++) rig.file(`inbox/${put}.jpg`, fresh(photo, put));
    while (calls < count) await sleep(200);
    return (await rig.agent()).now;
  };
  const [base, ours] = [await memoryAfter(EVENTS / 5), await memoryAfter(EVENTS)];
  yield { what: `memory after ${EVENTS}`, ours, base, beside: `after ${EVENTS / 5}`, unit: 'MB' };
  const search = async () =>
    JSON.parse(await rig.mur('agent', 'events', 'eye', '--search', `courier ${EVENTS - 1}x`, '--json'));
  const [searching, sending] = await medians(async () => [
    await timed(search),
    await timed(() => rig.mur('agent', 'send', 'eye', 'Hi.')),
  ]);
  yield { what: 'searching them', ours: searching, base: sending, beside: 'agent send', unit: 'ms' };
}

/** Throws unless each file has one event and one row. */
export async function* kills(rig) {
  const [KILLS, FILES_A_KILL] = [Number(process.env.KILLS ?? 100), 10];
  const [photo, inbox, out] = [await drawPhoto(64), dirname(rig.file('inbox/.keep', '')), `${rig.scratch}/rows.csv`];
  const asked = new EventEmitter();
  let [files, calls] = [0, 0];
  rig.answer = () => {
    asked.emit('call', ++calls);
    return sleep(20, 'Seen.');
  };
  await addWatch(rig, inbox, '--out', out);
  for (let round = 0; round < KILLS; round++) {
    await rig.mur('agent', 'start', 'eye');
    const { pid } = await rig.agent();
    for (let n = 0; n < FILES_A_KILL; n++) rig.file(`inbox/${files}.jpg`, fresh(photo, files++));
    // Most kills fall while files are being asked about and rows written.
    if (round % 5) await once(asked, 'call');
    await sleep(Math.random() * 600);
    process.kill(pid, 'SIGKILL');
    while (JSON.parse(await rig.mur('agent', 'list', '--json'))[0].pid) await sleep(20);
  }
  await rig.mur('agent', 'start', 'eye');
  const rows = () => readFileSync(out, 'utf8').match(/\d+\.jpg,Seen\./g) ?? [];
  for (let waited = 0; rows().length < files && waited < 120; waited++) await sleep(1000);
  await rig.mur('agent', 'stop', 'eye');
  const lines = (await rig.mur('agent', 'events', 'eye', '--json')).trim().split('\n');
  const found = lines.map((line) => JSON.parse(line)).filter(({ kind }) => kind === 'event');
  const answered = new Set(found.filter(({ text }) => text).map(({ file }) => file));
  const counts = [
    found.length,
    answered.size,
    readFileSync(out, 'utf8').trim().split('\n').length - 1,
    new Set(rows()).size,
  ];
  if (counts.some((count) => count !== files))
    throw new Error(`${files} files gave these events, answers, rows and files in rows: ${counts}`);
  yield {
    what: `files with one event and one row after ${KILLS} kills`,
    ours: answered.size,
    base: files,
    beside: 'files',
  };
  yield { what: 'model calls', ours: calls, base: files, beside: 'files' };
}
