import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { opaque } from '../../../src/engine/models/ocr/opaque.ts';
import { stripsIn } from '../../../src/engine/models/ocr/ppocr/blobs.ts';
import { decode, parseAlphabet } from '../../../src/engine/models/ocr/ppocr/ctc.ts';
import { mergeScales } from '../../../src/engine/models/ocr/ppocr/detect.ts';
import { directionOf } from '../../../src/engine/models/ocr/ppocr/direction.ts';
import { elect } from '../../../src/engine/models/ocr/ppocr/proofread.ts';
import { drawStrip } from '../../../src/engine/models/ocr/raster.ts';
import { contains, degreesOf, turned } from '../../../src/engine/models/ocr/strip.ts';

fc.configureGlobal({ seed: 31, numRuns: 100 });

const radians = fc.integer({ min: 0, max: 359 }).map((degrees) => (degrees * Math.PI) / 180);

describe('runs of print in a heat map', () => {
  const EDGE = 200;
  const mapOf = (strips, level = 255) => {
    const isHot = (at) => strips.some((one) => contains(one, { x: (at % EDGE) + 0.5, y: Math.floor(at / EDGE) + 0.5 }));
    return { width: EDGE, height: EDGE, data: new Uint8Array(EDGE * EDGE).map((_, at) => (isHot(at) ? level : 0)) };
  };

  test('a run at any angle gives one strip, with its centre and its axis', () => {
    fc.assert(
      fc.property(
        radians,
        fc.integer({ min: 80, max: 170 }),
        fc.integer({ min: 6, max: 20 }),
        (angle, length, thickness) => {
          const [found, ...others] = stripsIn(mapOf([{ x: 100, y: 95, length, thickness, angle }]));
          expect(others).toEqual([]);
          expect(Math.hypot(found.x - 100, found.y - 95)).toBeLessThan(1);
          expect(Math.abs(Math.sin(found.angle - angle))).toBeLessThan(0.03);
          expect(found.length).toBeGreaterThan(length);
        },
      ),
    );
  });

  test('runs at the right edge and at the left do not join', () => {
    const run = (x) => ({ x, y: 50, length: 60, thickness: 10, angle: 0 });
    expect(stripsIn(mapOf([run(20), run(180)])).map(({ x }) => x)).toEqual([25, 175]);
  });

  test('a faint patch and a hairline are not print', () => {
    const run = { x: 100, y: 100, length: 100, thickness: 10, angle: 0 };
    expect(stripsIn(mapOf([run], 80))).toEqual([]);
    expect(stripsIn(mapOf([{ ...run, thickness: 2 }]))).toEqual([]);
  });
});

test('a closer look replaces a block of small print, and not a heading that it sees in pieces', () => {
  const strip = (x, y, length, thickness) => ({ x, y, length, thickness, angle: 0 });
  const [heading, block] = [strip(500, 100, 900, 150), strip(500, 800, 700, 600)];
  const pieces = [strip(250, 100, 350, 130), strip(700, 100, 400, 130)];
  const lines = [strip(500, 700, 400, 24), strip(400, 740, 200, 24), strip(700, 740, 30, 24)];
  expect(mergeScales([heading, block], [...pieces, ...lines])).toEqual([heading, ...lines]);
  expect(mergeScales([strip(500, 700, 450, 60)], [lines[0]])).toEqual([lines[0]]);
});

test('the direction of a page is that in which its lines read best, whichever way each strip points', async () => {
  await fc.assert(
    fc.asyncProperty(radians, fc.array(fc.constantFrom(0, 2), { minLength: 1 }), async (angle, flips) => {
      const lines = flips.map((flip) => turned({ x: 0, y: 0, length: 300, thickness: 20, angle }, flip));
      const note = { x: 0, y: 0, length: 100, thickness: 20, angle: angle + Math.PI / 2 };
      const read = async (strip) => ({
        strip,
        fragment: { text: 'Total', confidence: Math.cos(strip.angle - angle) > 0.9 ? 0.95 : 0.6 },
        skipped: { length: 0, share: 0 },
        sureWords: [],
      });
      expect(Math.cos((await directionOf([note, ...lines], read)) - angle)).toBeCloseTo(1);
    }),
  );
});

test('a slight skew either way is near 0 degrees', () => {
  expect([-2, 358, 2, -90, 540].map((degrees) => degreesOf((degrees * Math.PI) / 180))).toEqual([-2, -2, 2, 270, 180]);
});

describe("the recogniser's output", () => {
  const alphabet = parseAlphabet("PostProcess:\n  character_dict:\n  - a\n  - ''''\n  - '1'\n  - é\n");

  test('the alphabet is unquoted, after "none" and before the space', () => {
    expect(alphabet).toEqual(['', 'a', "'", '1', 'é', ' ']);
  });

  test('any text comes back, however many steps each character takes', () => {
    const character = fc.tuple(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 3 }));
    fc.assert(
      fc.property(fc.array(character), (characters) => {
        const indices = characters.flatMap(([index, count]) => [...Array(count).fill(index), 0]);
        const read = decode(Float32Array.from(indices.flatMap((index) => [index, 0.9])), alphabet);
        expect(read.map(({ text, from, to }) => [alphabet.indexOf(text), to - from])).toEqual(characters);
      }),
    );
  });
});

describe('pixels', () => {
  const grey = (...levels) => Uint8Array.from(levels.flatMap((level) => [level, level, level]));
  const raster = { width: 3, height: 2, data: grey(10, 20, 30, 40, 50, 60) };
  const whole = { x: 1.5, y: 1, length: 3, thickness: 2, angle: 0 };

  test('a strip is drawn as it is read', () => {
    expect(drawStrip(raster, whole, raster).data).toEqual(raster.data);
    expect(drawStrip(raster, turned(whole, 1), { width: 2, height: 3 }).data).toEqual(grey(30, 60, 20, 50, 10, 40));
    expect(drawStrip(raster, turned(whole, 2), raster).data).toEqual(grey(60, 50, 40, 30, 20, 10));
  });

  test("beyond the picture's edge, the edge goes on", () => {
    expect(drawStrip(raster, { ...whole, x: 10 }, raster).data).toEqual(grey(30, 30, 30, 60, 60, 60));
  });

  test.each([
    [0, 255],
    [255, 0],
  ])('print of level %i on nothing gets a ground of %i', (ink, ground) => {
    const data = Uint8Array.of(9, 9, 9, 0, ink, ink, ink, 255);
    expect(opaque({ data, width: 2, height: 1, channels: 4 }).data).toEqual(grey(ground, ink));
  });
});

describe('the vote on an unsure character', () => {
  /** A character in brackets is unsure. */
  const read = (text, shift = 0) =>
    [...text.matchAll(/\[(.)\]|./g)].map(([all, unsure], i) => ({
      text: unsure ?? all,
      chance: unsure ? 0.5 : 0.95,
      from: 10 * i + shift,
      to: 10 * i + shift + 2,
    }));

  test.for([
    ['two readings outvote it', '[2].28', ['8.28', '[8].28'], '8.28'],
    ['one unsure reading does not', '[2].28', ['[2].28', '[8].28'], '2.28'],
    ['a sure character stays', '2.2[8]', ['8.28', '8.28'], '2.28'],
    ['a reading that drops it has no vote', 'Snack[s]', ['Snack', 'Snack'], 'Snacks'],
  ])('%s', ([, first, others, elected]) => {
    const readings = others.map((text) => read(text, 3));
    expect(
      elect(read(first), readings)
        .map(({ text }) => text)
        .join(''),
    ).toBe(elected);
  });

  test('leaves it surer where all agree, and less sure where they differ', () => {
    const chanceAfter = (...others) =>
      elect(
        read('[2]0'),
        others.map((text) => read(text)),
      )[0].chance;
    expect(chanceAfter('20', '20')).toBeCloseTo(0.8);
    expect(chanceAfter('[3]0', '[8]0')).toBeCloseTo(0.5 / 3);
  });
});
