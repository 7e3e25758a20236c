// One list of cases for every adapter: what passes, what is learnt, and what fails.
import sharp from 'sharp';
import { describe, expect } from 'vitest';
import { noise, numbered, png } from '../support/draw.ts';
import { APIS, KEY } from '../support/stand-in.ts';
import { fates, test } from '../support/world.ts';

const attach = async (world, count) =>
  (
    await Promise.all(
      Array.from({ length: count }, async (_, i) => ['--image', world.file(`${i}.png`, await numbered(i))]),
    )
  ).flat();
const refusing = (objection) => (request) => {
  const message = objection(request);
  return message ? { status: 400, message } : { text: 'Fine.' };
};

describe.each(APIS)('%s', (api) => {
  test('pictures arrive from a message and from parallel calls, each after its id, and usage adds up', async ({
    world,
  }) => {
    world.model(api);
    world.agent();
    const [attached, path] = await attach(world, 3);
    world.server.steps.push({ calls: ['1.png', 'gone.txt', '2.png'].map((path) => ['read_file', { path }]) });
    const turn = await world.send(['Look.', attached, path]);
    const { pictures, content } = world.server.last;
    expect(pictures).toEqual(await Promise.all([0, 1, 2].map(numbered)));
    expect([fates(turn), turn.usage]).toEqual([Array(3).fill('delivered'), { input_tokens: 20, output_tokens: 10 }]);
    for (const [i, { id }] of turn.images.entries()) {
      expect(
        content
          .slice(0, content.indexOf(pictures[i]))
          .filter((item) => typeof item === 'string')
          .join(),
      ).toContain(id);
    }
  });

  test('reasoning goes back to its own model, and to no other', async ({ world }) => {
    world.model(api, {}, { other: world.entry(api, { model: 'other' }) });
    world.agent();
    world.server.steps.push({ thinking: 'secretly', calls: [['list_dir', { path: '.' }]] });
    await world.send(['Look.', '--context', 'talk']);
    expect(JSON.stringify(world.server.last.body)).toContain('signed secretly');
    world.agent({ model_ref: 'other' });
    await world.mur(['agent', 'restart', 'eye']);
    await world.send(['Again.', '--context', 'talk']);
    expect(JSON.stringify(world.server.last.body)).not.toContain('signed secretly');
    expect(world.server.last.text).toContain('0 entries');
  });

  test('reasoning that the server will not take back is dropped, and the conversation goes on', async ({ world }) => {
    world.model(api);
    world.agent();
    world.server.steps.push({ thinking: 'stale', calls: [['list_dir', { path: '.' }]] });
    await world.send(['Look.', '--context', 'talk']);
    world.server.otherwise = refusing(({ body }) => JSON.stringify(body).includes('signed') && 'Invalid `signature`.');
    expect((await world.send(['Again.', '--context', 'talk'])).text).toBe('Fine.');
  });

  test('passing faults are retried, and the broken-off words are dropped', async ({ world }) => {
    world.model(api);
    world.server.steps.push(
      { status: 429, message: 'Slow down.' },
      { status: 529, message: 'Busy.' },
      { text: 'Half a', drop: true },
    );
    const { stdout } = await world.mur(['look', 'What?', world.file('a.png', await png())]);
    expect([stdout, world.server.requests.length]).toEqual(['An answer.\n', 4]);
  });

  test('a permanent fault fails its turn alone, and the key is never shown', async ({ world }) => {
    world.model(api);
    world.agent();
    world.server.steps.push({ status: 401, message: `Wrong key ${KEY}.` });
    const failed = await world.send(['Doomed.', '--context', 'talk', ...(await attach(world, 1))], { exit: 1 });
    expect([failed.error.code, fates(failed), world.server.requests.length]).toEqual([
      'model-refused',
      ['turn-failed'],
      1,
    ]);
    expect(JSON.stringify(world.server.last.headers)).toContain(KEY);
    expect(JSON.stringify(failed) + (await world.mur(['agent', 'logs', 'eye'])).stdout).not.toContain(KEY);
    await world.send(['Hello.', '--context', 'talk']);
    expect(world.server.last.text).toContain('Doomed.');
  });

  test('a picture that is refused alone is withheld from then on, and the others go', async ({ world }) => {
    world.model(api);
    world.agent();
    const bad = await numbered(2);
    world.server.otherwise = refusing(({ pictures }) => pictures.some((bytes) => bytes.equals(bad)) && 'E17');
    const turn = await world.send(['Look.', '--context', 'talk', ...(await attach(world, 4))]);
    expect(fates(turn)).toEqual(['delivered', 'delivered', 'provider-refused', 'delivered']);
    world.server.requests.length = 0;
    await world.send(['Again.', '--context', 'talk']);
    expect(world.server.requests.map(({ pictures }) => pictures.length)).toEqual([3]);
  });

  test("a provider's own structured output is used, and given up when it is refused", async ({ world }) => {
    world.model(api);
    const schemaIn = ({ body }) =>
      (body.output_config?.format ?? body.response_format?.json_schema ?? body.text?.format)?.schema ??
      body.generationConfig?.responseJsonSchema ??
      body.format;
    world.server.otherwise = (request) =>
      schemaIn(request)
        ? { status: 400, message: 'json_schema is not supported' }
        : { text: 'Here:\n```json\n{"total":3}\n```' };
    const { stdout } = await world.mur(['look', 'Read.', world.file('a.png', await png()), '--fields', 'total number']);
    expect(stdout).toBe('{"total":3}\n');
    expect(world.server.requests.map((request) => schemaIn(request)?.required)).toEqual([['total'], undefined]);
  });
});

test('a refusal that has nothing to do with pictures blames none, and lowers no limit', async ({ world }) => {
  world.model();
  world.agent();
  const images = await attach(world, 4);
  for (const objection of [() => 'Unknown parameter.', ({ body }) => body.tools && 'Unknown parameter.']) {
    world.server.otherwise = refusing(objection);
    expect((await world.send(['Look.', ...images], { exit: 1 })).error.message).toContain('Unknown parameter.');
  }
  world.server.otherwise = refusing(() => false);
  expect(fates(await world.send(['Look.', ...images]))).toEqual(Array(4).fill('delivered'));
});

test.for([
  [
    'a named count',
    ({ pictures }) => pictures.length > 2 && 'At most 2 image(s) may be provided.',
    ['delivered', 'delivered', 'over-budget'],
  ],
  [
    'a count in unknown words',
    ({ pictures }) => pictures.length > 2 && 'E17',
    ['delivered', 'delivered', 'over-budget'],
  ],
  ['blindness', ({ pictures }) => pictures.length && 'm is not a multimodal model', Array(3).fill('model-cannot-see')],
  ['the lack of tools', ({ body }) => body.tools && 'm does not support tools', Array(3).fill('delivered')],
])('%s is learnt', async ([, objection, expected], { world }) => {
  world.model();
  world.agent();
  world.server.otherwise = refusing(objection);
  const images = await attach(world, 3);
  expect(fates(await world.send(['Look.', ...images]))).toEqual(expected);
  world.server.requests.length = 0;
  expect(fates(await world.send(['Look.', ...images]))).toEqual(expected);
  expect(world.server.requests).toHaveLength(1);
});

test('new pictures shrink to meet the bytes, and are the same bytes in the next request', async ({ world }) => {
  world.model('chat', { vision: { max_request_bytes: 400_000 } });
  world.agent();
  const paths = await Promise.all(
    ['a', 'b'].map(async (seed) => world.file(`${seed}.png`, await noise(600, 600, seed).png().toBuffer())),
  );
  await world.send(['Look.', '--context', 'talk', ...paths.flatMap((path) => ['--image', path])]);
  await world.send(['Again.', '--context', 'talk']);
  const [first, second] = world.server.requests;
  expect(Number(first.headers['content-length'])).toBeLessThan(400_000);
  expect(first.pictures).toHaveLength(2);
  expect(second.pictures).toEqual(first.pictures);
});

test('when the server says that its context overflows, old turns give way', async ({ world }) => {
  world.model();
  world.agent();
  world.server.otherwise = refusing(
    ({ text }) => text.length > 3500 && 'the request exceeds the available context size',
  );
  for (const chapter of [1, 2, 3, 4])
    await world.send([`${'word '.repeat(200)}chapter ${chapter}`, '--context', 'talk']);
  expect(world.server.last.text).toMatch(/Left out for room[\s\S]*chapter 4/);
  expect((await world.send('word '.repeat(900), { exit: 1 })).error.code).toBe('context-full');
});

test('reasoning is handed back while its history stands, and dropped once a picture gave way', async ({ world }) => {
  world.model('anthropic', { vision: { max_images: 2 } });
  world.agent();
  await attach(world, 3);
  world.server.steps.push(
    ...[0, 1, 2].map((i) => ({ thinking: `t${i}`, calls: [['read_file', { path: `${i}.png` }]] })),
  );
  await world.send('Read them.');
  const replayed = world.server.requests.map(({ body }) => JSON.stringify(body).match(/(?<=signed )t\d/g));
  expect(replayed).toEqual([null, ['t0'], ['t0', 't1'], ['t0']]);
});

test('when new pictures alone overflow the context, they shrink, and the turn is answered', async ({ world }) => {
  world.model();
  world.server.otherwise = async ({ pictures }) =>
    (await sharp(pictures[0]).metadata()).width > 1024
      ? { status: 400, message: 'the input length exceeds the context length' }
      : { text: 'Fine.' };
  const { stdout } = await world.mur(['look', 'What?', world.file('a.png', await png(1800, 900)), '--json']);
  expect(JSON.parse(stdout).images[0].sent[0].width).toBe(1024);
});

test("when a tool's result alone overflows the context, it is cut, and both sides are told", async ({ world }) => {
  world.model();
  world.agent();
  world.server.otherwise = refusing(
    ({ text }) => text.length > 30_000 && 'the request exceeds the available context size',
  );
  const turn = await world.use(['read_file', { path: world.file('long.txt', 'a line\n'.repeat(15_000)) }]);
  expect(world.server.last.text).toMatch(/(a line\n){3750}\n\[The rest is left out for room\.\]$/);
  expect(turn.notices).toEqual([expect.stringContaining('only the start of long results')]);
});
