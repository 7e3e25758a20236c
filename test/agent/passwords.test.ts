// A PDF with a password, in an agent: who can open it, for how long, and what is stored.
import { readdirSync } from 'node:fs';
import { zipSync } from 'fflate';
import { expect } from 'vitest';
import { openChat } from '../support/chat.ts';
import { expectNothingKept, LOCKED, PASSWORD } from '../support/locked.ts';
import { typedPdf } from '../support/pdf.ts';
import { sha256 } from '../support/stand-in.ts';
import { test } from '../support/world.ts';

const UNLOCK = ['--password', 'env:PDF'];

function prepare(world) {
  world.env.PDF = PASSWORD;
  world.model();
  world.agent();
  return ['How much?', '--image', world.file('pay.pdf', LOCKED)];
}

test('it opens for one conversation, until the agent stops, and only the locked file is stored', async ({ world }) => {
  const ask = prepare(world);
  world.server.steps.push({ calls: [['read_text', { path: `${world.pics}/pay.pdf` }]] });
  expect((await world.send([...ask, '--context', 'mine', ...UNLOCK])).images).toMatchObject([{ status: 'delivered' }]);
  await world.send(['And then?', '--context', 'mine']);
  expect(world.server.last.text.match(/Net pay 2,917\.45/g)).toHaveLength(2);
  expect(world.server.last.pictures).toHaveLength(2);

  world.server.steps.push({ calls: [['read_text', { path: `${world.pics}/pay.pdf` }]] });
  expect((await world.send([...ask, '--context', 'other'])).images).toMatchObject([{ password: 'missing' }]);
  expect(world.server.last.text).not.toContain('2,917');
  expectNothingKept(world);
  expect(readdirSync(world.murPath('agents/eye/pictures'))).toEqual([sha256(LOCKED)]);

  await world.mur(['agent', 'restart', 'eye']);
  const { notices } = await world.send(['And now?', '--context', 'mine']);
  expect(notices.join()).toContain('locked again');
  expect(world.server.last.text).toContain('locked again');
  expect(world.server.last.text).not.toContain('2,917');
  await world.send(['--retry', '--context', 'mine', ...UNLOCK]);
  expect(world.server.last.pictures).toHaveLength(2);
});

test.for([
  ['a model', {}],
  ['a describer', { capabilities: ['tools'], vision: { describer: 'other' } }],
])('its page with the differences marked reaches %s, and is not stored', async ([, entry], { world }) => {
  world.env.PDF = PASSWORD;
  world.model('chat', entry, { other: world.entry('chat') });
  world.agent();
  const open = typedPdf(['Draft']);
  const files = { a: world.file('draft.pdf', open), b: world.file('pay.pdf', LOCKED), page: 1 };
  world.server.steps.push({ calls: [['compare_images', files]] });
  const { images } = await world.send(['What changed?', ...UNLOCK]);
  const marked = images.find(({ name }) => name === 'differences-1.png');
  expect(marked.status).toBe(entry.vision ? 'described' : 'delivered');
  const ofDraft = images.filter(({ name }) => name === files.a).flatMap(({ sent }) => sent.map((it) => it.sha256));
  const allowed = [sha256(LOCKED), sha256(open), ...ofDraft];
  expect(readdirSync(world.murPath('agents/eye/pictures')).filter((name) => !allowed.includes(name))).toEqual([]);
});

test('a retry with the right password opens it, after one with a wrong one', async ({ world }) => {
  await world.send([...prepare(world), '--context', 'c'], { exit: null });
  const retry = async (reference) =>
    (await world.send(['--retry', '--context', 'c', '--password', reference], { exit: null })).images;
  expect(await retry('env:HOME')).toMatchObject([{ password: 'wrong' }]);
  expect(await retry('env:PDF')).toMatchObject([{ status: 'delivered' }]);
});

test("a deleted conversation's id does not inherit its password", async ({ world }) => {
  const ask = [...prepare(world), '--context', 'c'];
  await world.send([...ask, ...UNLOCK]);
  await world.mur(['agent', 'forget', 'eye', 'c']);
  expect((await world.send(ask, { exit: null })).images).toMatchObject([{ password: 'missing' }]);
});

test('the webhook takes it in the form, and not in the URL', async ({ world }) => {
  prepare(world);
  const { fetch } = await world.expose();
  const post = async (query, fields) => {
    const body = new FormData();
    body.set('file', new Blob([LOCKED]), 'pay.pdf');
    for (const [name, value] of Object.entries(fields)) body.set(name, value);
    return (await (await fetch(`/webhook${query}`, { method: 'POST', body })).json()).images;
  };
  expect(await post('', { password: PASSWORD })).toMatchObject([{ status: 'delivered' }]);
  expect(await post('', { password: 'other' })).toMatchObject([{ password: 'wrong' }]);
  expect(await post(`?password=${encodeURIComponent(PASSWORD)}`, {})).toMatchObject([{ password: 'missing' }]);
  expectNothingKept(world);
});

test('the chat asks for it without echo, and folds the many files beside it', async ({ world }) => {
  const notes = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`note${n}.txt`, Buffer.from(`Note ${n}`)]));
  world.file('post.zip', Buffer.from(zipSync({ ...notes, 'pay.pdf': LOCKED })));
  const chat = await openChat(world);
  await chat.enter('How much? @post.zip ');
  await chat.shows(
    /✓ post\.zip\n {3}✓ 5 files inside: note1\.txt.*\n {3}✗ post\.zip!\/pay\.pdf not shown: The PDF needs a password\.\n/,
  );
  await chat.shows('Password for post.zip!/pay.pdf');
  chat.type('swordfish');
  chat.press('Enter');
  await chat.shows(/password is wrong[\s\S]*Password for/);
  chat.paste(PASSWORD);
  await chat.shows('•'.repeat(PASSWORD.length));
  chat.press('Enter');
  await chat.shows('✓ 6 files inside');
  expect(world.server.last.text).toContain('2,917.45');
  expect(chat.raw()).not.toMatch(/swordfish|Wiese/);
  expectNothingKept(world);
});
