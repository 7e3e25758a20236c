import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

test.for([
  ['turn/a.ts', "import { b } from '../base/b.ts';", ''],
  ['cli/a.ts', "import { b } from './web/b.ts';", ''],
  ['base/a.ts', "import type { B } from '../turn/b.ts';", 'turn/ is above base/'],
  ['base/deep/a.ts', "await import(\n  '../../files/b.ts'\n);", 'files/ is above base/'],
  ['novel/a.ts', '', 'novel is missing from LAYERS'],
] as const)('the order of folders is checked in %s', ([file, code, fault]) => {
  const root = mkdtempSync(join(tmpdir(), 'mur-layers-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), code);
  const { status, stderr } = spawnSync(process.execPath, ['scripts/check-layers.mjs', root], { encoding: 'utf8' });
  expect([status, stderr]).toEqual([fault ? 1 : 0, expect.stringContaining(fault)]);
});
