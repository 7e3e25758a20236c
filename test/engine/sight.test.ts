// The built-in model through the commands: only a real model proves that the pixels arrive.

import { randomInt } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EXAMPLE, LAMPS } from '../../bench/dashboard.mjs';
import { drawReceipt } from '../../bench/receipts.mjs';
import { cachePath } from '../../src/base/home.ts';
import { playwrightServer } from '../support/browser.ts';
import { cutPng, svg } from '../support/draw.ts';
import { fates, openWorld, ROOT, serving } from '../support/world.ts';
import { realWeightsFolder } from './ocr/weights.ts';

const PULL_TIMEOUT_MS = 30 * 60_000;
const QUESTION = 'What number is written in the picture?';
const world = await openWorld();

/** A code that no file name here holds. */
const randomCode = () => String(randomInt(2000, 10_000));
const drawCode = (code) => {
  const digits = `<text x="256" y="175" font-family="DejaVu Sans, sans-serif" font-size="140" text-anchor="middle">${code}</text>`;
  return sharp(svg(512, 256, `<rect width="512" height="256" fill="white"/>${digits}`))
    .png()
    .toBuffer();
};

beforeAll(async () => {
  // The caller's cache and network settings, with a home of our own.
  world.env = { ...process.env, MUR_HOME: world.murPath(), MUR_CACHE: cachePath() };
  world.agent();
  writeFileSync(world.murPath('config.yaml'), `reader: { folder: ${JSON.stringify(await realWeightsFolder())} }\n`);
  await world.mur(['model', 'pull', 'builtin']);
}, PULL_TIMEOUT_MS);

afterAll(async () => {
  await world.mur(['model', 'unload']);
  await world.close();
});

test.each([
  ['a path in the text', (bytes) => `Read ${world.file('code-1234.png', bytes)}. ${QUESTION}`],
  [
    'a data part',
    (bytes) => {
      const picture = { kind: 'data', mimeType: 'image/png', data: { base64: bytes.toString('base64') } };
      return JSON.stringify({
        role: 'user',
        parts: [{ kind: 'text', text: `The file is called code-1234. ${QUESTION}` }, picture],
      });
    },
  ],
])('it reads random codes from %s, whatever the name says', async (_, messageWith) => {
  const misread = [];
  for (const code of [randomCode(), randomCode(), randomCode(), randomCode()]) {
    const { text } = await world.send(messageWith(await drawCode(code)));
    if (!text.includes(code)) misread.push(`${code} as ${text}`);
  }
  // One slip is the model's. Without the pixels it would get none right.
  expect(misread.slice(1)).toEqual([]);
});

test('a chat of ten pictures goes on, and an old one comes back by its name', async () => {
  const codes = ['5190', '7342', '2865', '9417', '3608', '8273', '4951', '6024', '7786', '2539'];
  const paths = await Promise.all(
    codes.map(async (code, i) => world.file(`${'abcdefghij'[i]}.png`, await drawCode(code))),
  );
  const questions = [...paths, 'a.png'].map((path) => `What number is written in ${path}?\n`);
  const stdin = `${questions.join('')}Describe all of them in one sentence.\n`;
  const { stdout, stderr } = await world.mur(['agent', 'cli', 'eye'], { stdin });
  expect(stdout.match(/\d{4}/g).slice(0, 11)).toEqual([...codes, codes[0]]);
  expect(stderr).toContain('now sees only the last');
});

test('mur answers for it about what it did not get, also in the follow-up', async () => {
  const first = await world.send(`What car is in ${world.file('red-ferrari.png', await cutPng())}?`);
  expect(first.text).toMatch(/^red-ferrari\.png was not shown: The PNG ends early[^\n]*$/);
  expect(await world.send(['Which make?', '--context', first.contextId])).toMatchObject({
    text: first.text,
    usage: { input_tokens: 0 },
  });
  for (const name of ['blue-porsche.jpg', 'https://example.com/jaguar.png', '/etc/fiat.txt']) {
    expect(await world.send(`What car is in ${name}?`)).toMatchObject({
      text: expect.stringContaining('not shown'),
      usage: { input_tokens: 0 },
    });
  }

  const beside = await world.send([
    'What car is in red-ferrari.png?',
    '--image',
    world.file('code.png', await drawCode('2468')),
  ]);
  expect(fates(beside)).toEqual(['delivered', 'damaged']);
  expect(beside.text).toMatch(/^red-ferrari\.png was not shown/);
  expect(beside.text.split('\n').at(-1)).not.toMatch(/ferrari/i);
});

test.each([
  ['a sheet', /mur\.cjs (look "Read these\.".*)/],
  ['a question about a document', /mur\.cjs (look .*lease\.pdf)/],
])("the README's example of %s prints what it shows", async (_, command) => {
  const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
  const words = [...command.exec(readme)[1].matchAll(/(["'])(.*?)\1|\S+/g)].map((word) => word[2] ?? word[0]);
  const { stdout } = await world.mur(words, { cwd: ROOT });
  expect(stdout).toMatch(/\w/);
  expect(readme).toContain(`\n${stdout}`);
});

test("the guide's agent declines as it shows", async () => {
  const guide = readFileSync(join(ROOT, 'docs/guides/agent.md'), 'utf8');
  const [, question, shown] = /^\$ mur agent send car-eye "(Is it safe.*)".*\n(.*)/m.exec(guide);
  const { text } = await world.send([question, '--image', join(ROOT, 'examples/dashboard.png')]);
  expect(text).toBe(shown);
});

test("the example dashboard's lit lamps are named, and no other", async () => {
  const args = ['look', 'Which warning lights are on?', join(ROOT, 'examples/dashboard.png'), '--json'];
  // The confidence is so near the limit that a processor's rounding decides whether these words are only a guess.
  const { answer, guess = answer } = JSON.parse((await world.mur(args)).stdout);
  expect(LAMPS.filter(({ words }) => words.test(guess)).map(({ label }) => label)).toEqual(EXAMPLE);
});

test('it declines what the picture cannot tell, and answers the follow-up from the same picture', async () => {
  const first = await world.send([
    'What is the name of the dog?',
    '--image',
    world.file('n.png', await drawCode('2468')),
  ]);
  expect(first).toMatchObject({
    unsure: true,
    guess: expect.stringMatching(/\w/),
    text: expect.stringContaining('mur setup'),
  });
  expect(fates(first)).toEqual(['delivered']);
  const next = await world.send([QUESTION, '--context', first.contextId]);
  expect(next).toMatchObject({
    text: expect.stringContaining('2468'),
    notices: [expect.stringContaining('small built-in')],
  });
  expect(next.unsure).toBeUndefined();
});

test('the chat shows a guess only when it is asked to', async () => {
  const stdin = `/image ${world.file('n.png', await drawCode('2468'))}\nIs this safe to eat?\n/guess\n`;
  const { stdout, stderr } = await world.mur(['agent', 'cli', 'eye'], { stdin });
  expect(stdout).toMatch(/^The built-in model cannot tell[^\n]*\n$/);
  expect(stderr).toMatch(/Only a guess, and likely wrong: \w/);
});

test.each([
  ['a declined row', ['Is this safe to eat?'], /^file,answer,error\n\S+,,"unsure: /, 'No.', /,No\.,\n$/],
  [
    'an unsure field',
    ['Look.', '--fields', 'safe to eat:boolean', '--evidence'],
    /,,,safe to eat \(unsure\)\n$/,
    '{"safe to eat":false}',
    /,false,,\n$/,
  ],
])('%s of a sheet is asked again of another model, and of no other', async (name, asking, declined, said, answered) => {
  const [picture, out] = [world.file('n.png', await drawCode('2468')), world.file(`${name}.csv`, '')];
  const run = (...more) => world.mur(['look', ...asking, picture, '--each', '--csv', '--out', out, ...more]);
  world.file(
    world.murPath('models.yaml'),
    JSON.stringify({ models: { other: world.entry('chat', { secret: undefined }) } }),
  );
  await run();
  expect(readFileSync(out, 'utf8').replaceAll('\r', '')).toMatch(declined);
  expect((await run()).stderr).toContain('1 answered earlier');
  world.server.steps.push({ text: said });
  await run('--model', 'other');
  expect(readFileSync(out, 'utf8').replaceAll('\r', '')).toMatch(answered);
  expect((await run()).stderr).toContain('1 answered earlier');
});

test('model check finds that it sees, and has no tools', async () => {
  const { stdout } = await world.mur(['model', 'check', 'builtin', '--json']);
  expect(JSON.parse(stdout)).toEqual({ userTurn: 'sees', toolResult: 'unavailable' });
});

test("as a describer, it reads a random code from Playwright's screenshot", async () => {
  const code = randomCode();
  const page = `<h1 style="font:160px DejaVu Sans;text-align:center">${code}</h1>`;
  const url = await serving((_, response) => response.setHeader('content-type', 'text/html').end(page));
  const words = world.entry('chat', { secret: undefined, capabilities: ['tools'], vision: { describer: 'builtin' } });
  world.file(world.murPath('models.yaml'), JSON.stringify({ models: { words } }));
  const profile = { model_ref: 'words', mcp_servers: [playwrightServer(world)] };
  world.file(world.murPath('agents/scout/profile.yaml'), JSON.stringify(profile));
  world.server.steps.push(
    { calls: [['mcp__web__browser_navigate', { url }]] },
    { calls: [['mcp__web__browser_take_screenshot', { type: 'png' }]] },
  );
  const { stdout } = await world.mur(['agent', 'send', 'scout', 'What number is on the page?']);
  expect(fates(JSON.parse(stdout))).toEqual(['described']);
  expect(/<description>.*/s.exec(world.server.last.text)[0]).toContain(code);
});

test('--fields reads a receipt into a table', async () => {
  const { png, truth } = await drawReceipt(101);
  world.file('receipts/a.png', png);
  const { stdout, stderr } = await world.mur([
    'look',
    'vendor and total',
    'receipts',
    '--each',
    '--csv',
    '--fields',
    'vendor, total number',
  ]);
  expect(stdout.toLowerCase()).toBe(
    `file,vendor,total,error\nreceipts/a.png,${truth.vendor},${truth.total},\n`.toLowerCase(),
  );
  expect(stderr).toContain('may invent');
});

test('a seller that the text leaves in doubt is read in the letterhead', async () => {
  const rows = ['Blue Heron', 'Window Seat', ...Array(30).fill(''), 'Soup 4.50', 'Total 4.50'];
  const print = rows.map((row, i) => `<text x="30" y="${60 + 44 * i}">${row}</text>`).join('');
  const body = `<rect width="100%" height="100%" fill="#fff"/><g font-family="DejaVu Sans" font-size="30">${print}</g>`;
  const file = world.file(
    'till.png',
    await sharp(svg(420, 1600, body))
      .png()
      .toBuffer(),
  );
  const { stdout } = await world.mur(['look', 'Read this.', file, '--fields', 'vendor, total:number', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    answer: { vendor: 'Blue Heron' },
    evidence: { '/vendor': { status: 'found' } },
  });
});

test('with no way to the hub, the first use fails with the cause and the remedy', async () => {
  const offline = await openWorld();
  offline.server.close();
  offline.env.HF_ENDPOINT = offline.server.origin;
  const { stderr } = await offline.mur(['look', QUESTION, offline.file('a.png', await drawCode('1'))], { exit: 1 });
  expect(stderr).toMatch(/Downloading[\s\S]*✗ a\.png not shown[\s\S]*failed \(ECONNREFUSED\)\.\nCheck the network/);
  await offline.close();
});
