import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { expect } from 'vitest';
import { failureOf } from '../../src/base/errors.ts';
import { ROOT, test } from '../support/world.ts';

test('a lock that cannot be written is named', async ({ world }) => {
  world.model();
  // Permissions would not stop root.
  mkdirSync(world.murPath('edit.lock'));
  expect((await world.mur(['model', 'default', 'eyes'], { exit: 1 })).stderr).toContain(
    `Cannot write ${world.murPath('edit.lock')}.\nCheck the owner`,
  );
});

test("the system's refusal gets a remedy", () => {
  const error = Object.assign(new Error("EACCES: permission denied, mkdir '/a'"), { code: 'EACCES' });
  expect(failureOf(error).message).toBe(`${error.message}\nCheck its owner and permissions.`);
});

test.skipIf(!existsSync('/dev/full'))('a result that cannot be written is a failure', ({ world }) => {
  const command = ['-c', '"$@" > /dev/full', 'sh', process.execPath, `${ROOT}/dist/mur.cjs`, 'model', 'list'];
  const { status, stderr } = spawnSync('sh', command, { env: world.env, encoding: 'utf8' });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^mur: ENOSPC.*\nFree some disk space.*\n$/)]);
});

test.skipIf(!existsSync('/dev/full'))('remarks that cannot be written do not end the work', ({ world }) => {
  const look = ['look', 'What?', `${ROOT}/examples/dashboard.png`, 'gone.png', '--each', '--dry-run', '--jobs', '1'];
  const command = ['-c', '"$@" 2> /dev/full', 'sh', process.execPath, `${ROOT}/dist/mur.cjs`, ...look];
  const { status, stdout } = spawnSync('sh', command, { env: world.env, encoding: 'utf8' });
  expect([status, stdout.trim().split('\n').length]).toEqual([3, 2]);
});

test('a folder that cannot be made gets a remedy', () => {
  const error = Object.assign(new Error("ENOENT: no such file or directory, mkdir '/a'"), { code: 'ENOENT' });
  expect(failureOf(error).message).toContain('to a folder that can be written to.');
});

test('an agent whose profile cannot be written is not left half made', async ({ world }) => {
  const create = [process.execPath, `${ROOT}/dist/mur.cjs`, 'agent', 'create', 'late'];
  const noRoom = ['-c', 'trap "" XFSZ; ulimit -f 0; "$@"', 'sh', ...create];
  expect(spawnSync('sh', noRoom, { env: world.env }).status).toBe(1);
  expect(existsSync(world.murPath('agents/late/profile.yaml'))).toBe(false);
  await world.mur(['agent', 'create', 'late']);
});
