// A command in a real pseudo-terminal, with tmux to read its screen.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { ROOT } from './world.ts';

let opened = 0;

export function openTerminal(world, args, variables = []) {
  const env = { ...world.env, LANG: 'C.UTF-8' };
  const socket = join(world.home, `tmux${++opened}`);
  const tmux = (words, input?) => execFileSync('tmux', ['-S', socket, ...words], { env, input, encoding: 'utf8' });
  const raw = `${socket}.raw`;
  const command = ['env', ...variables, process.execPath, join(ROOT, 'dist/mur.cjs'), ...args];
  const script = '"$@"; echo "exit $?"; sleep 600';
  tmux([
    'new-session',
    '-d',
    '-x',
    '100',
    '-y',
    '50',
    '-c',
    world.pics,
    'sh',
    '-c',
    script,
    'sh',
    ...command,
    ';',
    'pipe-pane',
    `cat > ${raw}`,
  ]);
  const server = Number(tmux(['display-message', '-p', '#{pid}']));
  onTestFinished(() => void process.kill(server));

  const screen = () => tmux(['capture-pane', '-p', '-S', '-200']).replace(/ +$/gm, '');
  return {
    screen,
    /** All that was written to the terminal. */
    raw: () => readFileSync(raw, 'latin1'),
    press: (...keys) => tmux(['send-keys', ...keys]),
    type: (text) => tmux(['send-keys', '-l', text]),
    paste: (text) => tmux(['load-buffer', '-', ';', 'paste-buffer', '-p'], text),
    shows: (words) => expect.poll(screen, { timeout: 30_000 }).toMatch(words),
    async enter(text) {
      await expect.poll(screen, { timeout: 30_000 }).not.toMatch(/Looking…|One moment…/);
      this.type(text);
      this.press('Enter');
    },
  };
}
