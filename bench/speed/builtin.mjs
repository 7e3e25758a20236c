// The built-in model, warm, through a running agent.
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import sharp from 'sharp';
import { startOllama } from './baselines/ollama.mjs';
import { publishedModel, startScript } from './baselines/setup.mjs';
import { exposed } from './load.mjs';
import { readLargePhoto } from './ocr.mjs';
import { medians, noise, timed } from './rig.mjs';

const QUESTION = 'What number is written in the picture?';
/** A no needs no second question to check it. */
const FOLLOW_UPS = [
  { text: 'What colour is the background?', wanted: /white/i },
  { text: 'Is there a cat?', wanted: /^No\.?$/ },
];
const WHITE = '<rect width="100%" height="100%" fill="#fff"/>';
/** Leaves no margin blank, as in a photo. */
const SHADED = `<linearGradient id="g" y2="1"><stop stop-color="#fda"/><stop offset="1" stop-color="#8bf"/></linearGradient>
  <rect width="100%" height="100%" fill="url(#g)"/>`;

const numberFor = (round) => String(4821 + 613 * round);

function drawNumber(edge, number, ground = WHITE) {
  const digits = `<text x="50%" y="60%" font-family="DejaVu Sans" font-size="${edge / 4}" text-anchor="middle">${number}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${edge}" height="${(edge * 3) / 4}">${ground}${digits}</svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().png().toBuffer();
}

async function builtinAgent(rig) {
  await rig.mur('model', 'pull', 'builtin');
  await rig.mur('agent', 'set-model', 'eye', 'builtin');
  const post = await exposed(rig);
  return async (...message) => (await post(...message)).text;
}

/** Only an answer that matches counts. */
function timedAnswer(wanted, ask) {
  return timed(async () => {
    const answer = await ask();
    if (!answer?.match(wanted)) throw new Error(`The answer lacks ${wanted}: ${answer}`);
  });
}

export async function* builtin(rig) {
  const post = await builtinAgent(rig);
  for (const edge of [512, 1024]) {
    const [first, ...later] = await medians(async (n) => {
      const [picture, context] = [await drawNumber(edge, numberFor(n)), `${edge}-${n}`];
      const times = [await timedAnswer(numberFor(n), () => post(picture, { text: QUESTION, context }))];
      for (const { text, wanted } of FOLLOW_UPS) {
        times.push(await timedAnswer(wanted, () => post(JSON.stringify({ text, context }))));
      }
      return times;
    }, 5);
    for (const [i, { text }] of FOLLOW_UPS.entries()) {
      yield { what: `"${text}" at ${edge} px`, ours: later[i], base: first, beside: 'the first question', unit: 'ms' };
    }
  }
  yield { what: "the engine's peak", ours: rig.enginePeak(), unit: 'MB' };
}

/** What it costs to check an answer, beside the same question put to the engine with no check. */
export async function* declining(rig) {
  const post = await builtinAgent(rig);
  const shapes = { 'a colour': /red/i, 'a number, which OCR must find': /\d{4}/ };
  for (const edge of [512, 1024]) {
    for (const [i, [what, wanted]] of Object.entries(shapes).entries()) {
      const question = i ? QUESTION : 'What colour is the circle?';
      const draw = (n) =>
        drawNumber(edge, numberFor(n + 20 * i), `${SHADED}<circle cx="20%" cy="20%" r="12%" fill="red"/>`);
      const [ours, base] = await medians(async (n) => {
        const [checked, plain] = [await draw(2 * n), await draw(2 * n + 1)];
        return [
          await timedAnswer(wanted, () => post(checked, { text: question })),
          await timedAnswer(
            wanted,
            async () => (await askEngine(rig, [imagePart(plain, 'png'), { type: 'text', text: question }])).text,
          ),
        ];
      }, 5);
      yield { what: `${what} at ${edge} px`, ours, base, beside: 'the engine alone, unchecked', unit: 'ms' };
    }
  }
}

export async function* ollama(rig) {
  const [post, peer] = [await builtinAgent(rig), await startOllama()];
  try {
    const figures = await race(rig, post, peer, (number) => drawNumber(512, number), 5);
    yield { what: 'a new picture of 512 px', beside: 'Ollama', ...figures };
  } finally {
    peer.close();
  }
}

export async function* pytorch(rig) {
  const [post, peer] = [await builtinAgent(rig), startScript('pytorch', 'ask_pytorch.py', await publishedModel())];
  try {
    for (const [what, ground] of Object.entries({ 'on white': WHITE, 'with no blank margin': SHADED })) {
      const figures = await race(rig, post, peer, (number) => drawNumber(1024, number, ground), 3);
      yield { what: `a new picture of 1024 px, ${what}`, beside: 'PyTorch', ...figures };
    }
  } finally {
    peer.close();
  }
}

async function race(rig, post, peer, draw, rounds) {
  const [ours, base] = await medians(async (n) => {
    const picture = await draw(numberFor(n));
    const path = rig.file('number.png', picture);
    return [
      await timedAnswer(numberFor(n), () => post(picture, { text: QUESTION })),
      await timedAnswer(numberFor(n), () => peer.ask(path, QUESTION)),
    ];
  }, rounds);
  return { ours, base, unit: 'ms' };
}

/** The most that the engine can be made to hold. An agent keeps its prompts shorter, so this asks the engine itself. */
export async function* peak(rig) {
  await rig.mur('model', 'pull', 'builtin');
  await readLargePhoto(rig);
  const pictures = await Promise.all([1, 2, 3, 4].map((seed) => noise(1024, 1024, seed).jpeg().toBuffer()));
  const parts = pictures.map((jpeg) => imagePart(jpeg, 'jpeg'));
  for (const words of [1, 6700]) {
    const { tokens } = await askEngine(rig, [...parts, { type: 'text', text: ' word'.repeat(words) }]);
    await readLargePhoto(rig);
    yield { what: `the reader and four large pictures, in ${tokens} tokens`, ours: rig.enginePeak(), unit: 'MB' };
  }
}

function imagePart(bytes, type) {
  return { type: 'image_url', image_url: { url: `data:image/${type};base64,${bytes.toString('base64')}` } };
}

/** Gives the answer, and the size of the prompt. */
async function askEngine(rig, content) {
  const model = 'HuggingFaceTB/SmolVLM-500M-Instruct';
  const call = request({
    socketPath: join(rig.env.MUR_HOME, 'engine.sock'),
    path: '/v1/chat/completions',
    method: 'POST',
  });
  call.end(JSON.stringify({ model, stream: true, max_tokens: 16, messages: [{ role: 'user', content }] }));
  const answer = await text((await once(call, 'response'))[0]);
  const tokens = /"prompt_tokens":(\d+)/.exec(answer)?.[1];
  if (!tokens) throw new Error(answer);
  return { tokens, text: [...answer.matchAll(/"content":"(.*?)"/g)].map(([, piece]) => piece).join('') };
}
