// Measures mur beside its baselines, in one run. Usage: npm run bench -- [NAME…]
import { builtin, declining, ollama, peak, pytorch } from './builtin.mjs';
import { contents, markitdown } from './contents.mjs';
import { folder, scenes } from './folder.mjs';
import { crowd, growth, soak } from './load.mjs';
import { masking, presidio } from './masking.mjs';
import { ocr, rapidocr } from './ocr.mjs';
import { peers } from './peers.mjs';
import * as pictures from './pictures.mjs';
import { Rig } from './rig.mjs';
import { row } from './row.mjs';
import { sheet } from './sheet.mjs';
import { start } from './start.mjs';
import { evidence, find, text } from './text.mjs';
import { diff, video } from './video.mjs';
import * as watch from './watch.mjs';

const usual = {
  start,
  ...pictures,
  text,
  find,
  folder,
  evidence,
  contents,
  video,
  diff,
  sheet,
  growth,
  crowd,
  soak,
  ...watch,
  builtin,
  declining,
  ocr,
  peak,
};
/** These install another program or need files of yours, so they run only when they are named. */
const measures = { ...usual, scenes, masking, presidio, rapidocr, markitdown, row, ollama, pytorch, peers };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(usual);
const shown = (value, unit) => `${Number(value.toPrecision(3))} ${unit}`.trim();

for (const name of names) {
  if (!measures[name]) throw new Error(`The measures are: ${Object.keys(measures).join(', ')}.`);
  const rig = await new Rig().open();
  try {
    for await (const { what, ours, base, beside, unit = '' } of measures[name](rig)) {
      const baseline = base === undefined ? '' : `; ${beside}: ${shown(base, unit)}; ${(ours / base).toFixed(2)}×`;
      console.log(`${name}: ${what}: ${shown(ours, unit)}${baseline}`);
    }
  } finally {
    await rig.close();
  }
}
