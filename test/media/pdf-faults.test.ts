// What PDFium gets wrong or passes over by itself: the text of shaped scripts, and damage within a page.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { describe, expect } from 'vitest';
import { prepareImage } from '../../src/index.ts';
import { linesOfFile } from '../../src/media/lines/file-lines.ts';
import { textOfLines } from '../../src/media/lines/line.ts';
import { Source } from '../../src/media/source.ts';
import { QUIET } from '../support/browser.ts';
import { onePage, print, stream, toUnicode, typedPdf } from '../support/pdf.ts';
import { chromiumPath, test } from '../support/world.ts';

const textOf = async (bytes) => textOfLines(linesOfFile((await new Source(bytes).text(1)).words));
const noteOf = async (bytes) => (await prepareImage(bytes, { maxEdge: 400 })).receipt.note ?? '';

/** Courier, in which each letter is 600 wide, with other characters for some of its codes. */
const typed = (content, characters = {}) =>
  onePage(content, {
    fonts: '/G 6 0 R',
    objects: [
      '<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding/ToUnicode 7 0 R>>',
      toUnicode((code) => characters[String.fromCharCode(code)]?.charCodeAt(0) ?? code),
    ],
  });
const line = (array) => `BT /G 10 Tf 20 200 Td [${array}] TJ ET\n`;

describe('text', () => {
  test('Hindi, Thai, Arabic and Hebrew from a browser come as they were typed', async ({ world }) => {
    const lines = {
      'Noto Sans Devanagari': 'किराना भंडार की रसीद क्षत्रिय कार्यक्रम',
      'Noto Sans Thai': 'ร้านกาแฟริมน้ำ วันที่ 15 มีนาคม 2567',
      'Noto Naskh Arabic': 'السلام على مُحَمَّد',
      'Noto Sans Hebrew': 'מכתב שָׁלוֹם לכולם',
    };
    const html = Object.entries(lines).map(([font, text]) => `<p dir="auto" style="font: 16px '${font}'">${text}</p>`);
    const [page, pdf] = [world.file('a.html', `<meta charset="utf-8">${html.join('')}`), join(world.pics, 'a.pdf')];
    const flags = [
      '--headless',
      '--no-sandbox',
      '--no-pdf-header-footer',
      `--user-data-dir=${join(world.home, 'browser')}`,
    ];
    execFileSync(chromiumPath(), [...QUIET, ...flags, `--print-to-pdf=${pdf}`, page], { stdio: 'ignore' });
    const bytes = readFileSync(pdf);
    expect((await textOf(bytes)).normalize().split('\n').sort()).toEqual(
      Object.values(lines)
        .map((it) => it.normalize())
        .sort(),
    );
    expect(await noteOf(bytes)).not.toContain('missing');
  });

  test.for([
    ['before its letter', line('(12 ao\\210) 600 (ut d\\264) 600 (ebit)'), '12 août débit'],
    ['after its letter', line('(fac) 600 (\\270ade)'), 'façade'],
    ['raised, on its own', print('(DEBUT)', 20, 200, 'G', 10) + print('(\\264)', 26, 202.5, 'G', 10), 'DÉBUT'],
    ['beside a letter', line('(`a` x^a ~n)'), '`a` x^a ~n'],
  ])('an accent that is drawn %s', async ([, content, text]) => {
    expect(await textOf(typed(content))).toBe(text);
  });

  test('a vowel that is drawn before its consonant comes after it', async () => {
    expect(await textOf(typed(line('(#$% &#$)'), { '#': 'ि', $: 'ब', '%': 'ल', '&': 'क' }))).toBe('बिल कबि');
  });

  test('a nameless ligature is marked in its place', async () => {
    expect(await textOf(typed(line('(The #lter was replaced)'), { '#': '\0' }))).toBe('The \ufffdlter was replaced');
  });
});

describe('damage', () => {
  const content = Array.from({ length: 12 }, (_, i) => print(`(Row ${i * 7919})`, 20, 20 + 20 * i)).join('');
  const packed = deflateSync(content);
  const inForm = (data, filter = '/Filter/FlateDecode') =>
    onePage(`${print('(Shown)', 200, 200)}/X Do`, {
      resources: '/XObject<</X 6 0 R>>',
      objects: [stream(data, `/Subtype/Form/BBox[0 0 400 300]${filter}`)],
    });

  test.for([
    ['cut short', inForm(packed.subarray(0, -30))],
    ['with a changed byte', inForm(Buffer.from(packed).fill(0x55, 70, 71))],
    ['overwritten', onePage(`${content}\xfe\x01\x9c\x02 ${content}`)],
    ['with a string that never ends', onePage(`${content}BT (Total`)],
  ])('drawing commands that are %s are named, by the receipt and by text', async ([, bytes], { world }) => {
    expect(await noteOf(bytes)).toContain('drawing commands are damaged');
    expect((await world.mur(['text', world.file('a.pdf', bytes)], { exit: 3 })).stderr).toContain('damaged');
  });

  test.for([
    ['packed', inForm(packed)],
    ['without a checksum', inForm(packed.subarray(0, -4))],
    ['with an inline picture', onePage(`${content}q BI /W 2/H 1/BPC 8/CS/G ID \x28\xfe\nEI Q % \xe9 (\n${content}`)],
  ])('whole commands %s pass', async ([, bytes]) => {
    expect(await noteOf(bytes)).not.toContain('damaged');
  });

  test('of many pages, only the damaged one is named', async ({ world }) => {
    const bytes = typedPdf(Array.from({ length: 40 }, (_, i) => `Page ${i + 1}`));
    bytes.write('\xfe\x01', bytes.indexOf('(Page 39) Tj') + 10, 'latin1');
    expect((await world.mur(['text', world.file('a.pdf', bytes)], { exit: 3 })).stderr).toContain('Text of page 39 is');
  });

  test('letters that an embedded font lacks are named', async () => {
    const file = readFileSync(execFileSync('fc-match', ['-f', '%{file}', 'DejaVu Sans Mono'], { encoding: 'utf8' }));
    const embedding = (text) =>
      onePage(print(text, 20, 200, 'G'), {
        fonts: '/G 6 0 R',
        objects: [
          `<</Type/Font/Subtype/TrueType/BaseFont/Mono/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[35/uni5186]>>/FontDescriptor<</Flags 32/FontName/Mono/FontFile2 7 0 R>>>>`,
          stream(file),
        ],
      });
    expect(await noteOf(embedding('(Total 500)'))).not.toContain('missing');
    expect(await noteOf(embedding('(Total 500#)'))).toContain('letters may be missing');
  });

  test.for(['Adobe.PubSec', 'EBX_HANDLER'])('a PDF that is encrypted by %s is not called damaged', async (handler) => {
    const plain = onePage(content, { objects: [`<</Filter/${handler}/V 4/Length 128>>`] }).toString('latin1');
    const bytes = Buffer.from(plain.replace('<</Root', '<</Encrypt 6 0 R/Root'), 'latin1');
    await expect(new Source(bytes).text(1)).rejects.toMatchObject({
      reason: 'unsupported',
      message: expect.stringContaining('certificate'),
    });
  });
});
