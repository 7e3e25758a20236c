// A question about a folder, and the search for scenes. Both need the meaning model: mur model pull meaning
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { byCpuTime } from './cpu-time.mjs';
import { medians, timed } from './rig.mjs';
import { prose, WALK } from './text.mjs';

const QUESTION = 'When does the warranty of the boiler end?';

function folderOf(rig, count) {
  for (let n = 1; n < count; n++) rig.file(`${count}/${n % 50}/${n}.txt`, `Note ${n} of ${count}: ${prose(n, 1)}`);
  return dirname(rig.file(`${count}/boiler.txt`, `The guarantee for heater ${count} runs out in March.`));
}

export async function* folder(rig) {
  // Settings such as extra certificates would slow the baseline too, and flatter the ratio.
  const { PATH, HOME, MUR_HOME, MUR_CACHE, MUR_BENCH } = rig.env;
  rig.env = { PATH, HOME, MUR_HOME, MUR_CACHE, MUR_BENCH };
  const ask = async (path) => {
    const { searched, notices } = JSON.parse(await rig.mur('look', QUESTION, path, '--json'));
    if (notices || basename(searched.used[0].file) !== 'boiler.txt') throw new Error(notices ?? 'The file was missed.');
  };
  const index = async (path) => {
    let megabytes;
    // A question would index no folder that fits the model's context whole.
    const ms = await timed(async () => ({ megabytes } = await rig.weigh('find', '--meaning', QUESTION, path)));
    return { seconds: ms / 1000, megabytes };
  };
  const [one, small, large] = [1, 1000, 10_000].map((count) => folderOf(rig, count));
  await rig.mur('find', '--meaning', QUESTION, one);
  const [few, many] = [await index(small), await index(large)];
  yield {
    what: 'the first search of 10,000 files',
    ours: many.seconds,
    base: few.seconds,
    beside: '1,000',
    unit: 's',
  };
  yield { what: 'its peak memory', ours: many.megabytes, base: few.megabytes, beside: '1,000', unit: 'MB' };

  const node = (...args) => timed(() => promisify(execFile)(process.execPath, args, { env: rig.env }));
  let reachedAt;
  rig.answer = () => {
    reachedAt = performance.now();
    return 'Seen.';
  };
  const [answered, reached, walk, start, embedding] = await medians(async () => {
    const askedAt = performance.now();
    return [
      await timed(() => ask(large)),
      reachedAt - askedAt,
      await node('-e', WALK, large),
      await node('-e', ''),
      (await timed(() => rig.mur('find', '--meaning', QUESTION, one))) -
        (await timed(() => rig.mur('find', 'heater', one))),
    ];
  }, 5);
  const bound = {
    base: 3 * (walk - start) + start + embedding,
    beside: "three walks with a stat of each, Node's start and one embedding",
    unit: 'ms',
  };
  if (!byCpuTime) yield { what: 'a question afterwards, until the model has it', ours: reached, ...bound };
  yield { what: 'a question afterwards, to its answer', ours: answered, ...bound };
}

/** SCENES names a folder of pictures with a `questions.json`: `[{file, accept: [WORD]}]`. Each first word is searched for. */
export async function* scenes(rig) {
  const folder = process.env.SCENES;
  if (!folder) throw new Error('Set SCENES to a folder of labelled pictures.');
  const labels = JSON.parse(readFileSync(join(folder, 'questions.json'), 'utf8'));
  const pictures = labels.map(({ file }) => join(folder, file));
  const worded = labels.filter(({ accept }) => accept.every((word) => !/\d/.test(word)));
  for (const flag of ['--meaning', '--scenes']) {
    let right = 0;
    for (const { file, accept } of worded) {
      const best = await rig.mur('find', flag, accept[0], ...pictures, '--limit', '1').catch(({ stdout }) => stdout);
      if (best.startsWith(join(folder, file))) right++;
    }
    yield {
      what: `${flag} puts the right picture of ${pictures.length} first`,
      ours: right,
      unit: `of ${worded.length}`,
    };
  }
}
