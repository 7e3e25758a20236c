// The built-in model, warm, through a running agent.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { exposed } from './load.mjs';
import { medians, memoryOf, timed } from './rig.mjs';

export function drawNumber(edge, number) {
  const text = `<text x="50%" y="60%" font-family="DejaVu Sans" font-size="${edge / 4}" text-anchor="middle">${number}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${edge}" height="${(edge * 3) / 4}">${text}</svg>`;
  return sharp(Buffer.from(svg)).flatten({ background: 'white' }).png().toBuffer();
}

export async function* builtin(rig) {
  await rig.mur('model', 'pull', 'builtin');
  await rig.mur('agent', 'set-model', 'eye', 'builtin');
  const post = await exposed(rig);
  try {
    for (const edge of [512, 1024]) {
      const [first, second] = await medians(async (n) => {
        const [picture, context] = [await drawNumber(edge, 4821 + 613 * n), `${edge}-${n}`];
        return [
          await timed(() => post(picture, { text: 'What number is written in the picture?', context })),
          await timed(() => post(JSON.stringify({ text: 'Is the number black?', context }))),
        ];
      }, 5);
      yield { what: `a new picture of ${edge} px`, ours: first, unit: 'ms' };
      yield { what: 'a follow-up', ours: second, base: first, beside: 'the first question', unit: 'ms' };
    }
    const pid = readFileSync(join(rig.env.MUR_HOME, 'engine.pid'), 'utf8');
    yield { what: "the engine's peak", ours: memoryOf(pid).peak, unit: 'MB' };
  } finally {
    await rig.mur('model', 'unload');
  }
}
