// Both real OCR models, and how they are fetched, through the commands.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import sharp from 'sharp';
import { afterAll, describe, expect, vi } from 'vitest';
import { drawReceipt } from '../../../bench/receipts.mjs';
import { drawPhoto } from '../../../bench/speed/rig.mjs';
import { cachePath } from '../../../src/base/home.ts';
import { ENGINE, npmPackages, TESSERACT } from '../../../src/engine/host/pull/install.ts';
import { supply, withCacheLock } from '../../../src/engine/host/pull/supply.ts';
import { engineFolder, tesseractFolder } from '../../../src/engine/layout.ts';
import { findWeights, PUBLISHED } from '../../../src/engine/models/ocr/weights.ts';
import { prepareImage } from '../../../src/index.ts';
import { svg } from '../../support/draw.ts';
import { onePage, print, stream, toUnicode } from '../../support/pdf.ts';
import { ROOT, serving, test as worldTest } from '../../support/world.ts';
import { realWeightsFolder } from './weights.ts';

// A home with no `reader.folder`, whatever the caller's has.
const home = mkdtempSync(join(tmpdir(), 'mur-'));
vi.stubEnv('MUR_HOME', home);
afterAll(() => rmSync(home, { recursive: true }));

const quietly = { onProgress: () => {} };
await withCacheLock(quietly, () => supply([npmPackages(ENGINE), npmPackages(TESSERACT)], quietly));
const weights = findWeights(await realWeightsFolder());

const LINES = ['Harbour Books', 'Invoice 4021', 'Total 34.73'];
const ROWS = [60, 120, 180];

function drawNote({ ink = '#000', paper = '#fff' } = {}) {
  const lines = LINES.map((line, i) => `<text x="40" y="${ROWS[i]}" fill="${ink}">${line}</text>`);
  const print = `<g font-family="DejaVu Sans" font-size="30">${lines.join('')}</g>`;
  return sharp(svg(400, 240, `<rect width="400" height="240" fill="${paper}"/>${print}`))
    .png()
    .toBuffer();
}

const RUSSIAN = ['Итого к оплате 1500 рублей', 'Оплата заказа не прошла', 'Сумма: 45,00'];
const HEBREW = ['סך הכל לתשלום 120 שקלים', 'חשבונית מס קבלה'];

function drawLines(lines, { ink = '#000', width = 560 } = {}) {
  const print = lines.map((line, i) => `<text x="20" y="${50 * (i + 1)}" fill="${ink}">${line}</text>`).join('');
  const body = `<rect width="100%" height="100%" fill="#fff"/><g font-family="DejaVu Sans" font-size="28">${print}</g>`;
  return sharp(svg(width, 50 * lines.length + 30, body))
    .png()
    .toBuffer();
}

/** A machine with an empty cache, whose hub and npm registry are on loopback and have nothing. */
const test = worldTest.extend({
  machine: async ({ world }, use) => {
    const hub = { files: {}, requests: [] };
    const url = await serving((request, response) => {
      hub.requests.push(request.url);
      const bytes = hub.files[request.url];
      response.writeHead(bytes ? 200 : 404).end(bytes);
    });
    const cache = join(world.home, 'cache');
    Object.assign(world.env, { MUR_CACHE: cache, HF_ENDPOINT: url, npm_config_registry: url });
    await use({
      hub,
      /** Spares the test an `npm ci`. */
      has(folder) {
        const link = join(cache, relative(cachePath(), folder));
        mkdirSync(dirname(link), { recursive: true });
        symlinkSync(folder, link);
      },
      publish(at) {
        for (const [part, { repository, revision, file }] of Object.entries(PUBLISHED)) {
          hub.files[`/${repository}/resolve/${at ?? revision}/${file}`] = contentOf(part);
        }
      },
      async read(picture, ...flags) {
        const { stdout, stderr } = await world.mur(['text', world.file('a.png', await picture), '--json', ...flags]);
        const [{ by, lines }] = JSON.parse(stdout).pages;
        return { by, lines, texts: lines.map(({ text }) => text), stderr };
      },
    });
    await world.mur(['model', 'unload']);
  },
});

/** As published, with Unix line ends. */
const contentOf = (part) =>
  part === 'alphabet' ? readFileSync(weights[part], 'utf8').replaceAll('\r\n', '\n') : readFileSync(weights[part]);

const setFolder = (world, folder) => world.file(world.murPath('config.yaml'), JSON.stringify({ reader: { folder } }));

describe('PP-OCR', () => {
  test('is downloaded when first needed, says so, and then works offline', async ({ machine }) => {
    machine.has(engineFolder());
    machine.publish();
    const first = await machine.read(drawNote());
    expect(first).toMatchObject({ by: 'ppocr', texts: LINES, stderr: expect.stringContaining('PP-OCR (31 MB)') });
    for (const [i, { box }] of first.lines.entries()) {
      expect(Math.abs(box.x - 40)).toBeLessThan(12);
      expect(Math.abs(box.y + box.height / 2 - (ROWS[i] - 11))).toBeLessThan(6);
    }

    machine.hub.requests = [];
    expect(await machine.read(drawNote({ ink: '#00f' }))).toMatchObject({ texts: LINES, stderr: '' });
    expect(machine.hub.requests).toEqual([]);
  });

  test("a picture's codes follow its text, also when only its OCR was cached", async ({ machine, world }) => {
    machine.has(engineFolder());
    machine.publish();
    const { images } = await prepareImage(`${ROOT}/test/fixtures/codes.pdf`);
    const lastLines = async () => (await machine.read(Buffer.from(images[0].base64, 'base64'))).texts.slice(-2);
    const codes = ['[EAN-13] 4006381333931', '[Code 128] INV-20417'];
    expect(await lastLines()).toEqual(codes);
    const db = new DatabaseSync(world.murPath('text.db'));
    expect(db.prepare("DELETE FROM prints WHERE part LIKE '%codes'").run().changes).toBe(1);
    db.close();
    expect(await lastLines()).toEqual(codes);
  });

  test('the day of a photo or a scan tells day from month', async ({ machine, world }) => {
    machine.has(engineFolder());
    machine.publish();
    world.model();
    const drawn = sharp(await drawLines(['Date 03/04/2024 12:30', 'Soup 4.50', 'Total 4.50', 'Card 4.50'])).jpeg();
    const jpeg = await drawn.clone().toBuffer();
    const picture = stream(
      jpeg,
      '/Subtype/Image/Width 560/Height 230/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode',
    );
    const files = {
      'undated.jpg': jpeg,
      'photo.jpg': await drawn.withExif({ IFD2: { DateTimeOriginal: '2024:03:09 18:30:00' } }).toBuffer(),
      'scan.pdf': onePage('400 0 0 164 0 100 cm /I Do', {
        resources: '/XObject<</I 6 0 R>>',
        objects: [picture, "<</CreationDate(D:20240309183000+01'00')>>"],
        trailer: '/Info 7 0 R',
      }),
    };
    const statuses = [];
    for (const [name, bytes] of Object.entries(files)) {
      world.server.steps.push({ text: '{"date":"2024-03-04"}' });
      const flags = ['--fields', 'date:date', '--evidence', '--json'];
      const { stdout } = await world.mur(['look', 'Read.', world.file(name, bytes), ...flags]);
      statuses.push(JSON.parse(stdout).evidence['/date'].status);
    }
    expect(statuses).toEqual(['doubtful', 'found', 'found']);
  });

  test('reads text as people really save it', async ({ machine }) => {
    machine.has(engineFolder());
    machine.publish('main');
    const note = await drawNote();
    const pictures = {
      sideways: sharp(note).rotate(90).toBuffer(),
      'upside down': sharp(note).rotate(180).toBuffer(),
      'sideways the other way': sharp(note).rotate(270).toBuffer(),
      skewed: sharp(note).rotate(7, { background: '#fff' }).toBuffer(),
      'light on dark': drawNote({ ink: '#eee', paper: '#222' }),
      'white on nothing': drawNote({ ink: '#fff', paper: 'none' }),
      'small in 12 MP': sharp(note)
        .extend({ left: 3000, right: 632, top: 800, bottom: 1984, background: '#987' })
        .toBuffer(),
    };
    for (const [name, picture] of Object.entries(pictures))
      expect((await machine.read(picture)).texts, name).toEqual(LINES);
    expect((await machine.read(drawNote({ ink: '#fff' }))).texts).toEqual([]);

    // The longest lines are on a slip that lies upside down, and must not turn the page.
    const slip = await drawLines(
      ['Please keep this slip for your own records', 'Goods may be returned within thirty days'],
      { width: 700 },
    );
    const menu = ['Lentil soup', 'Garden salad', 'Fresh bread', 'Green tea', 'Plum cake', 'Apple juice'];
    const withSlip = sharp(await drawLines(menu, { width: 700 })).extend({ bottom: 130, background: '#fff' });
    withSlip.composite([{ input: await sharp(slip).rotate(180).toBuffer(), top: 330, left: 0 }]);
    expect((await machine.read(withSlip.png().toBuffer())).texts.slice(0, menu.length)).toEqual(menu);

    const { lines } = await machine.read(note, '--region', '20,145,380,60');
    expect(lines).toMatchObject([{ text: LINES[2], box: { y: expect.toSatisfy((y) => y >= 145 && y < 165) } }]);

    const { png, transcript } = await drawReceipt(3);
    const wordsOf = (text) => text.trim().split(/\s+/);
    expect(wordsOf((await machine.read(png)).texts.join(' '))).toEqual(wordsOf(transcript));

    // From afar, this receipt is one blot.
    const photo = sharp(await drawPhoto()).composite([{ input: (await drawReceipt(2)).png }]);
    expect((await machine.read(photo.jpeg().toBuffer())).texts.join('\n')).toMatch(/^Subtotal/m);
  });

  test('comes from reader.folder without a download, and a damaged file there is named', async ({ world, machine }) => {
    machine.has(engineFolder());
    setFolder(world, '~/pics/ocr');
    world.file('ocr/det/inference.onnx', contentOf('detector'));
    world.file('ocr/rec/inference.yml', contentOf('alphabet').replaceAll('\n', '\r\n'));
    const damaged = world.file('ocr/rec/inference.onnx', contentOf('recogniser').fill(0, 5000, 6000));
    const { stderr, code } = await world.mur(['text', world.file('a.png', await drawNote())], { exit: null });
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining(`${damaged} is damaged`)]);

    world.file(damaged, contentOf('recogniser'));
    expect(await machine.read(drawNote())).toMatchObject({ by: 'ppocr', texts: LINES });
    expect(machine.hub.requests).toEqual([]);
  });

  test('takes over from Tesseract after a pull, also for a picture that was read', async ({ world, machine }) => {
    machine.has(engineFolder());
    machine.has(tesseractFolder());
    expect((await machine.read(drawNote())).by).toBe('tesseract');
    machine.publish();
    await world.mur(['model', 'pull', 'reader']);
    expect((await machine.read(drawNote())).by).toBe('ppocr');
  });
});

describe('a script that PP-OCR lacks', () => {
  test('is never given as other letters', async ({ world, machine }) => {
    machine.has(engineFolder());
    machine.publish();
    const others = [RUSSIAN, HEBREW, ['شكرا لزيارتكم'], ['बिजली का बिल जमा करें'], ['ใบเสร็จรับเงิน'], ['Σύνολο πληρωμής']];
    for (const lines of others) {
      const { stdout, stderr } = await world.mur(['text', world.file('a.png', await drawLines(lines))], { exit: 3 });
      expect(stdout, lines[0]).toMatch(/^(45,00|1500|120|\s)*$/);
      expect(stderr).toContain('--lang');
    }

    const english = [
      'Harbour Books and Charts',
      'Invoice 4021 of 12 March',
      'Please pay within thirty days',
      'Total 34.73',
    ];
    const mixed = world.file('mixed.png', await drawLines([...english, 'Сумма заказа']));
    const { stdout, stderr } = await world.mur(['text', mixed, '--json']);
    const [{ lines, skipped }] = JSON.parse(stdout).pages;
    expect([lines.map(({ text }) => text), skipped.length]).toEqual([english, 1]);
    expect(stderr).toContain('--lang');
    for (const _search of ['first', 'second']) {
      expect((await world.mur(['find', 'заказа', mixed], { exit: null })).stderr).toContain('--lang');
    }
  });

  test('is read in the languages that are named, either way up', async ({ world, machine }) => {
    machine.has(engineFolder());
    machine.has(tesseractFolder());
    machine.publish();
    await world.mur(['model', 'pull', 'reader']);
    const russian = await drawLines([...RUSSIAN, 'Invoice 4021']);
    await world.mur(['text', world.file('a.png', russian)], { exit: 3 });
    expect(await machine.read(russian, '--lang', 'ru,en')).toMatchObject({
      by: 'tesseract',
      texts: [...RUSSIAN, 'Invoice 4021'],
    });
    expect((await world.mur(['find', 'оплата', 'a.png', '--lang', 'ru'])).stdout).toBe(`a.png:1: ${RUSSIAN[1]}\n`);

    world.file(world.murPath('config.yaml'), 'reader:\n  languages: [he]\n');
    expect(
      (
        await machine.read(
          sharp(await drawLines(HEBREW))
            .rotate(180)
            .toBuffer(),
        )
      ).texts,
    ).toEqual(HEBREW);
    expect(await machine.read(drawNote())).toMatchObject({ by: 'ppocr', texts: LINES });
    const { stdout, stderr } = await world.mur(['text', world.file('a.png', await drawLines(RUSSIAN))], { exit: 3 });
    expect([stdout, stderr]).toEqual([
      expect.not.stringMatching(/\p{L}/u),
      expect.stringContaining('none of the languages'),
    ]);
  });

  test('a language that is unknown, or has no data, is an error that says so', async ({ world }) => {
    const refusal = async (list) => (await world.mur(['text', 'a.png', '--lang', list], { exit: 2 })).stderr;
    expect(await refusal('ru,russian')).toContain('"russian"');
    expect(await refusal('zzz')).toContain('apt install tesseract-ocr-zzz');
  });

  test('what an earlier version made of it is not served', async ({ world, machine }) => {
    machine.has(engineFolder());
    machine.publish();
    await world.mur(['text', world.file('a.png', await drawLines(RUSSIAN))], { exit: 3 });
    const junk = { text: 'κ 150', box: { x: 20, y: 25, width: 400, height: 32 }, confidence: 0.95, words: [] };
    const db = new DatabaseSync(world.murPath('text.db'));
    db.prepare("UPDATE prints SET json = ? WHERE part NOT LIKE '%codes'").run(
      JSON.stringify({ by: 'ppocr', degrees: 0, fragments: [junk] }),
    );
    db.close();
    expect((await world.mur(['text', 'a.png'], { exit: 3 })).stdout).not.toContain('κ');
  });
});

describe('print in a PDF that has no text', () => {
  test('a small stamp is read, also across the text, and is named while there is no OCR model', async ({
    world,
    machine,
  }) => {
    const jpeg = await sharp(await drawLines(['VOID'], { ink: '#c00', width: 120 }))
      .jpeg()
      .toBuffer();
    const stamped = (place) =>
      onePage(`q 75 0 0 50 ${place} cm /S Do Q ${print('(Two oak shelves, fitted and oiled)', 20, 200, 'F', 6)}`, {
        resources: '/XObject<</S 6 0 R>>',
        objects: [
          stream(jpeg, '/Subtype/Image/Width 120/Height 80/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode'),
        ],
      });
    world.file('a.pdf', stamped('250 50'));
    expect((await world.mur(['find', 'void', 'a.pdf'], { exit: 1 })).stderr).toContain('stamps');
    expect(machine.hub.requests).toEqual([]);

    machine.has(engineFolder());
    machine.publish();
    await world.mur(['model', 'pull', 'reader']);
    expect((await world.mur(['find', 'void', 'a.pdf'])).stdout).toBe('a.pdf:1: VOID\n');
    const { stdout } = await world.mur(['text', world.file('b.pdf', stamped('30 183'))]);
    expect(stdout).toContain('VOID');
    expect(stdout).toContain('Two oak shelves, fitted and oiled');
  });

  test('a word with a nameless ligature stays in its sentence', async ({ world, machine }) => {
    machine.has(engineFolder());
    machine.publish();
    const font = '<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[35/fi/fl]>>/ToUnicode 7 0 R>>';
    const bytes = onePage(print('(The #lter under the $oor was replaced in May.)', 20, 200, 'G', 12), {
      fonts: '/G 6 0 R',
      objects: [font, toUnicode((code) => (code === 35 || code === 36 ? 0 : code))],
    });
    const { stdout } = await world.mur(['text', world.file('a.pdf', bytes)]);
    expect(stdout).toBe('The filter under the floor was replaced in May.\n');
  });
});

describe('without PP-OCR', () => {
  test('Tesseract gives no Latin letters for Russian, and reads it when told to', async ({ world, machine }) => {
    machine.has(tesseractFolder());
    const picture = await drawLines(RUSSIAN.slice(0, 2));
    const { stdout, stderr } = await world.mur(['text', world.file('a.png', picture)], { exit: 3 });
    expect([stdout.trim(), stderr]).toEqual(['', expect.stringContaining('--lang')]);
    expect((await machine.read(picture, '--lang', 'ru')).texts).toEqual(RUSSIAN.slice(0, 2));
  });

  test('Tesseract reads, any way up, and the user is told', async ({ machine }) => {
    machine.has(tesseractFolder());
    for (const degrees of [0, 90, 180]) {
      const { by, texts, stderr } = await machine.read(
        sharp(await drawNote())
          .rotate(degrees)
          .toBuffer(),
      );
      expect([by, texts]).toEqual(['tesseract', LINES]);
      expect(stderr).toContain('mur model pull reader');
    }
  });

  test("Tesseract keeps an amount on its label's row, on a receipt that lies askew", async ({ world, machine }) => {
    machine.has(tesseractFolder());
    const { png, truth } = await drawReceipt(2);
    for (const degrees of [-6, 3, 87]) {
      const path = world.file('a.jpg', await sharp(png).rotate(degrees, { background: '#654' }).jpeg().toBuffer());
      expect((await world.mur(['text', path])).stdout).toContain(`\nTotal  ${truth.total.toFixed(2)}\n`);
    }
  });

  test('after a hub that was busy, PP-OCR is fetched later by itself', async ({ world, machine }) => {
    machine.has(engineFolder());
    machine.has(tesseractFolder());
    const { HF_ENDPOINT: hub, MUR_CACHE: cache } = world.env;
    world.env.HF_ENDPOINT = await serving((_, response) => response.writeHead(429, { 'retry-after': '3600' }).end());
    await world.mur(['model', 'pull', 'reader'], { exit: null });
    world.env.HF_ENDPOINT = hub;
    machine.publish();
    expect((await machine.read(drawNote())).by).toBe('tesseract');
    utimesSync(join(cache, 'hub-was-busy'), 0, 0);
    expect((await machine.read(drawNote({ paper: '#eee' }))).by).toBe('ppocr');
  });

  test('files with the wrong hash are not used', async ({ world, machine }) => {
    machine.has(engineFolder());
    machine.has(tesseractFolder());
    for (const { repository, revision, file } of Object.values(PUBLISHED)) {
      machine.hub.files[`/${repository}/resolve/${revision}/${file}`] = '<html>Sign in to the network</html>';
    }
    const { stderr } = await world.mur(['model', 'pull', 'reader'], { exit: null });
    expect(stderr).toMatch(/SHA-256|damaged/);
    expect((await machine.read(drawNote())).by).toBe('tesseract');
  });

  test('a reader.folder that lacks a file is an error, not a reason for Tesseract', async ({ world, machine }) => {
    machine.has(engineFolder());
    machine.has(tesseractFolder());
    setFolder(world, world.pics);
    const { stdout, stderr } = await world.mur(['text', world.file('a.png', await drawNote())], { exit: null });
    expect(stdout.trim()).toBe('');
    expect(stderr).toContain(`${world.pics} lacks a whole inference.onnx`);
  });

  test('with no OCR model at all, a turn goes on and says so', async ({ world, machine }) => {
    world.model();
    world.server.steps.push({ text: '{"total":34.73}' });
    const picture = world.file('a.png', await drawNote());
    const { stdout, stderr } = await world.mur([
      'look',
      'Read.',
      picture,
      '--fields',
      'total:number',
      '--evidence',
      '--json',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      answer: { total: 34.73 },
      evidence: { '/total': { status: 'unchecked' } },
    });
    expect(stdout + stderr).toContain('There is no OCR model');
    expect(machine.hub.requests).not.toEqual([]);
  });
});
