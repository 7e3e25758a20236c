import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { cutPng, errorFrom, fixture, GREEN, noise, numbered, pdf, png, QUARTERS } from '../support/draw.ts';
import { APIS, sha256 } from '../support/stand-in.ts';
import { fates, test } from '../support/world.ts';

const read = (path, more?) => ['read_file', { path, ...more }];
const view = (args) => ['view_image', args];

for (const api of APIS) {
  test(`${api}: read_file delivers the pixels after their line and id, and the receipt lists those bytes`, async ({
    world,
  }) => {
    world.model(api);
    world.agent();
    const bytes = await png();
    const path = world.file('really-a-picture.txt', bytes);
    const turn = await world.use(read(path), read(world.file('cut.png', await cutPng())));

    const { content, pictures, text, body } = world.server.last;
    expect(pictures).toEqual([bytes]);
    expect(text).toContain(`\n[image ${path} — image/png, ${bytes.length} bytes]\n`);
    expect(content[content.indexOf(pictures[0]) - 1]).toContain(turn.images[0].id);
    expect(text).toMatch(/^\[image not shown: .*cut\.png\. The PNG ends early.*Do not guess/m);
    const order = (body.messages ?? body.input ?? body.contents).map(({ role, type }) => role ?? type).join(' ');
    expect(order).toBe(
      {
        anthropic: 'user assistant user',
        chat: 'system user assistant tool tool user',
        responses: 'user function_call function_call function_call_output function_call_output',
        gemini: 'user model user',
        ollama: 'system user assistant tool tool user',
      }[api],
    );
    expect(turn.images).toMatchObject([
      { source: 'read_file', status: 'delivered', sent: [{ sha256: sha256(bytes) }] },
      { reason: 'damaged' },
    ]);
    expect(turn.usage).toEqual({ input_tokens: 20, output_tokens: 10 });
  });
}

test('read_file refuses an oversize picture, unless the profile says to fit it', async ({ world }) => {
  world.model();
  world.agent();
  const path = world.file('big.png', await noise(1200, 1200).png().toBuffer());
  expect((await world.use(read(path))).images[0].detail).toMatch(
    /image is \d+ bytes, over the 3750000 byte limit.*view_image/,
  );
  world.agent({ vision: { oversize: 'fit' } });
  await world.mur(['agent', 'restart', 'eye']);
  expect(fates(await world.use(read(path)))).toEqual(['delivered']);
});

test('read_file gives text by lines, and never bytes or base64 as text', async ({ world }) => {
  world.model();
  world.agent();
  await world.use(
    read(world.file('a.txt', '\ufeffone\r\ntwo\r\nthree\r\nfour'), { offset: 2, limit: 2 }),
    read(world.file('b.svg', `<svg ><image href="data:image/png;base64,${'QUJD'.repeat(4_000_000)}"/></svg>`), {
      offset: null,
    }),
    read(world.file('c.txt', 'PK\x03\x04SECRET')),
    read(world.file('d.heic', fixture('srgb.heic'))),
    read(world.file('e.txt', 'line\n'.repeat(200_000))),
    read('a.txt', { offset: 9 }),
  );
  const results = world.server.last.body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  expect(results[0]).toBe('two\r\nthree\r\n');
  expect(results[1]).toBe('<svg ><image href="data:image/png;base64,[left out]"/></svg>');
  expect(results[2]).toMatch(/ZIP archive file of 10 bytes.*view_image/);
  expect(results[3]).toMatch(/HEIC file of \d+ bytes.*view_image/);
  expect(results[4]).toMatch(/line\n\n\[Cut at 512 KiB\. To go on, call read_file with offset 104858\.\]$/);
  expect(results[5]).toBe('The file ends before line 9.');
});

test('read_file says so when it cuts a line in the middle', async ({ world }) => {
  world.model();
  world.agent();
  await world.use(read(world.file('a.txt', `one\n${'word '.repeat(110_000)}\nthree`), { offset: 2 }));
  expect(world.server.last.body.messages.at(-1).content.slice(-120)).toContain(
    '[Cut at 512 KiB. The rest of line 2 cannot be read. For any lines after it, call read_file with offset 3.]',
  );
});

test('read_file keeps the words that follow an embedded picture', async ({ world }) => {
  world.model();
  world.agent();
  const url = 'data:image/png;base64,';
  const base64 = 'QUJD'.repeat(96);
  const wrapped = base64.replace(/.{76}/g, '$&\n');
  const text = (a, b, c, d) => `[a]: ${url}${a}\n\nDo not pay\n[b]: ${url}${b}\nyet\n"${url}${c}" ${url}${d}\nend`;
  await world.use(read(world.file('a.md', text(base64, `${base64}QQ==`, wrapped, `${wrapped}QQ==`))));
  expect(world.server.last.body.messages.at(-1).content).toBe(text(...Array(4).fill('[left out]')));
});

test('paths are found as terminals and people write them', async ({ world }) => {
  world.model();
  world.agent();
  const forms = [
    ['Shot 9.41\u202fAM.png', (path) => path.replace('\u202f', ' ')],
    ['cafe\u0301/a.png', (path) => path.normalize('NFC')],
    ["it's (1).png", (path) => path.replace(/[ '()]/g, '\\$&')],
    ["it's (2).png", (path) => `'${path.replace("'", `'\\''`)}'`],
    ['a b.png', (path) => pathToFileURL(path).href],
    ['c.png', () => '~/pics/c.png'],
    ['d/e.png', () => 'd/e.png'],
  ];
  const calls = await Promise.all(
    forms.map(async ([name, write], i) => read(write(world.file(name, await numbered(i))))),
  );
  expect(fates(await world.use(...calls))).toEqual(forms.map(() => 'delivered'));
});

test('nothing outside a grant is read or listed, and a refusal is the same for a file that is not there', async ({
  world,
}) => {
  world.model();
  world.agent({ entitlements: { filesystem: { read: [world.pics], deny: ['~/pics/private'] } } });
  const outside = world.file('../outside/a.png', await png());
  symlinkSync(outside, join(world.pics, 'link.png'));
  symlinkSync(join(world.home, 'outside/none.png'), join(world.pics, 'dangling.png'));
  symlinkSync(world.murPath(), join(world.pics, 'mur'));
  world.file('private/b.png', await png());

  const paths = ['link.png', 'dangling.png', '../pics-old/a.png', 'private/b.png'];
  const turn = await world.use(
    ...paths.map((path) => read(path)),
    read('mur/models.yaml'),
    ['list_dir', { path: '.' }],
    ['list_dir', { path: '../outside' }],
  );
  expect(fates(turn)).toEqual(paths.map(() => 'not-permitted'));
  expect(turn.images[0].detail).toContain(
    `\`mur agent perm allow-read eye ${world.home}/outside\`, then \`mur agent restart eye\``,
  );
  expect(turn.images[1].detail).toBe(turn.images[0].detail);
  expect(turn.images[3].detail).toContain("`mur agent perm remove-path eye deny '~/pics/private'`");
  expect(world.server.last.text).not.toContain('THE_KEY');
  expect(world.server.last.text).toMatch(/: 3 entries.*\ndangling\.png\t.*\nlink\.png\t.*\nmur\t.*\nCannot list/);
});

test('a pipe, a folder, a huge file and wrong arguments each get an error', async ({ world }) => {
  world.model();
  world.agent();
  execFileSync('mkfifo', [join(world.pics, 'pipe.png')]);
  truncateSync(world.file('huge.png', await png()), 201_000_000);
  const turn = await world.use(
    read('pipe.png'),
    view({ path: '.' }),
    view({ path: 'huge.png' }),
    view({ path: 'a', page: 0 }),
    view({ id: 'img_0' }),
    ['rm', {}],
  );
  expect(fates(turn)).toEqual(['not-an-image', 'not-an-image', 'too-large', 'not-found']);
  expect(world.server.last.text).toMatch(/Wrong arguments:[\s\S]*page[\s\S]*no tool named rm/);
});

test('view_image zooms by id into the stored original, on the same page, after a restart', async ({ world }) => {
  world.model('anthropic');
  world.agent();
  const path = world.file(
    'a.pdf',
    pdf([
      { colours: QUARTERS.toReversed(), word: 'first' },
      { colours: QUARTERS, word: 'second' },
    ]),
  );
  const { contextId, images } = await world.use(view({ path, page: 2 }));
  expect(world.server.last.text).toMatch(/page 2 of 2[\s\S]*Text of the page:\nsecond/);

  world.file(path, '');
  await world.mur(['agent', 'restart', 'eye']);
  world.server.steps.push({ calls: [view({ id: images[0].id, region: { x: 100, y: 0, width: 100, height: 50 } })] });
  await world.send(['Closer.', '--context', contextId]);
  expect(await errorFrom(Array(4).fill(GREEN), world.server.last.pictures[1])).toBeLessThan(3);
  expect(world.server.last.text).toContain(
    'Shown: the region x 100, y 0, width 100, height 50.\nShown at a scale of 10.2.',
  );
});
