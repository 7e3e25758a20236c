// How long a picture takes to reach the model. Each measure yields {what, ours, unit, base?, beside?}.
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { bareSharp, drawPhoto, fresh, medians, noise, timed } from './rig.mjs';

export async function* hop(rig) {
  const photo = await drawPhoto();
  const [ours, base] = await medians(async (n) => {
    const path = rig.file(`pics/${n}.jpg`, fresh(photo, n));
    return [...(await rig.turn([['read_file', { path }]])), await timed(() => bareSharp(path))];
  });
  yield { what: '12 MP photo, from read_file to the request', ours, base, beside: 'bare sharp', unit: 'ms' };
}

export async function* mcp(rig) {
  const server = join(import.meta.dirname, '../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
  const picture = await noise(2500, 2000).png().toBuffer();
  const folder = dirname(rig.file('pics/.keep', ''));
  await rig.mur('agent', 'mcp', 'add', 'eye', 'files', '--command', process.execPath, '--arg', server, '--arg', folder);
  const [ours, base] = await medians(async (n) => {
    const path = rig.file(`pics/${n}.png`, fresh(picture, n));
    return [...(await rig.turn([['mcp__files__read_media_file', { path }]])), await timed(() => bareSharp(path))];
  }, 5);
  yield {
    what: '15 MB PNG, sent twice by server-filesystem, from the call to the request',
    ours,
    base,
    beside: 'bare sharp',
    unit: 'ms',
  };
}

export async function* batch(rig) {
  const photo = await drawPhoto();
  for (const amount of [30, 300]) {
    const queue = Array.from({ length: amount }, (_, n) => rig.file(`${amount}/${n}.jpg`, fresh(photo, n)));
    const { seconds, megabytes } = await rig.weigh('look', 'What?', dirname(queue[0]), '--each');
    const drain = async () => {
      while (queue.length) await bareSharp(queue.pop());
    };
    const base = (await timed(() => Promise.all(Array.from({ length: availableParallelism() }, drain)))) / 1000;
    yield {
      what: `look --each over ${amount} photos`,
      ours: seconds,
      base,
      beside: 'bare sharp on all cores',
      unit: 's',
    };
    yield { what: 'its peak memory', ours: megabytes, unit: 'MB' };
  }
}

export async function* refusal(rig) {
  const bomb = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'grey' } })
    .png()
    .toBuffer();
  const { seconds, megabytes } = await rig.weigh(
    'look',
    'What?',
    rig.file('bomb.png', bomb.fill(Buffer.from([0, 0, 0x9c, 0x40]), 16, 24)),
  );
  yield { what: 'refusing 40,000×40,000 pixels', ours: seconds, unit: 's' };
  yield { what: 'its peak memory', ours: megabytes, unit: 'MB' };
}
