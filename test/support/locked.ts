import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from './world.ts';

/** Two pages: "Payslip of Wintergreen" and "Net pay 2,917.45". */
export const LOCKED = readFileSync(`${ROOT}/test/fixtures/locked.pdf`);
export const PASSWORD = 'grüne Wiese 7';

export function expectNothingKept(world, folder = world.murPath(''), secrets = [PASSWORD, 'Wintergreen', '2,917.45']) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  expect(paths).not.toEqual([]);
  expect(paths.filter((path) => secrets.some((secret) => readFileSync(path).includes(secret)))).toEqual([]);
}
