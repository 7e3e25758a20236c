// The chat in a terminal, and the clipboard of a real X server.
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { openChat, openDisplay } from '../support/chat.ts';
import { cutPng, numbered, png } from '../support/draw.ts';
import { openTerminal } from '../support/terminal.ts';
import { fates, test } from '../support/world.ts';

test('a dropped file is attached, from outside the grants too, and a withheld one says why', async ({ world }) => {
  const chat = await openChat(world);
  const [good, cut] = [world.file("../it's good.png", await png()), world.file('../cut.png', await cutPng())];
  chat.paste(
    `${good.replace(/[ ']/g, '\\$&')} '${cut}' ${pathToFileURL(world.file('../notes.txt', 'A note.'))} ${cut} `,
  );
  await chat.shows("Attached: it's good.png, cut.png, notes.txt, cut.png");
  chat.press('BSpace');
  await chat.enter('Compare.');
  await chat.shows(
    /> Compare\. \[it's good\.png\] \[cut\.png\] \[notes\.txt\]\n ✓ it's good\.png 200×120\n ✗ cut\.png not shown: The PNG ends early/,
  );
  expect(world.server.last).toMatchObject({ pictures: [await png()], text: expect.stringContaining('A note.') });
});

test('a zoom shows as it happens, Markdown is drawn, and no control character gets through', async ({ world }) => {
  const chat = await openChat(world);
  const path = world.file('\x1b]0;owned\x07<b>.png', await png());
  world.server.steps.push({ calls: [['view_image', { path, region: { x: 0, y: 0, width: 50, height: 50 } }]] });
  const gate = world.server.gate({ text: '**Bold** \x1b]0;owned\x07<i>tag</i>\n\n- [here](https://example.com/a)' });
  await chat.enter('Zoom.');
  await chat.shows(/· view_image [\s\S]*<b>\.png is on its way[\s\S]*Looking…/);
  gate.open();
  await chat.shows(
    /✓ .*<b>\.png 200×120 → 400×400\n\n Bold \]0;owned<i>tag<\/i>\n\n - here \(https:\/\/example\.com\/a\)/,
  );
  expect(chat.raw()).not.toContain('\x1b]0;');
});

test('pasted lines are one message, ↑ recalls it, and Tab completes a path', async ({ world }) => {
  const chat = await openChat(world);
  chat.paste('One.\nTwo.');
  chat.press('Enter');
  // Until the turn has ended, Ctrl+C would cancel it, and not clear the editor.
  await chat.shows(/An answer\.\s+─/);
  expect(world.server.last.body.messages.at(-1).content).toMatch(/^One\.\nTwo\./);
  chat.press('Up');
  await chat.shows(/─\n One\.\n Two\.\n─/);
  chat.press('C-c');
  world.file('holiday.png', await png());
  chat.type('/image holi');
  chat.press('Tab');
  await chat.shows(' /image holiday.png');
  await chat.enter('');
  await chat.shows('Attached: holiday.png');
});

test.for(['Escape', 'C-c'])('%s cancels the turn, and the chat goes on', async (key, { world }) => {
  const chat = await openChat(world);
  const gate = world.server.gate();
  await chat.enter('Think.');
  await gate.reached;
  chat.press(key);
  await chat.shows('Canceled.');
  await chat.enter('Hello.');
  await chat.shows('An answer.');
  chat.press('C-d');
  await chat.shows('exit 0');
});

test('--resume shows the conversation, /model keeps it, and /new leaves it', async ({ world }) => {
  world.model();
  world.agent();
  await world.send(['Earlier.', '--image', world.file('a.png', await png())]);
  const chat = await openChat(world, ['--resume']);
  await chat.shows(/> Earlier\. \[a\.png\]\n ✓ a\.png 200×120\n\n An answer\./);
  for (const [line, words] of [
    ['/model nobody', 'There is no model'],
    ['/nonsense', 'There is no command'],
    ['/model other', 'eye · other'],
  ]) {
    await chat.enter(line);
    await chat.shows(words);
  }
  await chat.enter('Again.');
  await chat.shows(/Again\.\n\n An answer/);
  expect(world.server.last).toMatchObject({ body: { model: 'other' }, pictures: [await png()] });
  await chat.enter('/new');
  await chat.shows('A new conversation');
  await chat.enter('Afresh.');
  await chat.shows(/Afresh\.\n\n An answer/);
  expect(world.server.last.pictures).toEqual([]);
  await chat.enter('/exit');
  await chat.shows('exit 0');
});

test('Ctrl+V attaches the clipboard, and a terminal that can is sent the picture', async ({ world }) => {
  const copy = await openDisplay(world);
  const chat = await openChat(world, [], ['-u', 'TMUX', 'TERM=xterm-kitty', 'KITTY_WINDOW_ID=1']);
  chat.press('C-v');
  await chat.shows('The clipboard holds no picture.');
  await copy('image/png', await png());
  chat.press('C-v');
  await chat.shows('Attached: clipboard');
  await chat.enter('What?');
  await expect.poll(chat.raw, { timeout: 30_000 }).toContain('\x1b_Ga=T');
  expect(world.server.last.pictures).toEqual([await png()]);
});

test('a picture of an answer is drawn where the terminal can, and named elsewhere; /save writes it', async ({
  world,
}) => {
  const marks = [{ box: { x: 20, y: 20, width: 40, height: 30 }, label: 'The fuse' }];
  const show = { calls: [['show_image', { path: world.file('a.png', await png()), marks }]] };
  const plain = await openChat(world);
  world.server.steps.push(show);
  await plain.enter('Where?');
  await plain.shows('1. The fuse');
  await plain.shows('/pictures/');
  await plain.shows('An answer.');
  await plain.enter('/save kept');
  await plain.shows('Saved ');
  const [saved] = readdirSync(join(world.pics, 'kept'));
  expect(readFileSync(join(world.pics, 'kept', saved))).toEqual(world.server.last.pictures[0]);

  const kitty = await openChat(world, ['--resume'], ['-u', 'TMUX', 'TERM=xterm-kitty', 'KITTY_WINDOW_ID=1']);
  await expect.poll(kitty.raw, { timeout: 30_000 }).toContain('\x1b_Ga=T');
});

test('look --clipboard takes a picture or a copied file, and exits 3 without one', async ({ world }) => {
  world.model();
  const look = async (exit) =>
    JSON.parse((await world.mur(['look', 'What?', '--clipboard', '--json'], { exit })).stdout);
  expect((await look(3)).images[0].detail).toContain('no display');
  const copy = await openDisplay(world);
  await copy('UTF8_STRING', 'words');
  expect(fates(await look(3))).toEqual(['not-found']);
  await copy('text/uri-list', `${pathToFileURL(world.file('a b.png', await numbered(1)))}\r\n`);
  await look(0);
  expect(world.server.last.pictures).toEqual([await numbered(1)]);

  // Wayland is asked first. This stands in for its command.
  const picture = world.file('b.png', await numbered(2));
  chmodSync(
    world.file(
      'bin/wl-paste',
      `#!/bin/sh\ncase "$*" in --list-types) echo image/png;; *image/png) cat ${picture};; esac`,
    ),
    0o755,
  );
  Object.assign(world.env, { WAYLAND_DISPLAY: 'w', PATH: `${world.pics}/bin:${world.env.PATH}` });
  await look(0);
  expect(world.server.last.pictures).toEqual([await numbered(2)]);
});

test('piped, it stays plain, and stops at a picture that is not there', async ({ world }) => {
  world.model();
  world.agent();
  world.file('a.png', await png());
  const { stdout } = await world.mur(['agent', 'cli', 'eye'], {
    stdin: '/image a.png\nWhat?\n/image gone.png\nAnd this?\n',
    exit: 1,
  });
  expect([stdout, world.server.requests.map(({ pictures }) => pictures.length)]).toEqual(['An answer.\n', [1]]);
});

test("when mur answers for the built-in model, the receipt's words are not repeated", async ({ world }) => {
  world.agent();
  const chat = openTerminal(world, ['agent', 'cli', 'eye']);
  await chat.shows('eye · builtin');
  await chat.enter(`What is in ${world.file('cut.png', await cutPng())}?`);
  await chat.shows('The model was not asked');
  expect(chat.screen().match(/ends early/g)).toHaveLength(1);
});

test('no picture stays on its way when the agent dies', async ({ world }) => {
  const chat = await openChat(world);
  const gate = world.server.gate();
  chat.paste(world.file('a.png', await png()));
  await chat.enter('Look.');
  await gate.reached;
  process.kill((await world.agents())[0].pid, 'SIGKILL');
  await chat.shows(/\[a\.png\]\n ✗ a\.png not shown: The turn ended before.*\n eye ended before it answered/);
});

test('a message that did not get through keeps its files', async ({ world }) => {
  const chat = await openChat(world);
  await world.mur(['agent', 'stop', 'eye']);
  world.model('chat', { secret: 'env:NO_KEY' });
  chat.paste(world.file('a.png', await png()));
  await chat.enter('Look.');
  await chat.shows(/has no key[\s\S]*Attached: a\.png/);
  world.model();
  chat.press('Up');
  await chat.enter('');
  await chat.shows('An answer.');
  expect(world.server.last.pictures).toEqual([await png()]);
});

test('Enter waits for a slow clipboard', async ({ world }) => {
  const picture = world.file('a.png', await png());
  const script = `#!/bin/sh\nsleep 0.5\ncase "$*" in --list-types) echo image/png;; *) cat ${picture};; esac`;
  chmodSync(world.file('bin/wl-paste', script), 0o755);
  const chat = await openChat(world, [], ['WAYLAND_DISPLAY=w', `PATH=${world.pics}/bin:${world.env.PATH}`]);
  chat.press('C-v');
  await chat.enter('What?');
  await chat.shows('An answer.');
  expect(world.server.last.pictures).toEqual([await png()]);
});

test('a stopped and a killed turn keep their text and receipts, also after --resume', async ({ world }) => {
  const chat = await openChat(world);
  for (const name of ['a', 'b']) {
    world.server.steps.push({ text: `Half of ${name}`, stall: true });
    chat.paste(world.file(`${name}.png`, await png()));
    await chat.enter('Look.');
    await chat.shows(`Half of ${name}`);
    if (name === 'a') chat.press('Escape');
    else process.kill((await world.agents())[0].pid, 'SIGKILL');
    await chat.shows(name === 'a' ? 'Canceled.' : 'eye ended before it answered');
  }
  const both = /✓ a\.png 200×120\n\n Half of a\n Canceled\.[\s\S]*✓ b\.png 200×120\n\n Half of b\n /.source;
  await chat.shows(new RegExp(`${both}eye ended`));
  expect((await world.agents())[0].status).toBe('stopped');
  const resumed = openTerminal(world, ['agent', 'cli', 'eye', '--resume']);
  await resumed.shows(new RegExp(`${both}The agent ended during this turn`));
});
