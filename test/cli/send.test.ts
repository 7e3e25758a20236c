import { spawnSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { expect } from 'vitest';
import { cutPng, numbered, png } from '../support/draw.ts';
import { fates, ROOT, test } from '../support/world.ts';

const json = (...parts) => JSON.stringify({ role: 'user', parts });
const data = (bytes) => ({ kind: 'data', mimeType: 'image/png', data: { base64: bytes.toString('base64') } });

test.beforeEach(({ world }) => {
  world.model();
  world.agent();
});

test('every way of writing a picture into a message delivers it, and none is echoed or sent as text', async ({
  world,
}) => {
  const pictures = await Promise.all([0, 1, 2, 3, 4].map(numbered));
  const [a, b, c, d] = pictures.map((bytes) => bytes.toString('base64'));
  const stdin = json(
    { kind: 'text', text: `Compare data:image/png;base64,${a} with the rest.` },
    data(Buffer.from(b, 'base64')),
    { kind: 'file', file: { name: 'c.png', bytes: `data:image/png;base64,${c.replace(/.{60}/g, '$&\r\n')}` } },
    { raw: d, filename: 'd.png', mediaType: 'text/plain' },
  );
  const turn = await world.send(['-', '--image', world.file('e.png', pictures[4])], { stdin: `\ufeff${stdin}` });
  expect(world.server.last.pictures).toEqual(pictures);
  expect(world.server.last.text + JSON.stringify(turn)).not.toContain(a.slice(0, 40));
  expect(turn).toMatchObject({
    state: 'completed',
    text: 'An answer.',
    messages: [{ role: 'user' }, { role: 'agent', parts: [{ text: 'An answer.' }] }],
  });
});

test('each bad picture costs only itself, and the model is told of each', async ({ world }) => {
  const good = await png();
  truncateSync(world.file('huge.png', good), 60_000_000);
  const parts = [data(good), data(good), { raw: '%%%', filename: 'a.png' }, { url: `${world.server.origin}/b.png` }];
  const files = [world.file('cut.png', await cutPng()), 'missing.png', 'huge.png'];
  const turn = await world.send([json(...parts), ...files.flatMap((file) => ['--image', file])]);
  expect(fates(turn)).toEqual([
    'delivered',
    'extra-image',
    'damaged',
    'not-permitted',
    'damaged',
    'not-found',
    'too-large',
  ]);
  expect(world.server.requests.map(({ text }) => text.match(/^\[image not shown/gm).length)).toEqual([6]);
});

test.for([
  ['', /empty[\s\S]*--image/],
  ['{"parts":', /not JSON/],
  [json({ kind: 'data', mimeType: 'image/png', data: 'QUJD' }), /"data":\{"base64"/],
  [json({ kind: 'video' }), /Part 1/],
  [JSON.stringify({ role: 'agent', parts: [{ text: 'Hi' }] }), /role/],
  [json(...Array(101).fill({ raw: '' })), /limit of 100 pictures/],
])('a malformed message exits 2, case %#', async ([message, words], { world }) => {
  expect((await world.mur(['agent', 'send', 'eye', message], { exit: 2 })).stderr).toMatch(words);
  expect(world.server.requests).toEqual([]);
});

test("a JSON message's own metadata counts, and an empty --image is a mistake", async ({ world }) => {
  const message = (text, metadata) => JSON.stringify({ parts: [{ text }], metadata });
  const strict = await world.send([message('Hi', { requireImages: true }), '--image', 'missing.png'], { exit: 3 });
  expect(strict.error.code).toBe('image-withheld');

  const path = world.file('deep/a.png', await png());
  world.server.otherwise = () => ({ text: '7' });
  const turn = await world.send(message('Count ./a.png', { cwd: `${world.pics}/deep`, schema: { type: 'number' } }));
  expect(turn).toMatchObject({ data: 7, images: [{ name: path, status: 'delivered' }] });

  const { stderr } = await world.mur(['agent', 'send', 'eye', 'Hi', '--image', ''], { exit: 2 });
  expect(stderr).toContain('after --image is empty');
});

test('--fields puts the answer at .data, after one correction if need be', async ({ world }) => {
  world.server.steps.push({ text: '{"total":"ten"}' }, { text: '{"total":10}' });
  expect((await world.send(['Read.', '--fields', 'total number'])).data).toEqual({ total: 10 });
  expect(world.server.last.text).toContain('total must be number,null');
  world.server.otherwise = () => ({ text: 'Ten.' });
  expect((await world.send(['Read.', '--fields', 'total number'], { exit: 1 })).error).toMatchObject({
    code: 'bad-answer',
    message: expect.stringContaining('not JSON'),
  });
});

test('no control character from a model or a file name reaches the terminal', async ({ world }) => {
  world.server.otherwise = () => ({ text: 'a\x1b[2J\x9b\r\u202eb' });
  const image = world.file('c\x1b]0;\n.png', await png());
  const { stdout, stderr } = await world.mur(['agent', 'send', 'eye', 'Hi', '--text', '--image', image]);
  expect([stdout, stderr]).toEqual(['a[2Jb\n', '✓ c]0; .png 200×120\n']);
  const asJson = await world.mur(['agent', 'send', 'eye', 'Hi']);
  expect(asJson.stdout).toContain(String.raw`"a\u001b[2J\u009b\r\u202eb"`);
});

test("mur's reply for the built-in model is not repeated beside it, and a piped one is still told", async ({
  world,
}) => {
  world.agent({ model_ref: 'builtin' });
  const [cut, closed] = [world.file('cut.png', await cutPng()), world.file('../closed/notes.txt', 'x')];
  const send = ['agent', 'send', 'eye', `What is in ${cut} and ${closed}?`, '--text'];
  const { stdout, stderr } = await world.mur(send);
  for (const output of [stdout, stderr]) expect(output.match(/not shown/g)).toHaveLength(2);
  for (const [args, refusals] of [
    [send, 2],
    [['look', 'What?', cut], 1],
  ]) {
    const command = ['-c', '"$@" 2>&1', 'sh', process.execPath, `${ROOT}/dist/mur.cjs`, ...args];
    expect(spawnSync('sh', command, { env: world.env, encoding: 'utf8' }).stdout.match(/not shown/g)).toHaveLength(
      refusals,
    );
  }
});

test('the piped chat takes a turn a line, survives a failed one, and resumes', async ({ world }) => {
  world.file('a.png', await png());
  world.server.steps.push(
    { text: 'Let me see.', calls: [['read_file', { path: 'a.png' }]] },
    { text: 'One.' },
    { status: 404, message: 'Gone.' },
    { text: 'Two.' },
  );
  const { stdout, stderr } = await world.mur(['agent', 'chat', 'eye'], {
    stdin: 'Read a.png\r\n\r\nFail\nAgain',
    exit: 1,
  });
  expect(stdout).toBe('One.\nTwo.\n');
  expect(stderr).toMatch(/read_file a\.png\n✓ a\.png 200×120\nLater prompts leave.*\nmur: .*Gone/);

  await world.mur(['agent', 'cli', 'eye', '--resume'], { stdin: 'More\n/new\nFresh\n' });
  expect(world.server.requests.slice(-2).map(({ pictures }) => pictures.length)).toEqual([1, 0]);
});

test('a long piped chat brings no warning from Node', async ({ world }) => {
  const { stdout, stderr } = await world.mur(['agent', 'cli', 'eye'], { stdin: 'Hi\n'.repeat(12) });
  expect([stdout, stderr]).toEqual(['An answer.\n'.repeat(12), '']);
});
