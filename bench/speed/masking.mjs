// Masking, on screenshots with invented secrets. HALF=open takes those that its rules were written for.
// Needs what bench/masking/screenshots.mjs does, and `tesseract` as the second OCR engine.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import sharp from 'sharp';
import { byPixels, isOtherWord, readable } from '../masking/score.mjs';
import { screenshots } from '../masking/screenshots.mjs';
import { startScript } from './baselines/setup.mjs';
import { cpuTimeOf } from './cpu-time.mjs';

export async function* masking(rig) {
  const shots = await taken(rig);
  await rig.mur('redact', shots[0].path, '--out', shots[0].out);
  const sums = { redact: { cpu: 0, wall: 0 }, text: { cpu: 0, wall: 0 } };
  const time = async (command, ...args) => {
    let printed;
    sums[command].cpu += await cpuTimeOf(async () => {
      const start = performance.now();
      // A picture that is refused has no result, and is counted as such.
      printed = await rig.mur(command, ...args).catch((error) => (error.code === 3 ? '' : Promise.reject(error)));
      sums[command].wall += performance.now() - start;
    });
    return printed;
  };
  for (const shot of shots) {
    await time('redact', shot.path, '--out', shot.out);
    shot.text = await time('text', shot.path);
  }
  for (const [clock, what] of Object.entries({ wall: 'a screenshot', cpu: 'a screenshot, CPU time' })) {
    const [ours, base] = [sums.redact, sums.text].map((sum) => sum[clock] / 1000 / shots.length);
    yield { what, ours, base, beside: 'mur text', unit: 's' };
  }
  const secrets = shots.flatMap(({ pieces }) => pieces.filter(({ isSecret }) => isSecret));
  const legible = shots.flatMap(({ pieces, text }) => readable(pieces, [text]));
  yield share('secrets that PP-OCR reads before masking', legible, secrets);
  yield* scores(rig, shots);
}

/** With its defaults. Its environment needs spaCy's model `en_core_web_lg` too. */
export async function* presidio(rig) {
  const shots = await taken(rig);
  const peer = startScript('presidio', 'redact_presidio.py');
  try {
    for (const { path, out } of shots) await peer.ask(path, out);
  } finally {
    peer.close();
  }
  yield* scores(rig, shots);
}

async function taken(rig) {
  const shots = [];
  for await (const { name, png, pieces } of screenshots(process.env.HALF ?? 'aside')) {
    const path = rig.file(`${name}.png`, png);
    shots.push({ name, png, pieces, path, out: path.replace(/png$/, 'masked.png') });
  }
  return shots;
}

async function* scores(rig, shots) {
  const done = shots.filter(({ out }) => existsSync(out));
  const faults = { readable: [], showing: [], covered: [] };
  for (const { name, png, pieces, out } of done) {
    const texts = [await rig.mur('text', out).catch(({ stdout }) => stdout), await byTesseract(out, name)];
    const found = { readable: readable(pieces, texts), ...(await byPixels(pieces, png, readFileSync(out))) };
    for (const [fault, some] of Object.entries(found)) {
      faults[fault].push(...some);
      if (process.env.VERBOSE) for (const { text } of some) console.error(`${name}: ${fault}: ${text}`);
    }
  }
  const pieces = done.flatMap((shot) => shot.pieces);
  const [secrets, words] = [pieces.filter(({ isSecret }) => isSecret), pieces.filter(isOtherWord)];
  const without = (some) => secrets.filter((secret) => !some.includes(secret));
  yield share('screenshots with a result', done, shots);
  yield share('secrets that neither engine reads', without(faults.readable), secrets);
  yield share('secrets with no ink left', without(faults.showing), secrets);
  yield share('other words covered', faults.covered, words);
}

/** Tesseract reads a screen at 1× far better when it is enlarged. */
async function byTesseract(path, name) {
  const { width } = await sharp(path).metadata();
  const input = await sharp(path)
    .resize(name.endsWith('1x') ? 2 * width : width)
    .png()
    .toBuffer();
  const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
  return String(execFileSync('tesseract', ['-', '-', '--psm', '11'], { input, env, stdio: 'pipe' }));
}

function share(what, some, all) {
  return { what: `${what} (${some.length} of ${all.length})`, ours: (100 * some.length) / all.length, unit: '%' };
}
