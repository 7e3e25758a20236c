// Masking through the commands, with the real OCR model.
import { spawnSync } from 'node:child_process';
import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import sharp from 'sharp';
import { describe, expect } from 'vitest';
import { cachePath } from '../../src/base/home.ts';
import { npmPackages, TESSERACT } from '../../src/engine/host/pull/install.ts';
import { supply, withCacheLock } from '../../src/engine/host/pull/supply.ts';
import { tesseractFolder } from '../../src/engine/layout.ts';
import { openDisplay } from '../support/chat.ts';
import { fixture } from '../support/draw.ts';
import { film } from '../support/film.ts';
import { docx, para, run, zip } from '../support/office.ts';
import { onePage, print, typedPdf } from '../support/pdf.ts';
import { API_KEY, CARD, cellsAt, isMasked, screenOf, withOcr } from '../support/secrets.ts';
import { fates, serving, test as worldTest } from '../support/world.ts';

const LINES = [`Card ${CARD} of Ada`, `DEPLOY=${API_KEY.slice(0, 26)}`, API_KEY.slice(26), 'Order 4021 is ready'];
const SECRETS = [cellsAt(0, 5, 24), cellsAt(1, 7, 33), cellsAt(2, 0, 14)];
const KEPT = [cellsAt(0, 0, 4), cellsAt(0, 28, 31), cellsAt(1, 0, 6), cellsAt(3, 0, 19)];
const LEAK = /4242|Zt4mQ8|A6eUx1/;

const test = worldTest.extend({
  shot: async ({ world }, use) => {
    world.model('chat', { vision: { redact: true } }, { plain: world.entry('chat') });
    world.agent();
    await withOcr(world);
    await use(world.file('shot.png', await screenOf(LINES)));
    await world.mur(['model', 'unload']);
  },
});

const pixelsIn = (picture, { x, y, width, height }) =>
  sharp(picture).extract({ left: x, top: y, width, height }).removeAlpha().raw().toBuffer();

async function expectMasked(picture, original) {
  for (const box of SECRETS) expect(await isMasked(picture, box)).toBe(true);
  for (const box of KEPT) expect((await pixelsIn(picture, box)).equals(await pixelsIn(original, box))).toBe(true);
}

function expectNothingCached(world) {
  const files = ['text.db', 'text.db-wal'].map((name) => world.murPath(name)).filter(existsSync);
  for (const path of files) expect(readFileSync(path, 'latin1')).not.toMatch(/4242 4242|Zt4mQ8/);
}

describe('mur redact', () => {
  test('covers the secrets alone, on both lines of one that wraps, and keeps none', async ({ world, shot }) => {
    const { stdout, stderr } = await world.mur(['redact', shot, '--out', 'clean.png', '--json']);
    expect(JSON.parse(stdout).masked.map(({ kind, page }) => [kind, page])).toEqual([
      ['card', 1],
      ['key', 1],
      ['key', 1],
    ]);
    await expectMasked(join(world.pics, 'clean.png'), shot);
    expect(stdout + stderr).not.toMatch(LEAK);
    expectNothingCached(world);
    // Its masks are no foreign script.
    await world.mur(['redact', 'clean.png', '--out', 'again.png']);
  });

  test('takes the clipboard and fills it, and covers words and regions', async ({ world, shot }) => {
    await (await openDisplay(world))('image/png', readFileSync(shot));
    await world.mur(['redact', '--clipboard', '--text', 'order 4021', '--region', '0,0,10,10']);
    const paste = ['-selection', 'clipboard', '-out', '-target', 'image/png'];
    const { stdout: pasted } = spawnSync('xclip', paste, { env: world.env });
    for (const box of [...SECRETS, cellsAt(3, 0, 10), { x: 0, y: 0, width: 10, height: 10 }]) {
      expect(await isMasked(pasted, box)).toBe(true);
    }
    expect(await isMasked(pasted, cellsAt(3, 14, 15))).toBe(false);
  });

  test('makes a PDF of pictures, with every page', async ({ world, shot: _ }) => {
    const path = world.file('a.pdf', typedPdf(['Dear Ada', `Pay with ${CARD} today`]));
    const { stdout } = await world.mur(['redact', path, '--out', 'b.pdf', '--json']);
    expect(JSON.parse(stdout).masked).toMatchObject([{ kind: 'card', page: 2 }]);
    const { pages } = JSON.parse((await world.mur(['text', 'b.pdf', '--json'])).stdout);
    expect(pages).toMatchObject([{ width: 595, height: 842, by: 'ppocr' }, { by: 'ppocr' }]);
    expect(pages[1].lines.map(({ text }) => text).join(' ')).toMatch(/^Pay with\D*today$/);
  });

  test('covers a code by what it holds', async ({ world, shot: _ }) => {
    await world.mur(['redact', world.file('a.pdf', fixture('codes.pdf')), '--out', 'b.png', '--text', 'RF18 5390']);
    const { stdout } = await world.mur(['text', 'b.png']);
    expect(stdout).toContain('[EAN-13]');
    expect(stdout).not.toContain('[QR code]');
  });

  worldTest('does not trust Tesseract', async ({ world }) => {
    const quietly = { onProgress: () => {} };
    await withCacheLock(quietly, () => supply([npmPackages(TESSERACT)], quietly));
    world.env.MUR_CACHE = join(world.home, 'cache');
    const link = join(world.env.MUR_CACHE, relative(cachePath(), tesseractFolder()));
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(tesseractFolder(), link);
    const { stderr } = await world.mur(['redact', world.file('a.png', await screenOf(LINES)), '--out', 'b.png'], {
      exit: 3,
    });
    await world.mur(['model', 'unload']);
    expect(stderr).toContain('That takes PP-OCR');
  });

  test('writes nothing when it cannot do all that was asked', async ({ world, shot }) => {
    linkSync(shot, join(world.pics, 'twin.png'));
    const russian = world.file('ru.png', await screenOf(['Итого к оплате 1500 рублей', 'Оплата заказа не прошла']));
    const refusals = [
      [[shot, '--out', 'twin.png'], 2, 'would replace'],
      [[shot], 2, 'nowhere to go'],
      [[shot, '--out', 'out.gif'], 2, '.webp or .pdf'],
      [[world.file('two.pdf', typedPdf(['a', 'b'])), '--out', 'out.png'], 2, '2 pages'],
      [[world.file('a.docx', docx(para(run('a')))), '--out', 'out.png'], 3, 'Export it as a PDF'],
      [[shot, '--out', 'out.png', '--region', '900,0,5,5'], 3, 'outside'],
      [[shot, '--out', 'out.png', '--text', 'Ada', '--text', 'Bruno'], 3, '--text number 2 were not found'],
      [[russian, '--out', 'out.png'], 3, 'script'],
    ];
    for (const [args, exit, words] of refusals) {
      expect((await world.mur(['redact', ...args], { exit })).stderr).toContain(words);
    }
    expect(existsSync(join(world.pics, 'out.png'))).toBe(false);
  });
});

describe('a model that gets no secrets', () => {
  test("gets a video's frames and the files inside a file masked", async ({ world, shot }) => {
    const clip = await film(world, 'clip.mp4', [[readFileSync(shot), 1]]);
    const files = { 'shot.png': readFileSync(shot), 'notes.txt': Buffer.from(`Sales: ${CARD}`) };
    const { stdout } = await world.mur([
      'look',
      'What?',
      clip,
      world.file('all.zip', zip(files)),
      '--model',
      'plain',
      '--redact',
      '--json',
    ]);
    for (const { changes } of JSON.parse(stdout).images) expect(changes).toContain('redacted');
    const { pictures, text } = world.server.last;
    expect(pictures.length).toBeGreaterThan(1);
    for (const picture of pictures) expect(await isMasked(picture, cellsAt(0, 6, 23))).toBe(true);
    expect(text).toContain('Sales: [masked card]');
    expect(text).toContain('are masks');
  });

  test('gets no part of one through any tool', async ({ world, shot }) => {
    const half = cellsAt(0, 15, 31);
    const region = { ...half, y: half.y - 8, height: half.height + 16 };
    const before = world.file('before.png', await screenOf(LINES.with(0, LINES[0].replace('2 of', '7 of'))));
    const pem = world.file(
      'a.txt',
      '-----BEGIN PRIVATE KEY-----\nMIGHZt4mQ8vXw2NcR7yL\nA6eUx1==\n-----END PRIVATE KEY-----',
    );
    world.file('docs/long.txt', `${CARD} ${'and so on '.repeat(9)}needle ${'and so on '.repeat(30)}`);
    await world.use(
      ['view_image', { path: shot, region }],
      ['read_text', { path: shot, region }],
      ['read_file', { path: pem, offset: 3 }],
      ['find_text', { query: 'needle', path: join(world.pics, 'docs') }],
      ['compare_images', { a: before, b: shot }],
    );
    const { pictures, text } = world.server.last;
    expect(text).not.toMatch(LEAK);
    for (const words of ['[masked card] of Ada', '[masked private-key]', 'needle']) expect(text).toContain(words);
    const zoom = await sharp(pictures[0]).resize(region.width).toBuffer();
    expect(await isMasked(zoom, { x: 0, y: 10, width: 100, height: 15 })).toBe(true);
    expect(await isMasked(pictures[1], cellsAt(0, 5, 20))).toBe(true);
    expectNothingCached(world);
  });

  test('gets none that only its place on the page gives away, also from the index', async ({ world, shot: _ }) => {
    const cells = [print('(Password)'), print('(Network)', 220), print('(Tr0ub4dor)', 20, 174)];
    const path = world.file('docs/wifi.pdf', onePage([...cells, print('(guests)', 220, 174)].join('')));
    expect((await world.mur(['find', 'guests', 'docs'])).stdout).toContain('Tr0ub4dor');
    for (const call of [
      ['view_image', { path, page: 1 }],
      ['find_text', { query: 'guests', path: dirname(path) }],
    ]) {
      await world.use(call);
      expect.soft(world.server.last.text).toMatch(/\[masked password\]\W+guests/);
      expect.soft(world.server.last.text).not.toContain('Tr0ub4dor');
    }
  });

  worldTest('gets none that a search of its history cuts or quotes', async ({ world }) => {
    world.model('chat', { vision: { redact: true } });
    world.agent();
    await world.send(`Log in. Password:\nTr0ub4dor ${'so '.repeat(153)}${CARD}`);
    await world.use(['search_history', {}]);
    expect(world.server.last.text).toContain('Log in.');
    expect(world.server.last.text).not.toMatch(/Tr0ub4dor|4242/);
  });

  test('gets none of what another model saw and said before', async ({ world, shot }) => {
    world.model('chat');
    await withOcr(world);
    world.server.steps.push({ text: `It is ${CARD}.` });
    await world.send(['Which card?', '--image', shot, '--context', 'talk']);
    expect(await isMasked(world.server.last.pictures[0], SECRETS[0])).toBe(false);

    world.model('chat', { vision: { redact: true } });
    await withOcr(world);
    await world.mur(['agent', 'restart', 'eye']);
    await world.send([`And ${API_KEY}?`, '--context', 'talk']);
    await expectMasked(world.server.last.pictures[0], shot);
    expect(world.server.last.text).toMatch(/Which card\?.*left out, since it was not masked.*And \[masked key\]\?/s);
    expect(world.server.last.text).not.toMatch(LEAK);
  });

  test('gets none that an unmasked turn read, cut out or repeated without its label', async ({ world, shot: _ }) => {
    const cells = [print('(Password)'), print('(Network)', 220), print('(Tr0ub4dor)', 20, 174)];
    const path = world.file('wifi.pdf', onePage([...cells, print('(guests)', 220, 174)].join('')));
    const rows = world.file('wifi.csv', 'password,network\nTr0ub4dor,guests');
    const say = (...args) => world.send([...args, '--context', 'talk']);
    world.model('chat');
    const calls = [
      ['read_text', { path }],
      ['find_text', { path, query: 'Tr0ub4dor' }],
      ['show_image', { path, marks: [{ text: 'Tr0ub4dor' }] }],
    ];
    const region = { x: 0, y: 0, width: 200, height: 100 };
    const zoomIntoDrawing = ({ text }) => ({ calls: [['view_image', { id: text.match(/img_\w+/g).at(-1), region }]] });
    world.server.steps.push({ calls }, zoomIntoDrawing, { text: 'Try Tr0ub4dor.' });
    const { outputs, images } = await say('How do I get on?', '--image', path, '--image', rows);
    expect(images.at(-1)).toMatchObject({ source: 'view_image', name: outputs[0].name });

    world.model('chat', { vision: { redact: true } });
    await withOcr(world);
    await world.mur(['agent', 'restart', 'eye']);
    world.server.steps.push(
      {
        calls: [
          ['search_history', {}],
          ['view_image', { id: outputs[0].id }],
        ],
      },
      { text: 'Guests.' },
    );
    const first = await say('Which network?');
    const { body, text, pictures } = world.server.last;
    expect(JSON.stringify(body)).not.toContain('Tr0ub4dor');
    expect(text).toMatch(/How do I get on\?.*\[masked password\],guests.*before secrets were masked/s);
    expect(pictures).toHaveLength(1);
    expect(first.notices).toEqual([
      expect.stringContaining('from before masking'),
      expect.stringContaining('drawn without masking'),
    ]);

    expect((await say('Thanks.')).notices).toBeUndefined();
    expect(world.server.last.text).toContain('Guests.');
    expect(JSON.stringify(world.server.last.body)).not.toContain('Tr0ub4dor');
  });

  test('has its describer get none either', async ({ world, shot }) => {
    world.model('chat', { capabilities: ['tools'], vision: { describer: 'other' } }, { other: world.entry('chat') });
    await withOcr(world);
    await world.mur(['look', 'What?', shot, '--redact']);
    await expectMasked(world.server.requests[0].pictures[0], shot);
  });

  worldTest('gets no picture without OCR, and still gets text', async ({ world }) => {
    world.model('chat', { vision: { redact: true } });
    world.agent();
    const nothing = await serving((_, response) => response.writeHead(404).end());
    Object.assign(world.env, { HF_ENDPOINT: nothing, npm_config_registry: nothing });
    const files = [world.file('a.png', await screenOf(LINES)), world.file('a.txt', `Sales: ${CARD}`)];
    const task = await world.send(['What?', ...files.flatMap((path) => ['--image', path])]);
    expect(fates(task)).toEqual(['unsupported', 'delivered']);
    expect(world.server.last.pictures).toEqual([]);
    expect(world.server.last.text).toMatch(/\[image not shown.*cannot be masked.*Sales: \[masked card\]/s);
  });
});
