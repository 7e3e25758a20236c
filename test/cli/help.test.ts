import { expect } from 'vitest';
import { test } from '../support/world.ts';

/** The names of the commands under each heading of a help text. */
function groupsOf(help: string): Record<string, string[]> {
  const sections = [...help.matchAll(/^(\S.*):\n((?: {2}.*\n)+)/gm)];
  return Object.fromEntries(
    sections
      .filter(([, heading]) => heading !== 'Options' && heading !== 'Examples')
      .map(([, heading, lines]) => [heading, lines.match(/(?<=^ {2})[a-z-]+/gm)]),
  );
}

test('mur --help groups the commands by job', async ({ world }) => {
  expect(groupsOf((await world.mur(['--help'])).stdout)).toEqual({
    'Ask a model': ['look', 'chat', 'web'],
    'Read, search, compare and mask files': ['text', 'find', 'cache', 'diff', 'redact'],
    'Run agents, or give eyes to another program': ['agent', 'mcp'],
    'Choose a model': ['setup', 'model'],
    Help: ['help'],
  });
});

test('mur agent --help groups its commands too', async ({ world }) => {
  expect(groupsOf((await world.mur(['agent', '--help'])).stdout)).toEqual({
    'Set one up': expect.arrayContaining(['create', 'perm', 'mcp']),
    'Talk to it': ['cli', 'send', 'history', 'forget'],
    'Watch a camera or a folder': ['watch', 'events'],
    'Run it': expect.arrayContaining(['start', 'stop', 'expose']),
    Help: ['help'],
  });
});
