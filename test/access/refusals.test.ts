import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { Entitlements } from '../../src/access/entitlements.ts';
import { Files } from '../../src/access/files.ts';
import { whyNotFetchable } from '../../src/access/hosts.ts';
import { policyOf, whyNoFiles } from '../../src/access/tool-policy.ts';
import { png } from '../support/draw.ts';
import { fates, test } from '../support/world.ts';

test('a refusal names the least grant that exists, and does not tell whether a file does', async ({ world }) => {
  for (const name of ['HOME', 'MUR_HOME']) vi.stubEnv(name, world.env[name]);
  const scans = join(world.file('scans/a.txt', 'words'), '..');
  const files = new Files(await Entitlements.load('eye', { read: [], deny: [] }), world.pics);
  const reading = async (path) => (await files.locate(path)).refusal;
  const listing = async (path) => files.list(await files.locate(path)).catch((error) => error);
  const grant = { kind: 'read', agent: 'eye', path: scans, denials: [] };

  expect(await listing('scans')).toMatchObject({ grant, message: expect.stringContaining(`eye ${scans}\``) });
  expect((await reading('scans/a.txt')).grant).toEqual(grant);
  expect(await reading('scans/missing.txt')).toEqual(await reading('scans/a.txt'));
  expect((await listing('scans/missing.txt')).message).toBe((await listing('scans/a.txt')).message);
  for (const refusal of [await listing('scnas'), await reading('scans/2031/may/b.txt')]) {
    expect(refusal.grant).toBeUndefined();
    expect(refusal.detail ?? refusal.message).not.toContain(world.pics);
  }

  const denied = await Entitlements.load('eye', { read: [world.pics], deny: [world.pics, scans] });
  expect(denied.whyNot(join(scans, 'a.txt')).grant).toEqual({
    ...grant,
    path: undefined,
    denials: [world.pics, scans],
  });
  vi.unstubAllEnvs();
});

test('the grant is in the receipt, for a path and for a host', async ({ world }) => {
  world.model();
  world.agent({ entitlements: {} });
  const url = `${world.server.origin}/a.png`;
  const { images } = await world.send([`What is in ${world.file('a.png', await png())}?`, '--image', url]);
  expect(images.map(({ grant }) => grant)).toEqual([
    { kind: 'host', agent: 'eye', host: new URL(url).host },
    { kind: 'read', agent: 'eye', path: world.pics, denials: [] },
  ]);
  expect(
    whyNotFetchable(new URL('ftp://camera.test/a'), { allow_hosts: [], deny_hosts: [] }, 'eye').grant,
  ).toBeUndefined();
});

test('an exact name beats a pattern, and a longer pattern a shorter', () => {
  const rules = [
    { pattern: '*', policy: 'ask' },
    { pattern: 'read_file*', policy: 'deny' },
    { pattern: 'read_file', policy: 'allow' },
  ];
  expect(['read_file', 'read_files', 'other'].map((tool) => policyOf(rules, tool))).toEqual(['allow', 'deny', 'ask']);
  expect(whyNoFiles(rules, 'eye')).toBeUndefined();
  expect(whyNoFiles([{ pattern: '*', policy: 'deny' }], 'eye')).toContain('"deny"');
});

test('the policy `ask` refuses a tool, and no other way reads the file', async ({ world }) => {
  world.model();
  world.agent({
    entitlements: { filesystem: { read: [world.pics] }, tools: [{ pattern: 'read_file', policy: 'ask' }] },
  });
  await world.use(['read_file', { path: world.file('diary.txt', 'under the mat') }]);
  expect(world.server.last.text).toContain('cannot ask for approval');
  expect(world.server.last.text).not.toContain('under the mat');
  const path = world.file('a.png', await png());
  expect(fates(await world.use(['view_image', { path }]))).toEqual(['not-permitted']);
  expect((await world.send(`What is in ${path}?`)).images[0].detail).toContain('policy "ask"');
});
