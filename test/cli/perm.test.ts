import { expect } from 'vitest';
import { test } from '../support/world.ts';

test('a denial that covers nothing says so', async ({ world }) => {
  world.agent();
  world.file('a.png', '');
  expect((await world.mur(['agent', 'perm', 'deny-path', 'eye', 'a.png'])).stderr).toBe('');
  expect((await world.mur(['agent', 'perm', 'deny-path', 'eye', '*.png'])).stderr).toContain(
    `there is no ${world.pics}/*.png now`,
  );
});
