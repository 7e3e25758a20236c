// Writing messages in the terminal chat: attaching, queueing, and the commands.
import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { markdown } from '../../src/cli/chat/widgets.ts';
import { openChat, openDisplay } from '../support/chat.ts';
import { numbered, png } from '../support/draw.ts';
import { typedPdf } from '../support/pdf.ts';
import { openTerminal } from '../support/terminal.ts';
import { test } from '../support/world.ts';

/** Without the time that follows each. */
const questions = ({ server }) =>
  server.requests.map(({ body }) => /^[^[]*/.exec(body.messages.at(-1).content)[0].trim());

function typeLines(chat, ...lines) {
  for (const line of lines) {
    chat.type(line);
    chat.press('Enter');
  }
}

test('`mur chat` needs no agent, counts tokens, and follows the default model', async ({ world }) => {
  world.model('chat', {}, { other: world.entry('chat', { model: 'other' }) });
  const chat = openTerminal(world, ['chat']);
  await chat.shows('assistant · eyes · /help');
  for (const line of ['One.', 'Two.']) await chat.enter(line);
  await chat.shows('assistant · eyes · 20 tokens in, 10 out');

  await world.mur(['model', 'default', 'other']);
  await world.mur(['chat', '--resume'], { stdin: 'Three.\n' });
  expect(world.server.last).toMatchObject({ body: { model: 'other' }, text: expect.stringContaining('Two.') });
  await chat.shows('assistant · other');
});

test('@ completes a path and attaches the file, unless it was pasted', async ({ world }) => {
  const chat = await openChat(world);
  world.file('../far/my car.png', await png());
  const secret = world.file('../secret.txt', 'The code is 4711.');
  chat.type('Is @../fa');
  await chat.shows('→ far/');
  chat.press('Tab');
  chat.type('m');
  await chat.shows('→ my car.png');
  chat.press('Enter');
  chat.paste(`like @${secret} ?`);
  await chat.shows(/Is @"\.\.\/far\/my car\.png" like[\s\S]*Attached: my car\.png\n/);
  await chat.enter('');
  await chat.shows('An answer.');
  expect(world.server.last.pictures).toEqual([await png()]);
  expect(world.server.last.text).not.toContain('4711');
});

test('/image takes patterns and pages, and says what it cannot find', async ({ world }) => {
  world.model();
  world.agent();
  for (const n of [10, 2]) world.file(`my scans/${n}.png`, await numbered(n));
  world.file('[draft] 2', await numbered(3));
  world.file('a.pdf', typedPdf(['First page', 'Second page', 'Third page']));
  const chat = (lines, exit = 0) => world.mur(['chat', 'eye'], { stdin: `${lines.join('\n')}\n`, exit });

  await chat(['/image my scans/*.png', '/image [draft] 2', 'What?']);
  expect(world.server.last.pictures).toEqual(await Promise.all([2, 10, 3].map((n) => numbered(n))));
  for (const written of ['a.pdf 2-3', '*.pdf --pages 2, 3']) {
    await chat([`/image ${written}`, 'What?']);
    expect(world.server.last.pictures).toHaveLength(2);
    expect(world.server.last.text).not.toContain('First page');
  }
  const faults = { 'a.pdf *.jpg': 'no file *.jpg.', 'a.pdf 3-1': 'Give pages', 'my scans': 'is a folder' };
  for (const [written, words] of Object.entries(faults)) {
    expect((await chat([`/image ${written}`, 'What?'], 1)).stderr).toContain(words);
  }
});

test('what is typed during a turn is sent after it, each message with its own files', async ({ world }) => {
  const chat = await openChat(world);
  world.file('a.png', await png());
  const gate = world.server.gate();
  await chat.enter('Think.');
  await gate.reached;
  typeLines(chat, 'One.\\', 'Two.', '/image a.png', 'Three.', 'Oops.');
  await chat.shows(/Queued: One\. Two\.\n Queued: Three\. \[a\.png\]\n Queued: Oops\./);
  chat.press('Up');
  await chat.shows(/\[a\.png\]\n─+\n Oops\./);
  gate.open();
  await chat.shows(/✓ a\.png 200×120\n\n An answer/);
  expect(questions(world)[1]).toBe('One.\nTwo.');
  expect(world.server.requests.map(({ pictures }) => pictures.length)).toEqual([0, 0, 1]);
});

test('a canceled turn gives the queued messages back', async ({ world }) => {
  const chat = await openChat(world);
  const gate = world.server.gate();
  await chat.enter('Think.');
  await gate.reached;
  chat.paste(world.file('a.png', await png()));
  typeLines(chat, 'Next.');
  await chat.shows('Queued: Next.');
  chat.press('Escape');
  await chat.shows(/Canceled\.\s+─+\n Next\.\n─+\n Attached: a\.png/);
  expect(questions(world)).toEqual(['Think.']);
});

test('/resume offers the conversations, and /retry replaces the last answer', async ({ world }) => {
  world.model();
  world.agent();
  world.server.steps.push({ text: 'A pear.' });
  await world.send(['Which fruit?', '--image', world.file('a.png', await png())]);
  await world.send('Which car?');
  const chat = await openChat(world);
  await chat.enter('/retry');
  await chat.shows('Nothing has been asked yet');
  await chat.enter('/resume boat');
  await chat.shows('no earlier conversation with the words "boat"');
  await chat.enter('/resume');
  await chat.shows(/→ Which car\? .*1 turn\n +Which fruit\?/);
  chat.press('Down', 'Enter');
  await chat.shows('A pear.');
  await chat.enter('/retry');
  await chat.shows(/↻ Which fruit\? \[a\.png\]\n ✓ a\.png 200×120\n\n An answer/);
  expect(world.server.last).toMatchObject({ pictures: [await png()], text: expect.not.stringContaining('pear') });

  const resumed = await openChat(world, ['--resume']);
  await resumed.shows('An answer.');
  expect(resumed.screen()).not.toContain('pear');
});

test('/retry sends a message that never arrived, and not the one before it', async ({ world }) => {
  const chat = await openChat(world);
  await chat.enter('One.');
  await chat.shows(/An answer\.\s+─/);
  await world.mur(['agent', 'stop', 'eye']);
  world.model('chat', { secret: 'env:NO_KEY' });
  await chat.enter('Two.');
  await chat.shows('has no key');
  world.model();
  await chat.enter('/retry');
  await chat.shows(/Two\.\n\n An answer/);
  expect(questions(world)).toEqual(['One.', 'Two.']);
});

test('/copy copies the Markdown, through the terminal where there is no display', async ({ world }) => {
  const [first, rest] = ['**Café**', '```sh\nls\n```'];
  const text = `${first}\n\n${rest}`;
  const remote = await openChat(world);
  world.server.steps.push({ text: first, calls: [['list_dir', { path: '.' }]] });
  const gate = world.server.gate({ text: rest });
  typeLines(remote, 'Hello.', '/copy');
  await remote.shows('Queued: /copy');
  gate.open();
  await expect.poll(remote.raw, { timeout: 30_000 }).toContain(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);

  await openDisplay(world);
  const local = await openChat(world, ['--resume']);
  await local.enter('/copy');
  await local.shows('Copied the last answer.');
  const paste = () => String(spawnSync('xclip', ['-selection', 'clipboard', '-out'], { env: world.env }).stdout);
  await expect.poll(paste).toBe(text);
});

test('a call names its file, a failed one says so, and so does an agent that is stopped', async ({ world }) => {
  const chat = await openChat(world);
  const region = { x: 5, y: 6, width: 50, height: 40 };
  world.server.steps.push(
    ({ text }) => ({ calls: [['view_image', { id: /img_\w+/.exec(text)[0], region }]] }),
    { calls: [['read_file', { path: 'gone.txt' }]] },
    { text: 'Half', stall: true },
  );
  chat.paste(world.file('a.png', await png()));
  await chat.enter('Zoom.');
  await chat.shows(/· view_image a\.png, 50×40 at 5,6[\s\S]*· read_file gone\.txt: failed[\s\S]*Half/);
  await world.mur(['agent', 'stop', 'eye']);
  await chat.shows('The agent was stopped during this turn.');
});

test.for([
  ['[Total]: 45.00'],
  ['20~25°C and 10~15°C'],
  ['2*3*4 m'],
  ['\\(a_1 * b_2 * c\\) and $x_i\\,y_i$'],
  ['[Write](mailto:a@example.com)', 'mailto:a@example.com'],
  ['[Map](https://example.com/?a=1&amp;b=2)', '?a=1&b=2'],
  ['![Map](https://example.com/a.png)', 'https://example.com/a.png'],
])('all of %s can be read', ([written, shown = written]) => {
  expect(markdown(written).render(80).join('\n')).toContain(shown);
});
