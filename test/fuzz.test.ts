// Throws mangled input at the parsers that are our own. For a long run: FUZZ_RUNS=100000 FUZZ_SEED=1 npx vitest run fuzz
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { otherMentions, pictureMentions } from '../src/access/mentions.ts';
import { MurError } from '../src/base/errors.ts';
import { schemaOfFields } from '../src/turn/answer/fields.ts';
import { sniff } from '../src/vision/file-type.ts';
import { fit } from '../src/vision/fit.ts';
import { ALL_WIRE_TYPES } from '../src/vision/limits.ts';
import { Unshowable } from '../src/vision/picture.ts';
import { Source } from '../src/vision/source.ts';
import { quarters } from './support/draw.ts';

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
const samples = await Promise.all(['png', 'jpeg', 'webp', 'gif', 'tiff', 'avif'].map(located));

const fitted = async (bytes) => fit(new Source(bytes), {}, LIMITS);

const edit = fc.record({
  at: fc.nat(),
  drop: fc.constantFrom(0, 1, 1, 4, 9999),
  put: fc.uint8Array({ maxLength: 4 }),
  inPlace: fc.boolean(),
});
const mangled = fc
  .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 3 }))
  .map(([sample, edits]) =>
    edits.reduce((bytes, { at, drop, put, inPlace }) => {
      const from = at % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, from), put, bytes.subarray(from + (inPlace ? put.length : drop))]);
    }, sample),
  );

test(
  'a mangled picture is withheld, or comes out sound, of its stated type, and without its metadata',
  LONG,
  async () => {
    for (const sample of samples) expect((await fitted(sample)).images).toHaveLength(1);
    await fc.assert(
      fc.asyncProperty(mangled, async (bytes) => {
        const { images = [] } = await fitted(bytes).catch((error) =>
          error instanceof Unshowable ? {} : Promise.reject(error),
        );
        for (const { base64, mimeType, width, height } of images) {
          const sent = Buffer.from(base64, 'base64');
          const { info } = await sharp(sent, { failOn: 'error' }).raw().toBuffer({ resolveWithObject: true });
          expect([sniff(sent).mimeType, info.width, info.height, sent.includes(SECRET)]).toEqual([
            mimeType,
            width,
            height,
            false,
          ]);
        }
      }),
      RUN,
    );
  },
);

test('prose is never taken for a picture, however it starts', LONG, () => {
  const start = fc.constantFrom('', 'BM', 'GIF', 'II', 'MM', 'RIFF', '%PDF', '<', '<?xml', '<!--', 'PK', '8BPS');
  fc.assert(
    fc.property(start, fc.string({ unit: 'grapheme' }), (head, rest) => {
      expect(sniff(Buffer.from(`${head} ${rest}`))?.format).toBeUndefined();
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

test('a list of fields gives a closed schema with a property for each, or a plain error', LONG, () => {
  fc.assert(
    fc.property(words(',', ';', ' ', ':', 'number', 'Text', 'total', '__proto__', 'constructor', '\r\n'), (list) => {
      try {
        const { properties, required } = JSON.parse(JSON.stringify(schemaOfFields(list)));
        expect(Object.keys(properties).sort()).toEqual(required.toSorted());
        for (const name of required)
          expect([name.trim(), properties[name].type]).toEqual([
            name,
            [expect.stringMatching(/^(string|number)$/), 'null'],
          ]);
      } catch (error) {
        if (!(error instanceof MurError)) throw error;
      }
    }),
    RUN,
  );
});
