// The webhook, and pictures by URL.
import { expect } from 'vitest';
import { covers, plainRule, whyNotFetchable } from '../../src/access/hosts.ts';
import { cutPng, numbered, png } from '../support/draw.ts';
import { fates, serving, test } from '../support/world.ts';

async function door(world, hosts = [], profile = {}) {
  world.model();
  world.agent(profile);
  for (const host of hosts) await world.mur(['agent', 'perm', 'allow-host', 'eye', host]);
  const { fetch: withToken } = await world.expose();
  return async (body, query = {}, type = undefined) => {
    const isJson = body?.constructor === Object;
    const init = {
      method: 'POST',
      body: isJson ? JSON.stringify(body) : body,
      headers: type && { 'content-type': type },
    };
    const response = await withToken(`/webhook?${new URLSearchParams(query)}`, init);
    return { status: response.status, ...(await response.json()) };
  };
}

function form(values, ...pictures) {
  const data = new FormData();
  for (const [name, value] of Object.entries(values)) data.append(name, value);
  for (const bytes of pictures) data.append('file', new Blob([bytes]), 'snap.png');
  return data;
}

test('each form takes text, context and fields', async ({ world }) => {
  const picture = await png();
  const camera = await serving((_, response) => response.end(picture));
  const post = await door(world, [camera]);
  world.server.otherwise = () => ({ text: '{"person":true,"parcel":false}' });
  const asked = (context) => ({ text: 'Wer ist da? ☃', context, fields: 'person boolean, parcel boolean' });
  const posts = {
    form: [form(asked('form'), picture)],
    raw: [picture, asked('raw'), 'application/x-www-form-urlencoded'],
    json: [{ ...asked('json'), image_url: `${camera}/snap` }],
    marked: [
      `\ufeff${JSON.stringify({ ...asked('marked'), image_url: [`data:image/png;base64,${picture.toString('base64')}`] })}\r\n`,
    ],
    encoded: [new URLSearchParams({ ...asked('encoded'), image_url: camera })],
  };
  for (const [contextId, args] of Object.entries(posts)) {
    expect(await post(...args)).toMatchObject({ status: 200, contextId, data: { person: true, parcel: false } });
    expect(world.server.last).toMatchObject({ pictures: [picture], text: expect.stringContaining('Wer ist da? ☃') });
  }
});

test('without its picture, no question reaches the model', async ({ world }) => {
  const post = await door(world);
  const text = 'Who is there?';
  const cases = [
    [422, form({ text }, await png(), await cutPng())],
    [422, Buffer.alloc(0), { text }, 'image/jpeg'],
    [422, '<html>Log in</html>', { text }],
    [422, { text, image_url: '' }],
    [400, { text, image_url: null }],
    [400, { text, imageUrl: 'x' }],
    [400, { text }, { imageUrl: 'x' }],
    [400, { text, image_url: [] }],
    ...[{ pages: '0' }, { region: '1,2' }, { schema: '{' }, { date_order: 'ymd' }].map((query) => [
      400,
      form({ text, ...query }, Buffer.from('x')),
    ]),
    [400, { text, image_url: 'x', image_url2: 'y' }],
    [400, form({ text, file: 'snap.jpg' })],
    [400, form({ text, file: 'other.jpg' }, await png())],
    [400, '{"text":', {}, 'application/json'],
    [400, 'junk', {}, 'multipart/form-data'],
  ];
  for (const [status, ...args] of cases) expect(await post(...args)).toMatchObject({ status, state: 'failed' });
  expect(world.server.requests).toEqual([]);
});

test('every image_url counts, in the query and the body alike', async ({ world }) => {
  const pictures = await Promise.all([0, 1, 2].map(numbered));
  const camera = await serving((request, response) => response.end(pictures[request.url.slice(1)]));
  const post = await door(world, [camera]);
  const query = [0, 1].map((i) => ['image_url', `${camera}/${i}`]);
  expect((await post({ image_url: `${camera}/2`, camera: 'porch' }, query)).status).toBe(200);
  expect(world.server.last.pictures).toEqual(pictures);
  expect((await post(undefined, query)).status).toBe(200);
  expect(world.server.last.pictures).toEqual(pictures.slice(0, 2));
});

test('a full queue is 429, a failing model 502, and waiting turns keep their own pictures', async ({ world }) => {
  const post = await door(world, [], { limits: { max_queue: 2 } });
  const pictures = await Promise.all([0, 1, 2, 3].map(numbered));
  const gate = world.server.gate();
  const first = post(pictures[0], { context: 'door' });
  await gate.reached;
  const more = pictures.slice(1).map((bytes) => post(bytes, { context: 'door' }));
  expect(await Promise.race(more)).toMatchObject({ status: 429, error: { code: 'queue-full' } });
  gate.open();
  const answers = await Promise.all([first, ...more]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 429]);
  expect(new Set(world.server.last.pictures)).toEqual(new Set(pictures.filter((_, i) => answers[i].status === 200)));
  world.server.steps.push({ status: 401, message: 'No.' });
  expect((await post(pictures[0])).status).toBe(502);
});

test('past 64 conversations at once, turns wait, and count against the queue', async ({ world }) => {
  const post = await door(world, [], { limits: { max_queue: 1 } });
  const gates = Array.from({ length: 64 }, () => world.server.gate());
  const running = gates.map(() => post({ text: 'Wait.' }));
  await Promise.all(gates.map(({ reached }) => reached));
  const more = [post({ text: 'Me.' }), post({ text: 'Me too.' })];
  expect((await Promise.race(more)).status).toBe(429);
  for (const { open } of gates) open();
  expect((await Promise.all([...running, ...more])).filter(({ status }) => status === 200)).toHaveLength(65);
});

test('a URL is fetched only from an allowed host, within limits, and its secrets stay out of receipts', async ({
  world,
}) => {
  const picture = await png();
  let strangerWasAsked = false;
  const stranger = await serving((_, response) => {
    strangerWasAsked = true;
    response.end(picture);
  });
  const camera = await serving((request, response) => {
    const moves = { '/away': stranger, '/round': '/round', '/moved': '/snap', '/file': 'file:///a.png' };
    if (moves[request.url]) response.writeHead(302, { location: moves[request.url] }).end();
    else if (request.url === '/huge') response.writeHead(200, { 'content-length': 70_000_000 }).write('.');
    else if (request.url === '/endless') response.write(Buffer.alloc(70_000_000));
    else if (request.url === '/video')
      response.writeHead(200, { 'content-type': 'multipart/x-mixed-replace' }).write('.');
    else response.writeHead(request.headers.authorization === `Basic ${btoa('me:hunter2')}` ? 200 : 401).end(picture);
  });
  const post = await door(world, [camera]);
  const withLogin = camera.replace('//', '//me:hunter2@');
  const expected = {
    [`${withLogin}/snap?key=hunter2`]: 'delivered',
    [`${withLogin}/moved`]: 'delivered',
    [`${camera}/snap?key=hunter2`]: 'not-found',
    [`${camera}/round`]: 'not-found',
    [`${camera}/away`]: 'not-permitted',
    [`${camera}/file`]: 'not-permitted',
    [stranger]: 'not-permitted',
    [`${camera}/huge`]: 'too-large',
    [`${camera}/endless`]: 'too-large',
    [`${camera}/video`]: 'not-an-image',
    'snap.jpg': 'not-found',
    [withLogin.replace('hunter2', 'a/hunter2')]: 'not-found',
    [withLogin.replace('hunter2', 'hunter2#a')]: 'not-found',
    [withLogin.replace('hunter2', 'hunter2%')]: 'not-found',
    [withLogin.replace('http://', '')]: 'not-permitted',
    [picture.toString('base64')]: 'delivered',
  };
  for (const [image_url, fate] of Object.entries(expected)) {
    const answer = await post({ text: 'What?', image_url });
    expect([image_url, fates(answer)]).toEqual([image_url, [fate]]);
    expect(JSON.stringify(answer)).not.toContain('hunter2');
  }
  expect(strangerWasAsked).toBe(false);

  await world.mur(['agent', 'perm', 'allow-host', 'eye', '127.0.0.1']);
  await world.mur(['agent', 'perm', 'deny-host', 'eye', camera]);
  await world.mur(['agent', 'restart', 'eye']);
  expect(fates(await world.send(['What?', '--image', `${withLogin}/snap`, '--image', stranger]))).toEqual([
    'not-permitted',
    'delivered',
  ]);
});

test('a rule names a host in any spelling, and no host that only looks like it', () => {
  const written = [
    'Cam.Local.',
    'https://me:x@cam.local:8443/a?b',
    '[::1]:80',
    'bücher.example',
    '*.a.test',
    '*',
    'a b',
    'a:99999',
    '',
  ];
  expect(written.map(plainRule)).toEqual([
    'cam.local',
    'cam.local:8443',
    '[::1]:80',
    'xn--bcher-kva.example',
    '*.a.test',
    ...Array(4).fill(undefined),
  ]);
  expect(['x.a.test', 'a.test', 'xa.test', 'x.a.test.evil.test'].map((host) => covers('*.a.test', host))).toEqual([
    true,
    false,
    false,
    false,
  ]);
  const may = (url) => !whyNotFetchable(new URL(url), { allow_hosts: ['cam.test:443'], deny_hosts: [] }, 'eye');
  expect(['https://CAM.test/', 'http://cam.test/', 'https://cam.test@other.test/'].map(may)).toEqual([
    true,
    false,
    false,
  ]);
});
