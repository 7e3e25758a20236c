// The reader, warm. RECEIPTS may name a folder of scans, each with its transcript beside it as NAME.txt.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { drawReceipt } from '../receipts.mjs';
import { startScript } from './baselines/setup.mjs';
import { drawPhoto, timed } from './rig.mjs';

const DRAWN_RECEIPTS = 30;
let photos = 0;

async function read(path) {
  const { pages, error } = await (await import('../../dist/index.js')).readText(path);
  if (error || pages[0].by !== 'ppocr') throw new Error(error?.message ?? 'PP-OCR is missing: mur model pull reader');
  return pages[0].lines.map(({ text }) => text).join('\n');
}

/** A 12 MP photo with a receipt in it. */
export async function readLargePhoto(rig) {
  process.env.MUR_HOME = rig.env.MUR_HOME;
  const { png } = await drawReceipt(++photos);
  const photo = await sharp(await drawPhoto())
    .composite([{ input: png }])
    .jpeg()
    .toBuffer();
  if (!/total/i.test(await read(rig.file('photo.jpg', photo)))) throw new Error('The receipt was not read.');
}

export async function* ocr(rig) {
  for (let n = 0; n < 3; n++) await readLargePhoto(rig);
  yield { what: "the engine's peak after three 12 MP photos", ours: rig.enginePeak(), unit: 'MB' };
}

/** Each side takes one file at a time, from its path to its text. */
export async function* rapidocr(rig) {
  process.env.MUR_HOME = rig.env.MUR_HOME;
  const receipts = await receiptsFor(rig);
  const peer = startScript('rapidocr', 'read_rapidocr.py');
  try {
    const sides = [read, peer.ask].map((ask) => ({ ask, ms: 0, texts: [] }));
    const warmUp = rig.file('warm-up.png', (await drawReceipt('warm-up')).png);
    for (const { ask } of sides) await ask(warmUp);
    for (const { path } of receipts) {
      for (const side of sides) side.ms += await timed(async () => side.texts.push(await side.ask(path)));
    }
    const [ours, base] = sides.map(({ ms, texts }) => ({ seconds: ms / 1000, f1: wordF1(texts, receipts) }));
    const beside = 'RapidOCR';
    yield { what: `${receipts.length} receipts`, ours: ours.seconds, base: base.seconds, beside, unit: 's' };
    yield { what: 'word F1', ours: ours.f1, base: base.f1, beside };
  } finally {
    peer.close();
  }
}

/** Each has a `path` and a `transcript`. */
export function receiptsFor(rig) {
  return process.env.RECEIPTS ? scansIn(process.env.RECEIPTS) : drawnReceipts(rig);
}

function scansIn(folder) {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  const transcriptOf = (path) => readFileSync(path.replace(/\w+$/, 'txt'), 'utf8');
  return paths.filter((path) => /\.(jpe?g|png)$/.test(path)).map((path) => ({ path, transcript: transcriptOf(path) }));
}

function drawnReceipts(rig) {
  const draw = async (_, seed) => {
    const { png, transcript } = await drawReceipt(seed);
    return { path: rig.file(`receipt-${seed}.png`, png), transcript };
  };
  return Promise.all(Array.from({ length: DRAWN_RECEIPTS }, draw));
}

/** Over the words and numbers of all receipts, in any order and case. */
function wordF1(texts, receipts) {
  const wordsOf = (text) => text.toLowerCase().match(/[a-z]+|\d+([.,]\d+)*/g) ?? [];
  const counts = receipts.map(({ transcript }, i) => {
    const [got, wanted] = [wordsOf(texts[i]), wordsOf(transcript)];
    const times = (words, word) => words.filter((one) => one === word).length;
    const right = [...new Set(got)].map((word) => Math.min(times(got, word), times(wanted, word)));
    return { right: sum(right), all: got.length + wanted.length };
  });
  return (2 * sum(counts.map(({ right }) => right))) / sum(counts.map(({ all }) => all));
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
