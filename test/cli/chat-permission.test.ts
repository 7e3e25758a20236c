// A refused read in the terminal chat, and who can lift the refusal.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'vitest';
import { continuation, permissionQuestion } from '../../src/cli/chat/permission.ts';
import { openChat } from '../support/chat.ts';
import { png } from '../support/draw.ts';
import { openTerminal } from '../support/terminal.ts';
import { test } from '../support/world.ts';

const QUESTION = 'Type y or n';
const profile = (world) => readFileSync(world.murPath('agents/eye/profile.yaml'), 'utf8');

test('a yes grants the folder, and the question is answered before the queued one', async ({ world }) => {
  const chat = await openChat(world);
  const path = world.file('../far/a.png', await png());
  const gate = world.server.gate({ calls: [['view_image', { path }]] });
  world.server.steps.push({ text: 'I may not.' }, { calls: [['view_image', { path }]] }, { text: 'A car.' });
  await chat.enter('Look around.');
  await gate.reached;
  // Typed before there was a question, so it is a message.
  chat.type('y');
  chat.press('Enter');
  await chat.shows('Queued: y');
  gate.open();
  await chat.shows(`Allow eye to read this folder, and all in it, from now on?\n   ${dirname(path)}\n`);
  expect(profile(world)).not.toContain('far');

  await chat.enter('y');
  await chat.shows(/↻ Look around\.[\s\S]*✓ a\.png[\s\S]*A car\.\n\n > y\n\n An answer/);
  expect(profile(world)).toContain(dirname(path));
  expect(world.server.last.text).not.toContain('I may not.');
});

test.for(['n', 'Escape', 'yes, but why?'])(
  '%s grants nothing, and is asked again only by /retry',
  async (reply, { world }) => {
    const chat = await openChat(world);
    const question = `What is in ${world.file('../far/a.png', await png())}?`;
    await chat.enter(question);
    await chat.shows(/a\.png not shown: eye may not read it until you allow that\.[\s\S]*Type y or n/);
    if (reply === 'Escape') chat.press(reply);
    else await chat.enter(reply);
    await expect.poll(chat.screen, { timeout: 30_000 }).not.toContain(QUESTION);
    world.server.otherwise = { text: 'Still nothing.' };
    for (const line of [question, 'Done?']) await chat.enter(line);
    await chat.shows(/Done\?\n\n Still nothing/);
    expect(profile(world)).not.toContain('far');
    await chat.enter(question);
    await chat.enter('/retry');
    await chat.shows(QUESTION);
  },
);

test('a script cannot say yes', async ({ world }) => {
  world.model();
  world.agent();
  const path = world.file('../far/a.png', await png());
  await world.mur(['chat', 'eye'], { stdin: `What is in ${path}?\ny\n/retry\n` });
  expect(profile(world)).not.toContain('far');
  expect(world.server.requests.flatMap(({ pictures }) => pictures)).toEqual([]);
});

test('what is on the deny list is not offered', async ({ world }) => {
  world.model();
  world.server.steps.push({ calls: [['read_file', { path: world.file('../.ssh/id', 'A key.') }]] });
  const chat = openTerminal(world, ['chat']);
  await chat.shows('assistant · eyes');
  await chat.enter('Go.');
  await chat.shows(/id: refused[\s\S]*An answer\.\s+─/);
  expect(chat.screen()).not.toContain(QUESTION);
});

test('a turn that has acted goes on and is not repeated, and a path adds no lines to the question', () => {
  const after = (name) => continuation([{ type: 'tool', name }], ['/a']);
  expect([after('list_dir'), after('mcp__mail__send')]).toEqual([undefined, 'You may now read /a. Go on.']);
  expect(permissionQuestion('/a\nb\x1b[2K', 'eye').split('\n')[1]).toBe('  /a\\nb\\u001b[2K');
});

test('a file of this folder that is named without a path is not called missing', async ({ world }) => {
  world.file('a.png', await png());
  const chat = openTerminal(world, ['chat']);
  await chat.shows('assistant · builtin');
  await chat.enter('What is in a.png?');
  await chat.shows('assistant may not read this folder. To attach the file, write @a.png');
});
