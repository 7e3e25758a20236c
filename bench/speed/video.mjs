// Choosing the frames of a recording, and comparing two screenshots.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { drawScreen, orders } from '../screen.mjs';
import { medians, timed } from './rig.mjs';

const run = promisify(execFile);
const ffmpeg = (...args) => run('ffmpeg', ['-nostdin', '-v', 'error', '-y', ...args.flat()]);
const FULL_HD = { width: 1920, height: 1080, rows: orders(22) };
const PIXELMATCH = join(import.meta.dirname, '../../node_modules/pixelmatch/bin/pixelmatch');

const TOAST = 'Error 4021: the order was not saved';
const withRows = (count, more) => ({ rows: orders(count), ...more });
/** Each screen with its seconds. The toast shows for the last third of the fortieth. */
const RECORDINGS = {
  'a toast alone': [
    [{}, 39.67],
    [{ toast: TOAST }, 0.33],
    [{}, 20],
  ],
  'a toast, and a new row every five seconds': [
    ...[10, 11, 12, 13, 14, 15, 16].map((count) => [withRows(count), 5]),
    [withRows(17), 4.67],
    [withRows(17, { toast: TOAST }), 0.33],
    ...[18, 19, 20, 21].map((count) => [withRows(count), 5]),
  ],
};

/** A minute at 30 frames a second. */
async function record(rig, screens, path) {
  let list = '';
  for (const [n, [options, seconds]] of [...screens, [{}, 1]].entries()) {
    const bytes = await drawScreen({ ...FULL_HD, ...options })
      .png()
      .toBuffer();
    list += `file ${rig.file(`screens/${n}.png`, bytes)}\nduration ${seconds}\n`;
  }
  const encoding = ['-vf', 'format=yuv420p,fps=30', '-t', '60', '-c:v', 'libx264', '-preset', 'veryfast'];
  await ffmpeg('-f', 'concat', '-safe', '0', '-i', rig.file('screens/list.txt', list), encoding, path);
}

export async function* video(rig) {
  const minute = rig.file('minute.mp4', '');
  const choose = async () => {
    const [{ sent }] = JSON.parse(await rig.mur('look', 'What?', minute, '--json')).images;
    if (!sent.some(({ at }) => at > 39.6 && at < 40)) throw new Error(`No toast among ${JSON.stringify(sent)}`);
  };
  const decode = () => ffmpeg('-i', minute, '-f', 'null', '-');
  for (const [name, screens] of Object.entries(RECORDINGS)) {
    await record(rig, screens, minute);
    const [ours, base] = await medians(async () => [await timed(choose), await timed(decode)], 3);
    yield { what: `a minute of 1080p with ${name}`, ours, base, beside: 'a bare decode', unit: 'ms' };
  }

  const ten = rig.file('ten.mp4', '');
  await ffmpeg('-stream_loop', '9', '-i', minute, '-c', 'copy', ten);
  const [short, long] = [await rig.weigh('look', 'What?', minute), await rig.weigh('look', 'What?', ten)];
  yield { what: 'ten minutes', ours: long.seconds, base: short.seconds, beside: 'one', unit: 's' };
  yield { what: 'their peak memory', ours: long.megabytes, base: short.megabytes, beside: 'one', unit: 'MB' };
}

export async function* diff(rig) {
  // Settings such as extra certificates would slow the baseline too, and flatter the ratio.
  rig.env = { PATH: rig.env.PATH, MUR_HOME: rig.env.MUR_HOME };
  const changed = { ...FULL_HD, nudge: 3, rows: FULL_HD.rows.with(20, FULL_HD.rows[20].with(0, '#4248')) };
  const a = rig.file('a.png', await drawScreen(FULL_HD).png().toBuffer());
  const b = rig.file('b.png', await drawScreen(changed).png().toBuffer());
  const findsThem = (work, exitCode) =>
    timed(async () => {
      const outcome = await work().catch((error) => error);
      if (outcome.code !== exitCode) throw new Error(`No difference was reported: ${outcome}`);
    });
  const [ours, base] = await medians(async () => [
    await findsThem(() => rig.mur('diff', a, b, '--no-text'), 1),
    await findsThem(() => run(process.execPath, [PIXELMATCH, a, b], { env: rig.env }), 66),
  ]);
  yield { what: 'two 1920×1080 screenshots', ours, base, beside: 'pixelmatch with pngjs', unit: 'ms' };

  const dense = async (name, screen) =>
    rig.file(
      name,
      await drawScreen({ ...screen, scale: 3.1 })
        .png()
        .toBuffer(),
    );
  const small = await rig.weigh('diff', a, b, '--no-text');
  const large = await rig.weigh('diff', await dense('c.png', FULL_HD), await dense('d.png', changed), '--no-text');
  yield { what: 'the peak memory at 20 MP', ours: large.megabytes, base: small.megabytes, beside: '2 MP', unit: 'MB' };
}
