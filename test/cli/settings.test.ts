import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { png } from '../support/draw.ts';
import { KEY } from '../support/stand-in.ts';
import { fates, test } from '../support/world.ts';

const read = (path) => readFileSync(path, 'utf8');

test('from an empty home to a picture seen; a grant counts from the restart', async ({ world }) => {
  const entry = [
    '--provider',
    'anthropic',
    '--model',
    'm',
    '--base-url',
    world.server.origin,
    '--secret',
    'env:THE_KEY',
  ];
  await world.mur(['model', 'add', 'eyes', ...entry, '--default']);
  expect((await world.mur(['agent', 'create', 'eye'])).stderr).toMatch(/allow-read eye FOLDER\n.*mur chat eye\n/);
  await world.mur(['agent', 'prompt', 'set', 'eye', 'You inspect cars.']);
  expect(statSync(world.murPath()).mode & 0o077).toBe(0);
  const question = `What is in ${world.file(world.murPath('artifacts/a.png'), await png())}?`;
  expect(fates(await world.send(question))).toEqual(['not-permitted']);

  expect((await world.mur(['agent', 'perm', 'allow-read', 'eye', '~/.mur/artifacts'])).stdout).toContain(
    'mur agent restart eye',
  );
  expect(fates(await world.send(question))).toEqual(['not-permitted']);
  await world.mur(['agent', 'restart', 'eye']);
  expect(fates(await world.send(question))).toEqual(['delivered']);
  expect(world.server.last.body.system[0].text).toMatch(/^You inspect cars\./);
  expect((await world.mur(['model', 'default', 'builtin'])).stdout).toContain('mur agent restart eye');
  expect((await world.mur(['agent', 'status', 'eye'])).stdout).toMatch(
    /running as process[\s\S]*disk use +\d+ kB[\s\S]*model is small/,
  );
});

test('what is too broad, protected, missing or empty cannot be granted', async ({ world }) => {
  await world.mur(['agent', 'create', 'eye']);
  symlinkSync(world.murPath('agents'), join(world.pics, 'link'));
  for (const path of ['/', '~', join(world.home, '..'), world.murPath(), 'link', 'missing', '']) {
    await world.mur(['agent', 'perm', 'allow-read', 'eye', path], { exit: 2 });
  }
  world.agent({ entitlements: { filesystem: { read: ['~'] } } });
  expect((await world.mur(['agent', 'start', 'eye'], { exit: 1 })).stderr).toMatch(/read\.0: this cannot be granted/);
});

test('our edits keep comments and unknown keys, also when they run at once', async ({ world }) => {
  const yaml =
    '# Mine.\nschema: 1\npersona: {tone: dry} # old\nentitlements:\n  filesystem:\n    read:\n      - /a # first\n      - /b\n';
  const path = world.file(world.murPath('agents/eye/profile.yaml'), yaml);
  await Promise.all([
    world.mur(['agent', 'perm', 'remove-path', 'eye', 'read', '/b']),
    world.mur(['agent', 'perm', 'allow-read', 'eye', '.']),
    world.mur(['agent', 'perm', 'deny-path', 'eye', '/c']),
  ]);
  const denials = ['~/.ssh', '~/.aws', '~/.gnupg', '/c'].map((rule) => `      - ${rule}\n`).join('');
  expect(read(path)).toBe(`${yaml.replace('/b', world.pics)}    deny:\n${denials}`);
});

test.for(['entitlements: *shared', 'entitlements:\n  <<: *shared'])(
  'a grant keeps the denials that come from an anchor, and a long number its digits: %j',
  async (use, { world }) => {
    const shared = 'id: 12345678901234567890\nshared: &shared\n  filesystem: {read: [/a], deny: [/secret]}\n';
    const path = world.file(world.murPath('agents/eye/profile.yaml'), `${shared}${use}\n`);
    await world.mur(['agent', 'perm', 'allow-read', 'eye', '.']);
    expect((await world.mur(['agent', 'perm', 'show', 'eye'])).stdout).toBe(
      `read  /a\nread  ${world.pics}\ndeny  /secret\n`,
    );
    expect(read(path)).toContain(shared);
  },
);

test('a key that an entry inherits does not follow it to another provider', async ({ world }) => {
  const yaml = 'models:\n  a: &a {provider: anthropic, model: m, secret: env:THE_KEY}\n  b:\n    <<: *a\n';
  world.file(world.murPath('models.yaml'), yaml);
  await world.mur(['model', 'add', 'b', '--provider', 'openai', '--model', 'n']);
  expect((await world.mur(['model', 'show', 'b'])).stdout).toBe(
    'provider: openai\nmodel: n\n# address: https://api.openai.com/v1\n',
  );
  expect((await world.mur(['model', 'show', 'a'])).stdout).toContain('secret: env:THE_KEY');
});

test.for([
  ['a blank list', '# Mine.\nmodels: # none yet\n'],
  ['an empty mapping', '# Mine.\nmodels: {}\n'],
  ['only a comment', '# Mine.\n'],
  ['only a document marker and a comment', '---\n# Mine.\n'],
  [
    'Windows line ends and a byte order mark',
    '\ufeff# Mine.\r\nmodels:\r\n  old:\r\n    provider: codex\r\n    model: m\r\n    vision:\r\n',
  ],
])('a model is added to a file with %s', async ([, yaml], { world }) => {
  const path = world.file(world.murPath('models.yaml'), yaml);
  await world.mur([
    'model',
    'add',
    'new',
    '--provider',
    'local',
    '--model',
    '3.5',
    '--base-url',
    `${world.server.origin}/v1`,
  ]);
  expect(read(path)).toContain('# Mine.');
  expect((await world.mur(['model', 'show', 'new'])).stdout).toBe(
    `provider: local\nmodel: "3.5"\nbase_url: ${world.server.origin}/v1\n`,
  );
});

test.for([
  ['    max_tokens: plenty', /line 5, models\.eyes\.max_tokens: must be a number/],
  [`    secret: ${KEY}`, /line 5, models\.eyes\.secret: must say where the key is/],
  ['    vision: {tool_images: yes}', /line 5, models\.eyes\.vision\.tool_images: must be native or relay or text/],
  [`\tsecret: ${KEY}`, /line 5, secret: Tabs/],
  ['    model: again', /line 5, model: Map keys must be unique/],
  ['  other:\n    model: m', /line 5, models\.other\.provider: is missing/],
  ['---\nmodels: {}', /line 5: a second document starts here/],
  ['schema_version: one', /line 5, schema_version: must be 1\./],
  ['schema_version: 2', /line 5, schema_version: .*newer mur/],
])('a mistake is located, and the file is left alone: %s', async ([line, words], { world }) => {
  const yaml = `models:\n  eyes:\n    provider: anthropic\n    model: m\n${line}\n`;
  const path = world.file(world.murPath('models.yaml'), yaml);
  const { stderr } = await world.mur(['model', 'add', 'b', '--provider', 'anthropic', '--model', 'm'], { exit: 1 });
  expect(stderr).toMatch(words);
  expect(stderr).not.toContain(KEY);
  expect(read(path)).toBe(yaml);
});

test("an entry that moves to another provider loses the old one's key", async ({ world }) => {
  world.model('anthropic', { tier: 'frontier' });
  await world.mur([
    'model',
    'add',
    'eyes',
    '--provider',
    'local',
    '--model',
    'm',
    '--base-url',
    `${world.server.origin}/v1`,
  ]);
  expect((await world.mur(['model', 'show', 'eyes'])).stdout).toBe(
    `provider: local\nmodel: m\nbase_url: ${world.server.origin}/v1\ntier: frontier\n`,
  );
  await world.mur(['model', 'remove', 'eyes']);
  expect((await world.mur(['model', 'default'])).stdout).toBe('builtin\n');
});

test('a key comes from a file or a command too', async ({ world }) => {
  const picture = world.file('a.png', await png());
  for (const secret of [`file:${world.file('my key', `${KEY}\r\n`)}`, 'cmd:cat "my key"']) {
    world.model('chat', { secret });
    await world.mur(['look', 'What?', picture]);
  }
  expect(world.server.requests.map(({ headers }) => headers.authorization)).toEqual(Array(2).fill(`Bearer ${KEY}`));
});

test('remove keeps the conversations but no grant or prompt, and --purge keeps nothing', async ({ world }) => {
  world.model();
  world.agent();
  await world.send(['Remember me.', '--context', 'talk']);
  await world.mur(['agent', 'prompt', 'set', 'eye', 'Speak like a pirate.']);
  await world.mur(['agent', 'remove', 'eye']);
  expect((await world.mur(['agent', 'send', 'eye', 'Hi'], { exit: 1 })).stderr).toContain('mur agent create eye');
  expect((await world.mur(['agent', 'create', 'eye'])).stderr).toMatch(/conversations[\s\S]*sys_prompt\.removed\.md/);
  expect(read(world.murPath('agents/eye/sys_prompt.removed.md'))).toContain('pirate');
  await world.send(['Hello.', '--context', 'talk']);
  expect(world.server.last.text).not.toContain('pirate');
  expect(world.server.last.text).toMatch(/may not read any folder[\s\S]*Remember me/);
  await world.mur(['agent', 'remove', 'eye', '--purge']);
  expect(existsSync(world.murPath('agents/eye'))).toBe(false);
  await world.mur(['agent', 'remove', '..', '--purge'], { exit: 2 });
});

test("a key in the keychain is fetched with the system's own command", async ({ world }) => {
  for (const name of ['secret-tool', 'security']) {
    chmodSync(
      world.file(`bin/${name}`, `#!/bin/sh\ncase "$*" in *shop*me/eyes) echo ${KEY};; *) exit 1;; esac\n`),
      0o755,
    );
  }
  world.env.PATH = `${world.pics}/bin:${world.env.PATH}`;
  const path = world.file('a.png', await png());
  world.model('chat', { secret: 'keychain:shop/me/eyes' });
  await world.mur(['look', 'What?', path]);
  expect(world.server.last.headers.authorization).toBe(`Bearer ${KEY}`);
  world.model('chat', { secret: 'keychain:shop/nobody' });
  expect((await world.mur(['look', 'What?', path], { exit: 1 })).stderr).toContain('its keychain: lookup failed');
});
