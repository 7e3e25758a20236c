import { mkdirSync } from 'node:fs';
import { expect } from 'vitest';
import { failureOf } from '../../src/base/errors.ts';
import { test } from '../support/world.ts';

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
