// No answer from a file name.
import { expect } from 'vitest';
import { cutPng, fixture, noise, numbered, png } from '../support/draw.ts';
import { APIS } from '../support/stand-in.ts';
import { fates, test } from '../support/world.ts';

const guessing = ({ pictures, text }) => ({
  text: pictures.length ? 'Four colours.' : /image not shown/.test(text) ? 'I did not get it.' : 'A stop sign.',
});

for (const api of APIS) {
  test(`${api}: a guess is neither streamed nor kept, and the model is asked again with the picture`, async ({
    world,
  }) => {
    world.model(api);
    world.agent();
    world.server.otherwise = guessing;
    await world.mur(['agent', 'start', 'eye']);
    const parts = [{ text: `What is in ${world.file('stop sign.png', await png())}?` }];
    const events = await world.rpc('SendStreamingMessage', { message: { messageId: 'm', contextId: 'talk', parts } });
    expect(JSON.stringify(events)).not.toContain('A stop sign.');
    expect(events.at(-1).result.statusUpdate.status.message.parts).toEqual([{ text: 'Four colours.' }]);

    await world.send(['And now?', '--context', 'talk']);
    expect(world.server.last.text).not.toContain('A stop sign.');
    expect(world.server.last.pictures).toHaveLength(1);
  });
}

test('a named picture that cannot be shown brings the notice, or with --require-images exit code 3', async ({
  world,
}) => {
  world.model();
  world.agent();
  world.server.otherwise = guessing;
  const question = `What is in ${world.file('stop.png', await cutPng())}?`;
  expect(await world.send(question)).toMatchObject({ text: 'I did not get it.', images: [{ reason: 'damaged' }] });
  world.server.steps.push({ calls: [['read_file', { path: 'stop.png' }]] });
  const strict = await world.send([question, '--require-images'], { exit: 3 });
  expect([strict.state, strict.error.code, fates(strict)]).toEqual(['failed', 'image-withheld', ['damaged']]);
});

test('a picture that read_file could not open is still opened before the answer counts', async ({ world }) => {
  world.model();
  world.agent();
  world.server.otherwise = guessing;
  for (const [name, bytes] of [
    ['a.heic', fixture('srgb.heic')],
    ['big.png', await noise(1200, 1200).png().toBuffer()],
  ]) {
    world.server.steps.push({ calls: [['read_file', { path: world.file(name, bytes) }]] });
    expect((await world.send(`What is in ${name}?`)).text).toBe('Four colours.');
  }
});

test('a bare name counts only when it is a file that the agent may read; an attachment is not opened twice', async ({
  world,
}) => {
  world.model();
  world.agent();
  const outside = world.file('../outside.png', await png());
  world.file('inside.png', await png());
  expect(fates(await world.send('Is outside.png or logo.png a good name?', { cwd: world.home }))).toEqual([]);
  expect(fates(await world.send('What is in inside.png?', { cwd: world.home }))).toEqual(['delivered']);
  expect(fates(await world.send([`What is in ${outside}?`, '--image', outside]))).toEqual(['delivered']);
  expect(fates(await world.send(`What is in ${world.file('no-extension', await png())}?`))).toEqual(['delivered']);
});

test('a name is found after @ and in unspaced text, and so is a relative folder in such a script', async ({
  world,
}) => {
  world.model();
  world.agent();
  const paths = await Promise.all(
    ['a.png', 'b.png', '照片/c.png'].map(async (name, i) => world.file(name, await numbered(i))),
  );
  const { images } = await world.send('@a.png 看看b.png和 照片/c.png');
  expect(images).toMatchObject(paths.map((name) => ({ name, status: 'delivered' })));
});

test('a path whose name reads like words is still a path when it cannot be opened', async ({ world }) => {
  world.model();
  world.agent();
  world.server.otherwise = guessing;
  const name = world.file('../outside/Photo of a stop sign.png', await png());
  expect(await world.send(`What is in ${name}?`)).toMatchObject({
    text: 'I did not get it.',
    images: [{ name, reason: 'not-permitted' }],
  });
  expect(fates(await world.send(`Search ${world.pics} for logo.png`))).toEqual([]);
});

test('a named path is not taken for an attachment of the same name from another folder', async ({ world }) => {
  world.model();
  world.agent();
  const pictures = await Promise.all([0, 1].map(numbered));
  world.file('a.png', pictures[1]);
  await world.send(['Compare with ./a.png', '--image', world.file('old/a.png', pictures[0])]);
  expect(world.server.last.pictures).toEqual(pictures);
});

test('for a model without tools, named pictures and texts come with the first request', async ({ world }) => {
  world.model('chat', { capabilities: ['chat', 'vision'] });
  world.agent();
  const paths = [
    world.file('a.png', await png()),
    world.file('b.svg', '<svg >plan</svg>'),
    world.file('../c.txt', 'private'),
  ];
  const turn = await world.send(`Compare ${paths.join(' and ')}.`);
  const [{ body, pictures, text }, ...more] = world.server.requests;
  expect([body.tools, pictures.length, more]).toEqual([undefined, 1, []]);
  expect(text).toMatch(/^\[image .*a\.png — image\/png[\s\S]*<svg >plan<\/svg>[\s\S]*file not shown: .*c\.txt/m);
  expect(turn.notices).toEqual([expect.stringMatching(/^c\.txt was not shown: eye may not read it/)]);
});

test('an attached text is not asked for again by its name, and what it mentions is not opened', async ({ world }) => {
  world.model('chat', { capabilities: ['chat', 'vision'] });
  world.agent();
  const content = `![](${world.file('a.png', await png())}) ![](/img/gone.png)`;
  const file = { filename: `${world.home}/notes.md`, mediaType: 'text/plain', raw: btoa(content) };
  const turn = await world.send([JSON.stringify({ parts: [{ text: 'Sum it up.' }, file] }), '--require-images']);
  expect([turn.images, turn.notices]).toMatchObject([
    [{ name: file.filename, status: 'delivered', sent: [] }],
    undefined,
  ]);
  expect(world.server.last.text).toContain(`\n${content}\n`);
});

test.for([
  ['the middle of its first line', 'word '.repeat(200_000)],
  ['line 2', `one\ntwo\n${'word '.repeat(200_000)}`],
])('the user is told that a long file reached the model only up to %s', async ([end, content], { world }) => {
  world.model('chat', { capabilities: ['chat', 'vision'] });
  world.agent();
  const turn = await world.send([`Sum up ${world.file('long.txt', content)}`]);
  expect(turn.notices).toEqual([`long.txt is too long for this model, which got it only up to ${end}.`]);
});
