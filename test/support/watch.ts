// A drawn yard for a camera to show, and the commands around a watch.
import sharp from 'sharp';
import { expect } from 'vitest';

export const [WIDTH, HEIGHT] = [640, 360];
export const PATIENT = { timeout: 30_000, interval: 200 };

const tiles = Array.from({ length: 144 }, (_, i) => {
  const grey = 100 + ((i * 37) % 60);
  return `<rect x="${(i % 16) * 40}" y="${(i >> 4) * 40}" width="37" height="37" fill="rgb(${grey},${grey},${grey - 10})"/>`;
}).join('');

export const person = (x, colour = 'red') => `<rect x="${x}" y="130" width="60" height="180" fill="${colour}"/>`;

/** A JPEG of the yard, with `shapes` drawn over it. */
export function yard(shapes = '', light = 1) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">
    <rect width="100%" height="100%" fill="#777"/>${tiles}${shapes}</svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().linear(light, 0).jpeg().toBuffer();
}

export const addWatch = (world, id, source, flags = [], options?) =>
  world.mur(['agent', 'watch', 'add', 'eye', id, source, '--ask', 'What is this?', ...flags], options);

export async function timeline(world, kind, ...flags) {
  const { stdout } = await world.mur(['agent', 'events', 'eye', '--json', ...flags]);
  const items = stdout.split('\n').slice(0, -1);
  return items.map((line) => JSON.parse(line)).filter((item) => item.kind === kind);
}

/** Waits until so many events have an answer or an error. */
export async function settled(world, count) {
  let events = [];
  const ended = async () => {
    events = await timeline(world, 'event');
    return events.filter(({ text, error }) => text || error).length;
  };
  await expect.poll(ended, PATIENT).toBe(count);
  return events;
}
