// The chat in a terminal, and a real X server for its clipboard.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { openTerminal } from './terminal.ts';

export async function openChat(world, flags = [], variables = []) {
  world.model('chat', {}, { other: world.entry('chat', { model: 'other' }) });
  world.agent();
  const chat = openTerminal(world, ['agent', 'cli', 'eye', ...flags], variables);
  await chat.shows('eye · eyes');
  return chat;
}

/** Gives a way to copy to its clipboard. */
export async function openDisplay(world) {
  const server = spawn('Xvfb', ['-displayfd', '1'], { stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void server.kill());
  world.env.DISPLAY = `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
  const xclip = (args, more) => spawnSync('xclip', ['-selection', 'clipboard', ...args], { env: world.env, ...more });
  return async (type, input) => {
    xclip(['-target', type], { input, stdio: ['pipe', 'ignore', 'ignore'] });
    await expect.poll(() => String(xclip(['-out', '-target', 'TARGETS']).stdout)).toContain(type);
  };
}
