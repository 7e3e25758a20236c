import sharp from 'sharp';
import { expect, test } from 'vitest';
import { parseMoment } from '../../src/base/duration.ts';
import { sampleSizeFor, thumbnailOf } from '../../src/media/video/change.ts';
import { Visits } from '../../src/watch/camera/visits.ts';
import { HEIGHT, person, WIDTH, yard } from '../support/watch.ts';

const size = sampleSizeFor({ width: WIDTH, height: HEIGHT });
const samples = new Map();

/** Plays a shot a second, each `shapes` or `[shapes, light]`. Gives each event's first and last second. */
async function eventsOf(shots, region?, onVisit?) {
  const visits = new Visits();
  const events = [];
  for (const [second, shot] of shots.entries()) {
    const key = String(shot);
    if (!samples.has(key)) {
      const picture = sharp(await yard(...[shot].flat())).resize({ ...size, fit: 'fill' });
      samples.set(key, { ...thumbnailOf(await picture.raw().toBuffer(), size), ...size });
    }
    const ms = second * 1000;
    const visit = visits.see({ bytes: Buffer.alloc(0), sample: { ...samples.get(key), region }, at: new Date(ms), ms });
    if (!visit) continue;
    events.push([visit.ms / 1000, second]);
    onVisit?.(visit);
  }
  const unfinished = visits.interrupt();
  return unfinished ? [...events, [unfinished.ms / 1000]] : events;
}

const times = (count, shot) => Array.from({ length: count }, (_, i) => (typeof shot === 'function' ? shot(i) : shot));
const empty = (count) => times(count, '');
const pacing = (count, more = '') => times(count, (i) => more + person(200 + 70 * (i % 4)));
const SHADOW =
  '<filter id="soft"><feGaussianBlur stdDeviation="12"/></filter><circle cx="200" cy="200" r="150" opacity="0.2" filter="url(#soft)"/>';
const PARCEL = '<rect x="100" y="270" width="48" height="40" fill="navy"/>';

test.each([
  ['a visit', [...empty(2), ...pacing(5), ...empty(9)], [[2, 8]]],
  [
    'a long visit',
    [...empty(2), ...pacing(70), ...empty(9)],
    [
      [2, 62],
      [63, 73],
    ],
  ],
  ['a parcel that stays', [...empty(2), ...pacing(5, PARCEL), ...times(40, PARCEL)], [[2, 9]]],
  ['a car that parks, and is gone', [...empty(2), ...times(70, person(300)), ...empty(40)], [[2, 32]]],
  [
    'a start in mid-visit',
    [...pacing(3), ...empty(4), ...pacing(3), ...empty(4)],
    [
      [1, 5],
      [7, 11],
    ],
  ],
  [
    'a start with a visitor who stands',
    [...times(9, person(300)), ...empty(4), person(300), ...empty(4)],
    [
      [9, 11],
      [13, 15],
    ],
  ],
  [
    'a start with two visitors, of whom one stays longer',
    [person(100) + person(300), ...times(4, person(300)), ...empty(4), person(400), ...empty(4)],
    [
      [1, 3],
      [5, 7],
      [9, 11],
    ],
  ],
  ['dusk', times(20, (i) => ['', 1 - i / 30]), []],
  ['a jump in exposure', [...empty(2), ...times(40, ['', 1.4])], []],
  ["a cloud's shadow", [...empty(2), ...times(5, SHADOW), ...empty(5)], []],
  ['a camera that shakes', times(9, (i) => `<rect x="0" y="${200 + 2 * (i % 2)}" width="640" height="40"/>`), []],
  ['a clock', times(9, (i) => `<rect x="${20 + 30 * (i % 3)}" y="10" width="90" height="20" fill="white"/>`), []],
])('the events of %s', async (_, shots, events) => {
  expect(await eventsOf(shots)).toEqual(events);
});

test.each([1, 4])('of %i frames of a visit that began before the watch, none is empty', async (most) => {
  const seconds = [];
  await eventsOf([person(300), ...empty(9)], undefined, (visit) =>
    seconds.push(...visit.best(most).map(({ ms }) => ms)),
  );
  expect(seconds).toEqual([0]);
});

test('only a change within the region counts', async () => {
  const shots = [...empty(2), person(50), ...empty(5), person(500), ...empty(5)];
  expect(await eventsOf(shots, { x: size.width / 2, y: 0, width: size.width / 2, height: size.height })).toEqual([
    [8, 10],
  ]);
});

test('a moment is local unless it names a zone, and must exist', () => {
  expect(parseMoment('2026-03-04')).toEqual(new Date(2026, 2, 4));
  expect(parseMoment('2026-03-04 8:30')).toEqual(new Date(2026, 2, 4, 8, 30));
  expect(parseMoment('2026-03-04T08:30:00.000Z')).toEqual(new Date('2026-03-04T08:30Z'));
  for (const wrong of ['2026-02-30', '2026-03-04 25:00', 'soon', '5']) expect(parseMoment(wrong)).toBeUndefined();
});
