// Throws mangled input at the parsers that are our own. For a long run: FUZZ_RUNS=100000 FUZZ_SEED=1 npx vitest run fuzz
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { otherMentions, pictureMentions } from '../src/access/mentions.ts';
import { MurError } from '../src/base/errors.ts';
import { walkGif } from '../src/image/containers/gif.ts';
import { walkHeif } from '../src/image/containers/heif.ts';
import { walkJpeg } from '../src/image/containers/jpeg.ts';
import { walkPng } from '../src/image/containers/png.ts';
import { noDataValue, pixelAspect, startsWithPreview } from '../src/image/containers/tiff.ts';
import { walkWebp } from '../src/image/containers/webp.ts';
import { ALL_WIRE_TYPES } from '../src/image/limits.ts';
import { Unshowable } from '../src/image/unshowable.ts';
import { kindOf, sniff } from '../src/media/file-type.ts';
import { fit } from '../src/media/fit.ts';
import { Source } from '../src/media/source.ts';
import { schemaOfFields } from '../src/turn/answer/fields.ts';
import { quarters, svg } from './support/draw.ts';
import { onePage, print } from './support/pdf.ts';

const RUN = { seed: Number(process.env.FUZZ_SEED ?? 9), numRuns: Number(process.env.FUZZ_RUNS ?? 600) };
const LONG = { timeout: 3_600_000 };
const LIMITS = { types: ALL_WIRE_TYPES, maxEdge: 200, maxBytes: 100_000, maxTiles: 2, coverAll: false };
const SECRET = 'at 51.5N 0.1W';

const located = (format) =>
  quarters(40, 36)
    .withExif({ IFD0: { ImageDescription: SECRET } })
    .withXmp(`<x>${SECRET}</x>`)
    .toFormat(format)
    .toBuffer();
const FORMATS = ['png', 'jpeg', 'webp', 'gif', 'tiff', 'avif'];
const samples = await Promise.all(FORMATS.map(located));

/** `check` gives whether its input was accepted. Refusing everything must not pass, so a tenth has to be. */
async function fuzz(inputs, check, numRuns = RUN.numRuns) {
  let accepted = 0;
  const property = fc.asyncProperty(inputs, async (input) => {
    if (await check(input)) accepted++;
  });
  await fc.assert(property, { ...RUN, numRuns: Math.ceil(numRuns) });
  expect(accepted).toBeGreaterThan(numRuns / 10);
}

/** `undefined` when it is refused with the given class of error. Any other error is a fault. */
async function unlessRefused(Refusal, run) {
  try {
    return await run();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

const edit = fc.record({
  at: fc.noBias(fc.nat()),
  drop: fc.constantFrom(0, 1, 1, 4, 9999),
  put: fc.uint8Array({ maxLength: 4 }),
  inPlace: fc.boolean(),
});
const mangled = (...files) =>
  fc.tuple(fc.constantFrom(...files), fc.array(edit, { minLength: 1, maxLength: 3 })).map(([file, edits]) =>
    edits.reduce((bytes, { at, drop, put, inPlace }) => {
      const from = at % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, from), put, bytes.subarray(from + (inPlace ? put.length : drop))]);
    }, file),
  );

/** The fit, unless the file is withheld. Its images are checked to be sound, of their stated type, and without metadata. */
async function checkedFit(bytes) {
  const result = await unlessRefused(Unshowable, () => fit(new Source(bytes), {}, LIMITS));
  if (result) expect(result.images).not.toHaveLength(0);
  for (const { base64, mimeType, width, height } of result?.images ?? []) {
    const sent = Buffer.from(base64, 'base64');
    const { info } = await sharp(sent, { failOn: 'error' }).raw().toBuffer({ resolveWithObject: true });
    const found = [sniff(sent).mimeType, info.width, info.height, sent.includes(SECRET)];
    expect(found).toEqual([mimeType, width, height, false]);
  }
  return result;
}

test('a mangled picture is withheld, or comes out sound and without its metadata', LONG, async () => {
  for (const sample of samples) expect((await checkedFit(sample)).images).toHaveLength(1);
  await fuzz(mangled(...samples), checkedFit);
});

const WALKERS = {
  png: walkPng,
  jpeg: walkJpeg,
  webp: walkWebp,
  gif: walkGif,
  tiff: (bytes) => [startsWithPreview(bytes), pixelAspect(bytes, 2), noDataValue(bytes, 1)],
  avif: (bytes) => [walkHeif(bytes, 'AVIF')],
};

// Called directly, since `Source` would turn a read past the end into a refusal.
test.for(FORMATS)('the walk of a mangled %s ends in a refusal, or keeps no more than it got', LONG, (format) => {
  const signed = mangled(samples[FORMATS.indexOf(format)]).filter((it) => sniff(it)?.mimeType === `image/${format}`);
  const check = async (bytes) => {
    const walked = await unlessRefused(Unshowable, () => WALKERS[format](bytes));
    // A JPEG may gain its end marker.
    expect(Buffer.concat(walked?.kept ?? []).length).toBeLessThanOrEqual(bytes.length + 2);
    return walked;
  };
  // A mangled TIFF directory may claim 65,535 entries, which is slow to list.
  return fuzz(signed, check, format === 'tiff' ? RUN.numRuns / 10 : RUN.numRuns);
});

async function shown(bytes) {
  expect(await checkedFit(bytes)).toBeDefined();
  return true;
}

const CONTENT = `q 1 0 0 rg 10 10 90 50 re f Q\n${print('(Total 12.50)')}${print('(Paid)', 20, 100)}`;

test('a mangled PDF is withheld, or comes out sound', LONG, async () => {
  expect((await checkedFit(onePage(CONTENT))).text).toBe('Total 12.50\nPaid');
  await fuzz(mangled(onePage(CONTENT)), checkedFit, RUN.numRuns / 6);
});

test('a sound PDF with mangled drawing commands is always shown', LONG, () =>
  fuzz(mangled(Buffer.from(CONTENT)), (content) => shown(onePage(content)), RUN.numRuns / 6),
);

const STYLE = ':root{--a:oklch(60% .2 30)} rect{fill:var(--a,red);width:calc(50% - 2px)} text{font:italic 9px serif}';
const drawing = (style) =>
  svg(
    60,
    40,
    `<style>${style}</style><path id="p" d="M0 30H60"/><rect height="9"><set attributeName="x" to="3"/></rect>` +
      `<text><textPath href="#p">Total</textPath></text><use href="#p"/>` +
      '<foreignObject width="60" height="20"><p xmlns="http://www.w3.org/1999/xhtml">a <b>b</b></p></foreignObject>',
  );

test('a mangled SVG is withheld, or comes out sound', LONG, async () => {
  expect((await checkedFit(drawing(STYLE))).images).toHaveLength(1);
  await fuzz(mangled(drawing(STYLE)), checkedFit, RUN.numRuns / 4);
});

test('an unclosed bracket in a style costs an SVG only that style, and the receipt says so', async () => {
  const { omissions } = await checkedFit(svg(60, 40, '<style>rect{width:calc([50% - 2px)} a{b:c}</style><rect/>'));
  expect(omissions).toEqual([{ kind: 'svg-parts', parts: ['styles'] }]);
});

test('a mangled style sheet never costs an SVG its picture', LONG, () =>
  fuzz(
    mangled(Buffer.from(STYLE)).map((bytes) => bytes.toString('latin1').replace(/[^ -~]|[<&>]/g, ' ')),
    (style) => shown(drawing(style)),
    RUN.numRuns / 6,
  ),
);

test('prose is never taken for a picture, however it starts', LONG, () => {
  const start = fc.constantFrom('', 'BM', 'GIF', 'II', 'MM', 'RIFF', '%PDF', '<', '<?xml', '<!--', 'PK', '8BPS');
  fc.assert(
    fc.property(start, fc.string({ unit: 'grapheme' }), (head, rest) => {
      expect(kindOf(sniff(Buffer.from(`${head} ${rest}`)))).toBeUndefined();
    }),
    RUN,
  );
});

const words = (...pieces) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 3 })), {
      maxLength: 24,
      size: 'max',
    })
    .map((all) => all.join(''));
const prose = words(
  ' ',
  '/',
  '~/',
  '../',
  '"',
  "'",
  '\\',
  '.png',
  '.JPG',
  '.txt',
  'a',
  'https://',
  'file://',
  '\n',
  '(',
  '照',
  ',',
  '.',
);

test('mentions are pieces of the text, in order, and a plain path on a line of its own is always one', LONG, () => {
  fc.assert(
    fc.property(prose, prose, (before, after) => {
      const text = `${before} \n/home/me/car.png\n${after}`;
      const pictures = pictureMentions(text).map(({ span }) => span);
      const all = [...pictures, ...otherMentions(text, pictures).map(({ span }) => span)].sort(
        (a, b) => a.start - b.start,
      );
      expect(pictures.map((span) => span.text)).toContain('/home/me/car.png');
      for (const [i, span] of all.entries()) {
        expect(text.slice(span.start, span.end)).toBe(span.text);
        expect(span.start).toBeGreaterThanOrEqual(all[i - 1]?.end ?? 0);
      }
    }),
    RUN,
  );
});

test('a list of fields gives a closed schema with a property for each, or a plain error', LONG, () =>
  fuzz(words(',', ';', ' ', ':', 'number', 'Text', 'total', '__proto__', 'constructor', '\r\n'), async (list) => {
    const schema = await unlessRefused(MurError, () => schemaOfFields(list));
    if (!schema) return false;
    const { properties, required, additionalProperties } = JSON.parse(JSON.stringify(schema));
    expect([Object.keys(properties).sort(), additionalProperties]).toEqual([required.toSorted(), false]);
    for (const name of required) {
      expect([name.trim(), properties[name].type]).toEqual([
        name,
        [expect.stringMatching(/^(string|number)$/), 'null'],
      ]);
    }
    return true;
  }),
);
