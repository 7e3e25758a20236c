// Times mur beside bare sharp, and weighs its memory. Usage: node bench/speed.mjs [PHOTO.jpg]
// Without a photo it draws one of 12 megapixels. The model is a server on loopback that answers at once. Needs GNU time.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';

sharp.cache(false);
const scratch = mkdtempSync(join(tmpdir(), 'mur-'));
const env = { ...process.env, MUR_HOME: join(scratch, 'home') };
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Gives the seconds and the peak megabytes of a command. */
async function mur(...args) {
  const command = ['-f', '%e %M', process.execPath, join(import.meta.dirname, '../dist/mur.js'), ...args];
  const { stderr } = await promisify(execFile)('time', command, { env, maxBuffer: 2 ** 26 }).catch((error) => {
    if (error.code === 3) return error;
    throw error;
  });
  const [seconds, kilobytes] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { seconds, megabytes: Math.round(kilobytes / 1000) };
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const grain = createHash('shake128', { outputLength: 1008 * 756 * 3 }).digest();
const photo = process.argv[2]
  ? readFileSync(process.argv[2])
  : await sharp(grain, { raw: { width: 1008, height: 756, channels: 3 } })
      .resize(4032)
      .blur(3)
      .jpeg({ quality: 90 })
      .toBuffer();

/** A folder of copies that differ after their end, so that no cache knows them. */
function copies(name, amount) {
  mkdirSync(join(scratch, name));
  const paths = Array.from({ length: amount }, (_, n) => join(scratch, name, `${n}.jpg`));
  for (const path of paths) writeFileSync(path, Buffer.concat([photo, Buffer.from(path)]));
  return paths;
}

async function bareSharp(path) {
  const fitted = sharp(readFileSync(path)).autoOrient().resize(2000, 2000, { fit: 'inside' });
  return (await fitted.jpeg({ quality: 85 }).toBuffer()).toString('base64');
}

const times = { called: 0, received: 0 };
let toRead;
const server = createServer(async (request, response) => {
  await once(request.resume(), 'end');
  const call = toRead && {
    index: 0,
    id: 'c',
    function: { name: 'read_file', arguments: JSON.stringify({ path: toRead }) },
  };
  times[call ? 'called' : 'received'] = performance.now();
  toRead = undefined;
  const chunk = { choices: [{ delta: call ? { tool_calls: [call] } : { content: 'Seen.' }, finish_reason: 'stop' }] };
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(chunk)}\n\n`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address().port}/v1`;
await mur('model', 'add', 'quick', '--provider', 'local', '--model', 'm', '--base-url', url, '--default');

const hops = [];
const hopPaths = copies('hop', 15);
await mur('agent', 'create', 'eye');
await mur('agent', 'perm', 'allow-read', 'eye', join(scratch, 'hop'));
for (const path of hopPaths) {
  toRead = path;
  await mur('agent', 'send', 'eye', 'Go.', '--require-images');
  hops.push([times.received - times.called, await timed(() => bareSharp(path))]);
}
await mur('agent', 'stop', 'eye');
const [hop, bare] = [0, 1].map((i) => median(hops.map((pair) => pair[i])));
console.log(
  `read_file to request: ${hop.toFixed(0)} ms; bare sharp: ${bare.toFixed(0)} ms; ${(hop / bare).toFixed(2)}×`,
);

for (const amount of [30, 300]) {
  const queue = copies(`batch-${amount}`, amount);
  const { seconds, megabytes } = await mur('look', 'What?', join(scratch, `batch-${amount}`), '--each');
  const drain = async () => {
    while (queue.length) await bareSharp(queue.pop());
  };
  const base = (await timed(() => Promise.all(Array.from({ length: availableParallelism() }, drain)))) / 1000;
  console.log(
    `--each over ${amount}: ${seconds} s, ${megabytes} MB; bare sharp on all cores: ${base.toFixed(2)} s; ${(seconds / base).toFixed(2)}×`,
  );
}

const bomb = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'grey' } })
  .png()
  .toBuffer();
writeFileSync(join(scratch, 'bomb.png'), bomb.fill(Buffer.from([0, 0, 0x9c, 0x40]), 16, 24));
const refusal = await mur('look', 'What?', join(scratch, 'bomb.png'));
console.log(`refusing 40,000×40,000 pixels: ${refusal.seconds} s, ${refusal.megabytes} MB`);

server.close();
rmSync(scratch, { recursive: true });
