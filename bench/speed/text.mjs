// The text of documents, the search through it, and evidence.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { drawReceipt } from '../receipts.mjs';
import { typeset } from '../typeset.mjs';
import { medians, timed } from './rig.mjs';

const run = (command, args, env) => promisify(execFile)(command, args, { env, maxBuffer: 2 ** 26 });
export const WALK = `const fs = require('fs'), folder = process.argv[1];
  for (const name of fs.readdirSync(folder, { recursive: true })) fs.statSync(folder + '/' + name);`;

/** Lines of twelve made-up words. */
export function prose(seed, lines) {
  const bytes = createHash('shake128', { outputLength: lines * 72 })
    .update(String(seed))
    .digest();
  const letters = [...bytes].map((byte, i) => (i % 72 === 71 ? '\n' : i % 6 === 5 ? ' ' : 'etaoinshrdlu'[byte % 12]));
  return letters.join('');
}

const report = (count) => typeset(Array.from({ length: count }, (_, page) => prose(page, 45)));

/** Needs `pdftotext`. */
export async function* text(rig) {
  const [short, long] = [300, 3000].map((count) => rig.file(`${count}.pdf`, report(count)));
  const [ours, base] = await medians(
    async () => [await timed(() => rig.mur('text', short)), await timed(() => run('pdftotext', [short, '-']))],
    5,
  );
  yield { what: '300 pages', ours, base, beside: 'pdftotext', unit: 'ms' };
  const [few, many] = [await rig.weigh('text', short), await rig.weigh('text', long)];
  yield { what: '3,000 pages', ours: many.seconds, base: few.seconds, beside: '300', unit: 's' };
  yield { what: 'their peak memory', ours: many.megabytes, base: few.megabytes, beside: '300', unit: 'MB' };
  const { seconds } = await rig.weigh('text', rig.file('over.pdf', typeset(Array(10_001).fill('A page.'))));
  yield { what: 'refusing 10,001 pages', ours: seconds, unit: 's' };
}

export async function* find(rig) {
  // Settings such as extra certificates would slow the baseline too, and flatter the ratio.
  rig.env = { PATH: rig.env.PATH, MUR_HOME: rig.env.MUR_HOME };
  for (let n = 0; n < 2000; n++) rig.file(`files/${n % 20}/${n}.pdf`, typeset([`${prose(n, 20)}Error E${n}`]));
  const folder = dirname(rig.file('files/.keep', ''));
  const search = () => timed(() => rig.mur('find', 'E1021', folder));
  yield { what: 'the first search of 2,000 PDFs', ours: (await search()) / 1000, unit: 's' };
  const [ours, base] = await medians(async () => [
    await search(),
    await timed(() => run(process.execPath, ['-e', WALK, folder], rig.env)),
  ]);
  yield { what: 'the second', ours, base, beside: 'Node with a walk and a stat of each', unit: 'ms' };
}

/** Through the library, so that the start of a process does not drown it. */
export async function* evidence(rig) {
  process.env.MUR_HOME = rig.env.MUR_HOME;
  const { look, readText } = await import('../../dist/index.js');
  const properties = { vendor: { type: 'string' }, date: { type: 'string' }, total: { type: 'number' } };
  const schema = { type: 'object', properties };
  const [ours, base] = await medians(async (seed) => {
    const { png, truth } = await drawReceipt(seed);
    rig.answer = () => JSON.stringify(truth);
    const reading = await timed(() => readText(png));
    const plain = await timed(() => look('Read this.', png, { schema }));
    const checked = await timed(async () => {
      const result = await look('Read this.', png, { schema, evidence: true });
      if (result.evidence?.['/total'].status !== 'found') throw new Error(JSON.stringify(result));
    });
    return [checked - plain, reading];
  });
  await rig.mur('model', 'unload');
  yield { what: 'what it adds for a receipt that is read', ours, base, beside: 'reading it', unit: 'ms' };
}
