// One receipt to a row of fields: the whole command, with the built-in model warm.
import { join } from 'node:path';
import { drawReceipt } from '../receipts.mjs';
import { releasedMur } from './baselines/release.mjs';
import { receiptsFor } from './ocr.mjs';
import { timed } from './rig.mjs';

const RECEIPTS = 10;
const FIELDS = {
  'printed fields': 'company, date, total number',
  'with one that the print cannot settle': 'company, date, total number, kind of shop',
};

export async function* row(rig) {
  const [ours, released] = [(...args) => rig.mur(...args), releasedMur(join(rig.scratch, 'released'))];
  const receipts = await receiptsFor(rig);
  const warmUp = rig.file('warm-up.png', (await drawReceipt('warm-up')).png);
  const look = async (mur, path, fields) =>
    JSON.parse(await mur('look', 'Read this.', path, '--fields', fields, '--model', 'builtin', '--json'));
  try {
    for (const mur of [ours, released]) {
      await mur('model', 'pull', 'builtin');
      await look(mur, warmUp, FIELDS['printed fields']);
    }
    for (const [what, fields] of Object.entries(FIELDS)) {
      const seconds = { ours: 0, base: 0 };
      // Each is used once, so that the engine remembers none of it.
      const taken = receipts.splice(0, RECEIPTS);
      for (const { path } of taken) {
        const check = ({ evidence }) => evidence?.['/total'] ?? Promise.reject(new Error(`${path} was not checked.`));
        seconds.ours += (await timed(() => look(ours, path, fields).then(check))) / 1000 / taken.length;
        seconds.base += (await timed(() => look(released, path, fields))) / 1000 / taken.length;
      }
      yield { what: `a receipt, ${what}`, ...seconds, beside: 'the release', unit: 's' };
    }
  } finally {
    await released('model', 'unload');
  }
}
