// Fits the weights of the built-in model's confidence, and shows what each threshold would let through.
// Usage: npm run fit-confidence -- FOLDER, where FOLDER has COCO's pictures, named as in 000000000009.jpg.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILTIN_MODEL } from '../../src/engine/builtin.ts';
import { convertedFolder } from '../../src/engine/layout.ts';
import { assess, logOdds } from '../../src/engine/models/smolvlm/assess.ts';
import { Interview } from '../../src/engine/models/smolvlm/interview.ts';
import { Model } from '../../src/engine/models/smolvlm/model.ts';
import { cutIntoTiles } from '../../src/engine/models/smolvlm/tiles.ts';

interface Sample {
  features: number[];
  isAnswerable: boolean;
  isRight: boolean;
}

const THRESHOLDS = [0, 0.5, 0.6, 0.7, 0.8];
const [STEPS, RATE, DECAY] = [3000, 0.3, 0.5];

async function* sample(folder: string): AsyncGenerator<Sample> {
  const model = await Model.load(convertedFolder(BUILTIN_MODEL));
  const lines = readFileSync('bench/declining/questions.txt', 'utf8').match(/^\d.*/gm) ?? [];
  const ids = [...new Set(lines.map((line) => line.split('|')[0]))];
  for (const [id = '', question = '', accept = '', reject = ''] of lines.map((line) => line.split('|'))) {
    // Two pictures in three are one tile, as small ones are.
    const edge = ids.indexOf(id) % 3 === 2 ? 1024 : 512;
    const original = model.runtime.sharp(join(folder, `${id.padStart(12, '0')}.jpg`));
    const png = await original.resize(edge, edge, { fit: 'inside', withoutEnlargement: true }).png().toBuffer();
    const turns = [{ role: 'user' as const, parts: [await cutIntoTiles(png, 'natural')] }];
    const interview = new Interview(model, turns, { maxTokens: 32, signal: new AbortController().signal });
    const { text, signals } = await assess(interview, question);
    const saysOneOf = (list: string): boolean =>
      list.split(',').some((words) => words && wordsOf(text).includes(wordsOf(words)));
    const features = [1, logOdds(signals.wording), logOdds(signals.shown)];
    yield { features, isAnswerable: accept !== '', isRight: saysOneOf(accept) && !saysOneOf(reject) };
  }
}

function wordsOf(text: string): string {
  return ` ${text
    .toLowerCase()
    .match(/\d+(?:[.,:]\d+)*|\p{L}+/gu)
    ?.join(' ')} `;
}

function predict(weights: number[], { features }: Sample): number {
  return 1 / (1 + Math.exp(-weights.reduce((sum, weight, i) => sum + weight * (features[i] ?? 0), 0)));
}

/** Logistic regression, by gradient descent with a little weight decay. */
function fit(samples: Sample[]): number[] {
  let weights = [0, 0, 0];
  for (let step = 0; step < STEPS; step++) {
    const errors = samples.map((it) => predict(weights, it) - Number(it.isRight));
    weights = weights.map((weight, i) => {
      const slope = samples.reduce((sum, it, n) => sum + (errors[n] ?? 0) * (it.features[i] ?? 0), DECAY * weight);
      return weight - (RATE * slope) / samples.length;
    });
  }
  return weights;
}

const samples: Sample[] = [];
for await (const it of sample(process.argv[2] ?? '.')) samples.push(it);
const weights = fit(samples);
console.log(`bias, wording, shown: ${weights.map((weight) => weight.toFixed(2)).join(', ')}`);
console.table(
  THRESHOLDS.map((threshold) => {
    const given = samples.filter((it) => predict(weights, it) >= threshold);
    const right = given.filter((it) => it.isRight).length;
    const unanswerable = given.filter((it) => !it.isAnswerable).length;
    return { threshold, right, wrong: given.length - right - unanswerable, unanswerable };
  }),
);
