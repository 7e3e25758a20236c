import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import { DatabaseSync } from '@photostructure/sqlite';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { expect } from 'vitest';
import { addWatch, PATIENT, person, settled, timeline, yard } from '../support/watch.ts';
import { serving, test } from '../support/world.ts';

const agent = (world, verb, ...args) => world.mur(['agent', verb, 'eye', ...args]);
const toolsOf = ({ body }) => (body.tools ?? []).map((tool) => tool.function.name);
const md5 = (...parts) => createHash('md5').update(parts.join(':')).digest('hex');

function prepare(world) {
  world.model();
  world.agent();
}

/** A snapshot URL that wants a Digest login, and shows the next of `shots` at each fetch. */
async function camera() {
  const self = { shots: [], idle: await yard(), fault: undefined, fetches: 0, url: '' };
  const origin = await serving(({ headers, url }, response) => {
    if (self.fault) return self.fault(response);
    const field = (name) => new RegExp(`\\b${name}="?([^",]*)`).exec(headers.authorization)?.[1];
    const proof = md5(md5('me', 'cam', 'p@ss word'), 'n1', field('nc'), field('cnonce'), 'auth', md5('GET', url));
    if (field('response') !== proof) {
      return response.writeHead(401, { 'www-authenticate': 'Digest realm="cam", nonce="n1", qop="auth"' }).end();
    }
    self.fetches++;
    response.end(self.shots.shift() ?? self.idle);
  });
  return Object.assign(self, { url: `${origin.replace('//', '//me:p%40ss%20word@')}/snap?c=1` });
}

test('a folder gives one event and one row for each whole content, also over kill -9', async ({ world }) => {
  prepare(world);
  const [old, slow, inner, held] = await Promise.all([0, 100, 200, 300].map((x) => yard(person(x))));
  const out = join(world.home, 'rows.csv');
  world.file('old.jpg', old);
  await addWatch(world, 'inbox', world.pics, ['--out', out]);
  await agent(world, 'start');

  const cut = world.file('slow.jpg', slow.subarray(0, 2000));
  world.file('both.zip', zipSync({ 'in.jpg': inner }));
  world.file('notes.txt', 'Not for the model.');
  renameSync(join(world.pics, 'old.jpg'), join(world.pics, 'renamed.jpg'));
  await settled(world, 1);
  appendFileSync(cut, slow.subarray(2000));
  await settled(world, 2);

  const gate = world.server.gate();
  world.file('held.jpg', held);
  await gate.reached;
  const before = await timeline(world, 'event');
  process.kill((await world.agents())[0].pid, 'SIGKILL');
  await expect.poll(async () => (await timeline(world, 'gap')).map(({ until }) => until), PATIENT).toEqual([undefined]);
  await agent(world, 'start');

  const names = ['in.jpg', 'slow.jpg', 'held.jpg'];
  const rows = () => readFileSync(out, 'utf8').match(/\w+\.jpg(?=,An answer)/g);
  await expect.poll(() => rows()?.sort(), PATIENT).toEqual(names.toSorted());
  const events = await settled(world, 3);
  expect(events.map(({ id, file, text }) => [id, basename(file), text])).toEqual(
    names.map((name, i) => [before[i].id, name, 'An answer.']),
  );
  expect(world.server.requests.map(toolsOf)).toEqual([[], [], [], []]);
  expect(JSON.parse((await agent(world, 'history', '--json')).stdout)).toEqual([]);
});

test('a file that is renamed or overwritten while it waits is asked about as it then is', async ({ world }) => {
  prepare(world);
  const pictures = await Promise.all([0, 70, 140, 210, 280, 350].map((x) => yard(person(x))));
  for (const [i, picture] of pictures.slice(0, 5).entries()) world.file(`${i}.jpg`, picture);
  await addWatch(world, 'inbox', world.pics, ['--existing']);
  const gates = [0, 1, 2, 3].map(() => world.server.gate());
  await agent(world, 'start');
  await Promise.all(gates.map(({ reached }) => reached));
  renameSync(join(world.pics, '4.jpg'), join(world.pics, 'moved.jpg'));
  world.file('4.jpg', pictures[5]);
  for (const gate of gates) gate.open();
  const events = (await settled(world, 6)).slice(4);
  expect(events.map(({ file, images }) => [basename(file), images[0].original.bytes]).sort()).toEqual([
    ['4.jpg', pictures[5].length],
    ['moved.jpg', pictures[4].length],
  ]);
});

test('a file that could not be opened is asked about under its new name, as the same event', async ({ world }) => {
  prepare(world);
  await addWatch(world, 'inbox', world.pics);
  const gate = world.server.gate();
  const [path, away] = [world.file('a.jpg', await yard()), join(world.home, 'away.jpg')];
  await agent(world, 'start');
  await gate.reached;
  process.kill((await world.agents())[0].pid, 'SIGKILL');
  await expect.poll(() => timeline(world, 'gap'), PATIENT).toHaveLength(1);
  renameSync(path, away);
  rmSync(world.murPath('agents/eye', 'pictures', createHash('sha256').update(readFileSync(away)).digest('hex')), {
    force: true,
  });
  await agent(world, 'start');
  const first = async () => (await timeline(world, 'event'))[0];
  await expect.poll(first, PATIENT).toMatchObject({ images: [{ reason: 'not-found' }] });
  const { id } = await first();
  renameSync(away, join(world.pics, 'b.jpg'));
  await expect.poll(first, PATIENT).toMatchObject({ id, file: join(world.pics, 'b.jpg'), text: 'An answer.' });
});

test('a folder that disappears is a gap, and what came meanwhile is caught up', async ({ world }) => {
  prepare(world);
  const [inbox, away] = [join(world.pics, 'inbox'), join(world.pics, 'away')];
  mkdirSync(inbox);
  await addWatch(world, 'inbox', inbox);
  await agent(world, 'start');
  renameSync(inbox, away);
  await expect
    .poll(async () => (await agent(world, 'status')).stdout, PATIENT)
    .toMatch(/fault +The folder .* is not there/);
  world.file('away/new.jpg', await yard());
  renameSync(away, inbox);
  await settled(world, 1);
  expect(await timeline(world, 'gap')).toMatchObject([
    { reason: expect.stringContaining('is not there'), until: expect.any(String) },
  ]);
});

test('a visit is told, asked again after a failure, and found by the owner alone', async ({ world }) => {
  prepare(world);
  const [cam, posts, topic] = [await camera(), [], []];
  let status = 503;
  const hook = await serving(async (request, response) => {
    posts.push({ status, ...(await json(request)) });
    response.writeHead(status).end();
  });
  const ntfy = await serving(async (request, response) => {
    topic.push([new URL(request.url, hook).searchParams.get('message'), (await buffer(request)).toString('hex', 0, 2)]);
    response.end();
  });
  const stdin = join(world.home, 'stdin');
  const targets = ['--notify', hook, '--ntfy', `${ntfy}/door`, '--run', `cat > ${stdin}`];
  await addWatch(world, 'porch', cam.url, [
    '--every',
    '100ms',
    '--fields',
    'parcel:boolean, who',
    '--when',
    'parcel',
    ...targets,
  ]);
  world.server.otherwise = { status: 401, message: 'No credit.' };
  cam.shots.push(cam.idle, await yard(person(200)), await yard(person(300)));
  await agent(world, 'start');
  const [failed] = await settled(world, 1);
  await expect.poll(() => posts[0], PATIENT).toMatchObject({ id: failed.id, error: { code: 'model-refused' } });

  await agent(world, 'stop');
  status = 200;
  world.server.otherwise = { text: '{"parcel":true,"who":"Zoë"}' };
  const remote = await world.expose();
  await expect
    .poll(() => posts.at(-1), PATIENT)
    .toMatchObject({ status, id: failed.id, at: failed.at, data: { parcel: true } });
  await expect.poll(() => topic.at(-1), PATIENT).toEqual(['parcel: yes, who: Zoë', 'ffd8']);
  await expect.poll(() => existsSync(stdin) && readFileSync(stdin, 'utf8'), PATIENT).toContain('Zoë');
  expect(world.server.last.pictures).toHaveLength(2);

  cam.fault = (response) => response.end('<html>Sign in</html>');
  const reasons = async () => (await timeline(world, 'gap')).map(({ reason }) => reason);
  await expect
    .poll(reasons, PATIENT)
    .toEqual(['The agent was not running.', 'The camera sent a web page in place of a picture.']);
  const { id } = failed.images[0];
  expect((await world.use(['view_image', { id }])).images).toMatchObject([{ status: 'withheld' }]);
  world.server.steps.push({ calls: [['search_history', { query: 'zoe', since: '1h' }]] });
  expect((await world.use(['view_image', { id }])).images).toMatchObject([{ id, status: 'delivered' }]);
  expect(world.server.last.text).toMatch(/who: Zoë.*to now, porch: The camera sent a web page/s);

  const message = { role: 'user', messageId: 'm', parts: [{ kind: 'text', text: 'Who came?' }] };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'message/send', params: { message } });
  await remote.fetch('/', { method: 'POST', body });
  expect(toolsOf(world.server.last)).toContain('view_image');
  expect(toolsOf(world.server.last)).not.toContain('search_history');
  for (const verb of ['status', 'logs']) expect((await agent(world, verb)).stdout).not.toMatch(/p(@|%40)ss/);
});

test('a camera that hangs is a gap, and its new size is no event and moves no region', async ({ world }) => {
  prepare(world);
  const cam = await camera();
  await addWatch(world, 'porch', cam.url, ['--every', '100ms', '--region', '320,0,320,360']);
  await agent(world, 'start');
  await expect.poll(() => cam.fetches, PATIENT).toBeGreaterThan(3);
  const larger = async (shapes) =>
    sharp(await yard(shapes))
      .resize(1280)
      .toBuffer();
  const [empty, outside, inside] = await Promise.all(['', person(200), person(500)].map(larger));
  cam.fault = () => Object.assign(cam, { fault: undefined, idle: empty, shots: [empty, outside, empty, inside] });
  const [{ images }] = await settled(world, 1);
  expect(images.map(({ original }) => original.bytes)).toEqual([inside.length]);
  expect(await timeline(world, 'gap')).toMatchObject([
    { reason: 'The camera did not answer within 10 s.', until: expect.any(String) },
  ]);
});

test('a file that cannot be stored waits until it can, and the cause is named', async ({ world }) => {
  prepare(world);
  await addWatch(world, 'inbox', world.pics);
  const db = new DatabaseSync(world.murPath('agents/eye/conversations.db'), { timeout: 5000 });
  db.exec("CREATE TRIGGER no_room BEFORE INSERT ON turns BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END");
  world.file('new.jpg', await yard());
  await agent(world, 'start');
  await expect.poll(async () => (await agent(world, 'status')).stdout, PATIENT).toMatch(/fault .*disk is full/);
  db.exec('DROP TRIGGER no_room');
  db.close();
  expect(await settled(world, 1)).toMatchObject([{ text: 'An answer.' }]);
  expect(world.server.requests).toHaveLength(1);
});

test('the post token opens the webhook alone, and reads nothing', async ({ world }) => {
  prepare(world);
  const { url } = await world.expose();
  const { postToken } = JSON.parse((await agent(world, 'expose', '--json')).stdout);
  const [path, body] = [world.file('granted.jpg', await yard(person(9))), await yard()];
  const post = async (to) =>
    (await fetch(new URL(to, url), { method: 'POST', body, headers: { authorization: `Bearer ${postToken}` } })).status;
  const wrong = ['/', '/webhook?context=private', `/webhook?image_url=file://${path}`];
  expect(await Promise.all([`/webhook?text=See ${path} too`, ...wrong].map(post))).toEqual([200, 401, 400, 400]);
  expect(world.server.requests.map((seen) => [seen.pictures.length, toolsOf(seen)])).toEqual([[1, []]]);
  expect(world.server.last.text).not.toContain('You may read');
  expect(await timeline(world, 'event', '--watch', 'webhook')).toMatchObject([{ text: 'An answer.' }]);
});

test('watch add refuses what is wrong, and stores nothing', async ({ world }) => {
  prepare(world);
  const { url } = await camera();
  const wrong = [
    [join(world.pics, 'typo'), [], 'is not there'],
    ['ftp://127.0.0.1/a', [], 'cannot watch a URL that starts with ftp://'],
    [url.replace('word', 'wort'), [], 'refused the login'],
    [url.replace('%40', '#'), [], 'write # as %23'],
    [url, ['--region', '700,0,9,9'], 'which is 640×360'],
    [url, ['--out', 'a.csv'], '--out does not go with a camera'],
    [world.pics, ['--fields', 'parcel', '--when', 'parcle', '--run', 'true'], 'The fields are: parcel'],
    [world.pics, ['--run', 'no-such-program x'], 'which is no program'],
  ];
  for (const [source, flags, words] of wrong) {
    const { stderr } = await addWatch(world, 'w', source, flags, { exit: 2 });
    expect(stderr).toContain(words);
    expect(stderr).not.toContain('ss%20wor');
  }
  expect((await world.mur(['agent', 'watch', 'list', 'eye', '--json'])).stdout.trim()).toBe('[]');
  const { stderr } = await world.mur(['agent', 'send', 'eye', 'Who?', '--image', 'rtsp://127.0.0.1/a'], { exit: 2 });
  expect(stderr).toContain('cannot take an RTSP stream');
});

test("the service's own command and signal let a running turn finish", async ({ world }) => {
  prepare(world);
  const { stdout } = await agent(world, 'install-service', '--dry-run');
  const [, script, ...args] = /^ExecStart=(.*)/m
    .exec(stdout)[1]
    .match(/"[^"]*"/g)
    .map((word) => JSON.parse(word));
  const service = world.spawn(args, { script });
  const closed = once(service, 'close');
  await expect.poll(() => existsSync(world.murPath('agents/eye/agent.sock')), PATIENT).toBe(true);
  const gate = world.server.gate();
  const turn = world.send('Wait.');
  await gate.reached;
  service.kill(/^KillSignal=(.*)/m.exec(stdout)[1]);
  await expect
    .poll(() => readFileSync(world.murPath('agents/eye/agent.log'), 'utf8'), PATIENT)
    .toContain('ending once');
  gate.open();
  expect([(await turn).text, (await closed)[0]]).toEqual(['At last.', 0]);
});

test('a service is restarted by its manager, and starts no successor itself', async ({ world }) => {
  prepare(world);
  expect((await agent(world, 'install-service', '--dry-run')).stdout).toContain('"MUR_SERVICE=1"');
  const launch = () => world.spawn(['agent', 'run', 'eye'], { env: { ...world.env, MUR_SERVICE: '1' } });
  const closed = once(launch(), 'close');
  await expect.poll(() => existsSync(world.murPath('agents/eye/agent.sock')), PATIENT).toBe(true);
  const restarted = agent(world, 'restart');
  await closed;
  expect((await world.agents())[0].status).toBe('stopped');
  const { pid } = launch();
  expect((await restarted).stdout).toContain('eye is running.');
  expect((await world.agents())[0].pid).toBe(pid);
});
