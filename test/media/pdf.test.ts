import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { prepareImage } from '../../src/index.ts';
import { inWorker } from '../../src/media/decoders/pool.ts';
import { sniff } from '../../src/media/file-type.ts';
import { linesOfFile } from '../../src/media/lines/file-lines.ts';
import { textOfLines } from '../../src/media/lines/line.ts';
import { Source } from '../../src/media/source.ts';
import { noise } from '../support/draw.ts';
import { onePage, print, stream, toUnicode } from '../support/pdf.ts';

const pageText = (bytes) => new Source(bytes).text(1);
const plainText = ({ words }) => textOfLines(linesOfFile(words));
const textOf = async (bytes) => plainText(await pageText(bytes));
const noteOf = async (bytes, options?) => (await prepareImage(bytes, { maxEdge: 400, ...options })).receipt.note;
const SHOWN = print('(Shown)', 20, 100);

/** The size of what is drawn within the region, in points. */
async function inkIn(bytes, region) {
  const [{ base64, width }] = (await prepareImage(bytes, { region, maxEdge: 400 })).images;
  const image = sharp(Buffer.from(base64, 'base64'));
  if ((await image.stats()).channels[0].min > 200) return undefined;
  const { info } = await image.trim({ background: 'white' }).toBuffer({ resolveWithObject: true });
  return { width: (info.width * region.width) / width, height: (info.height * region.width) / width };
}

describe('text', () => {
  test.each([0, 90, 180, 270])(
    "a word's box is the region that shows it, on a cropped page turned by %i°",
    async (turn) => {
      const bytes = onePage(print('(Total 40)', 120, 200), { page: `/CropBox[50 60 350 280]/Rotate ${turn}` });
      const { words, verdict } = await pageText(bytes);
      expect([verdict, words.map(({ text }) => text), words[0].degrees ?? 0]).toEqual(['sound', ['Total', '40'], turn]);
      const region = Object.fromEntries(Object.entries(words[0].box).map(([key, value]) => [key, Math.round(value)]));
      const { width, height } = await inkIn(bytes, region);
      expect(Math.max(width, height)).toBeGreaterThan(41);
      expect(Math.min(width, height)).toBeGreaterThan(13);
      expect(region.width * region.height).toBeLessThan(46 * 26);
    },
  );

  test('lines stay apart, and a hyphen at the end of one is kept', async () => {
    expect(await textOf(onePage(print('(a well-)') + print('(known fact)', 20, 176)))).toBe('a well-\nknown fact');
  });

  const layers = (more = '') => ({
    catalog: '/OCProperties<</OCGs[6 0 R 7 0 R]/D<</OFF[7 0 R]>>>>',
    resources: '/Properties<</On 6 0 R/Off 7 0 R>>/XObject<</X 8 0 R>>',
    objects: [
      '<</Type/OCG/Name(a)>>',
      '<</Type/OCG/Name(a)>>',
      stream(print('(Hidden)'), `/Subtype/Form/BBox[0 0 400 300]${more}`),
    ],
  });
  test.each([
    ['outside the crop box', SHOWN + print('(Hidden)', 20, 260), { page: '/CropBox[0 0 400 200]' }],
    ['on a layer that is off', `/OC/On BDC ${SHOWN} EMC /OC/Off BDC ${print('(Hidden)', 20, 100)} EMC`, layers()],
    ['in a form on a layer that is off', `${SHOWN}/X Do`, layers('/OC 7 0 R')],
    ['outside a clipping path', `q 0 0 400 150 re W n ${SHOWN}${print('(Hidden)')} Q`, {}],
    ['in a form that is clipped', `${SHOWN} 0 0 400 150 re W n /X Do`, layers()],
    ['under a black bar', `${SHOWN}${print('(Hidden)')} 15 190 100 30 re f`, {}],
    ['in white on bare paper', `${SHOWN} 1 g ${print('(Hidden)')}`, {}],
    ['that is invisible on bare paper', `${SHOWN} 3 Tr ${print('(Hidden)')}`, {}],
  ])('text %s is left out', async (_, content, options) => {
    expect(await textOf(onePage(content, options))).toBe('Shown');
  });

  const IMAGE = {
    resources: '/XObject<</I 6 0 R>>',
    objects: [stream('a', '/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8')],
  };
  test.each([
    ['in white on black', `0 90 400 40 re f 1 g ${SHOWN}`, {}],
    [
      'under a highlighter',
      `${SHOWN}/G gs 1 1 0 rg 0 90 400 40 re f`,
      { resources: '/ExtGState<</G<</BM/Multiply>>>>' },
    ],
    ['inside a frame', `${SHOWN} 0 90 400 40 re S`, {}],
    ['that is invisible over a scan', `q 400 0 0 300 0 0 cm /I Do Q 3 Tr ${SHOWN}`, IMAGE],
  ])('text %s is kept', async (_, content, options) => {
    expect(await textOf(onePage(content, options))).toBe('Shown');
  });

  test('a picture has its box, and a page of pictures alone has no text', async () => {
    expect(await pageText(onePage('100 0 0 50 20 30 cm /I Do', IMAGE))).toMatchObject({
      verdict: 'none',
      images: [{ x: 20, y: 220, width: 100, height: 50 }],
    });
  });

  const SENTENCE = 'Payable within thirty days of the invoice';
  const mapped = (unicodeOf, text = SENTENCE) =>
    onePage(SHOWN + print(`(${text})`, 20, 200, 'G', 14), {
      fonts: '/G 6 0 R',
      objects: ['<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 7 0 R>>', toUnicode(unicodeOf)],
    });
  test.each([
    ['private characters', (code) => 0xe000 + code],
    ['the next letters', (code) => code + 1],
    ['capitals', (code) => code - 29],
    ['accented letters', (code) => code + 0x7f],
    ['Cyrillic', (code) => code + 0x3cf],
    ['ideographs', (code) => 0x4e00 + code],
  ])('a font that maps to %s is garbled, and other fonts are still read', async (_, unicodeOf) => {
    const text = await pageText(mapped(unicodeOf));
    expect([text.verdict, plainText(text), text.unreadable.length]).toEqual(['garbled', 'Shown', 7]);
  });

  test('one unreadable word makes a text partial, and a private bullet does not', async () => {
    const privateStar = (code) => (code === 42 ? 0xf0b7 : code);
    expect((await pageText(mapped(privateStar, `${SENTENCE} 4*0`))).verdict).toBe('partial');
    expect((await pageText(mapped(privateStar, `* ${SENTENCE}`))).verdict).toBe('sound');
  });

  test('values and notes are read, but not hidden ones or passwords', async () => {
    const objects = [
      '/Widget/FT/Tx/T(a)/V(Ada Byron)',
      '/Widget/FT/Ch/Ff 131072/T(b)/Opt[[(de)(Germany)]]/V(de)',
      '/Widget/FT/Btn/T(c)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>',
      '/Widget/FT/Tx/Ff 8192/T(d)/V(secret)',
      '/Widget/FT/Tx/F 2/T(e)/V(hidden)',
      '/Text/Contents(Ask for\\ra refund)',
    ].map(
      (entries, i) => `<</Type/Annot/Rect[200 ${250 - 30 * i} 300 ${270 - 30 * i}]/DA(/F 10 Tf)/Subtype${entries}>>`,
    );
    const all = objects.map((_, i) => `${6 + i} 0 R`).join(' ');
    const bytes = onePage(SHOWN, {
      catalog: `/AcroForm<</Fields[${all}]/DR<</Font<</F 5 0 R>>>>>>`,
      page: `/Annots[${all}]`,
      objects,
    });
    const text = await pageText(bytes);
    expect(plainText(text)).toBe('Ada Byron\nGermany\n☒\nShown\n[note] Ask for a refund');
    expect(text.words[1].box).toEqual({ x: 200, y: 30, width: 100, height: 20 });
    expect(await inkIn(bytes, text.words[1].box)).toBeDefined();
    expect(await noteOf(bytes)).toBeUndefined();
  });
});

describe('a font that is not embedded', () => {
  const inFont = (name, glyph) =>
    onePage(SHOWN + print('(A)', 40, 200, 'G', 60), {
      fonts: '/G 6 0 R',
      objects: [`<</Type/Font/Subtype/Type1/BaseFont/${name}/Encoding<</Differences[65/${glyph}]>>>>`],
    });

  test.each(['afii10024', 'eogonek'])('is drawn with a system font: %s', async (glyph) => {
    const bytes = inFont('Verdana', glyph);
    expect((await inkIn(bytes, { x: 20, y: 30, width: 100, height: 100 })).height).toBeGreaterThan(38);
    expect(await noteOf(bytes)).toBeUndefined();
  });

  test.each([
    ['Verdana', 'uni1B05'],
    ['Wingdings9', 'A'],
  ])('is named where its letters are lost, and not elsewhere: %s', async (name, glyph) => {
    expect(await noteOf(inFont(name, glyph))).toContain(`the PDF lacks their font (${name})`);
    expect(await noteOf(inFont(name, glyph), { region: { x: 0, y: 170, width: 400, height: 50 } })).toBeUndefined();
  });

  test("is named when it is a field's", async () => {
    const bytes = onePage(SHOWN, {
      catalog: '/AcroForm<</Fields[6 0 R]/DR<</Font<</F 5 0 R>>>>>>',
      page: '/Annots[6 0 R]',
      objects: ['<</Subtype/Widget/FT/Tx/T(a)/Rect[20 200 300 240]/DA(/F 20 Tf)/V<feff00411b05>>>'],
    });
    expect(await noteOf(bytes)).toMatch(/typed into a field/);
  });
});

test.each([
  [
    'an XFA form',
    { catalog: '/NeedsRendering true/AcroForm<</Fields[]/XFA 6 0 R>>', objects: [stream('<xdp/>')] },
    /XFA form/,
  ],
  [
    'a portfolio',
    {
      catalog: '/Collection<<>>/Names<</EmbeddedFiles<</Names[(a)<</F(bill\\n.pdf)/EF<</F 6 0 R>>>>]>>>>',
      objects: [stream('%PDF')],
    },
    /^Not shown: 1 file attached to the PDF \(bill\.pdf\)\.$/,
  ],
  ['a pinned file', { page: '/Annots[<</Subtype/FileAttachment/Rect[9 9 30 30]/FS<</F(a.xls)>>>>]' }, /\(a\.xls\)/],
  [
    'a line with no appearance',
    { page: '/Annots[<</Subtype/Line/Rect[9 9 90 90]/L[9 9 90 90]>>]' },
    /line, shape or stamp/,
  ],
  ['a 3D model', { page: '/Annots[<</Subtype/3D/Rect[9 9 90 90]>>]' }, /3D model/],
])('%s is named', async (_, options, note) => {
  expect(await noteOf(onePage(SHOWN, options))).toMatch(note);
});

test('a page whose content is lost says that it is blank', async () => {
  expect(await noteOf(onePage('/Gone Do'))).toMatch(/Nothing is drawn/);
});

test.each([
  ['/Filter/DCTDecode', () => noise(90, 90).jpeg().toBuffer()],
  ['/Filter/FlateDecode', async () => deflateSync(await noise(90, 90).raw().toBuffer())],
  ['', () => noise(90, 90).raw().toBuffer()],
])('a picture that is cut short is named, and a whole one is not: %s', async (filter, make) => {
  const entries = `/Subtype/Image/Width 90/Height 90/ColorSpace/DeviceRGB/BitsPerComponent 8${filter}`;
  const holding = (data) =>
    onePage('400 0 0 300 0 0 cm /I Do', { resources: '/XObject<</I 6 0 R>>', objects: [stream(data, entries)] });
  const data = await make();
  expect(await noteOf(holding(data))).toBeUndefined();
  for (const share of [0.02, 0.5, 0.9]) {
    expect(await noteOf(holding(data.subarray(0, share * data.length)))).toMatch(/picture on the page is damaged/);
  }
});

test('a JBIG2 picture that decodes to nothing is named', async () => {
  const entries = '/Subtype/Image/Width 9/Height 9/ColorSpace/DeviceGray/BitsPerComponent 1/Filter/JBIG2Decode';
  const options = { resources: '/XObject<</I 6 0 R>>', objects: [stream('\0\0\0', entries)] };
  expect(await noteOf(onePage(`${SHOWN} 90 0 0 90 0 0 cm /I Do`, options))).toMatch(/cannot be decoded/);
});

test('a job that breaks its thread fails alone', async () => {
  const broken = inWorker('pdfPageCount', { file: { sha256: 'none', bytes: undefined } });
  const others = [1, 2, 3, 4].map((n) => textOf(onePage(print(`(${n})`))));
  await expect(broken).rejects.toThrow('it crashes the PDF renderer');
  expect(await Promise.all(others)).toEqual(['1', '2', '3', '4']);
});

test('up to 1,024 bytes may come before the header, but a text that quotes one is no PDF', async () => {
  for (const before of ['\0\0\x03', 'HTTP/1.1 200 OK\r\n\r\n', '<html>'.padEnd(1024, 'x')]) {
    expect(await textOf(Buffer.concat([Buffer.from(before), onePage(SHOWN)]))).toBe('Shown');
  }
  expect(sniff(Buffer.from(`The smallest PDF:\n${onePage(SHOWN)}\nThat is all.`))).toBeUndefined();
});
