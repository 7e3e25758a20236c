import { utimesSync } from 'node:fs';
import { expect } from 'vitest';
import { png } from '../support/draw.ts';
import { test } from '../support/world.ts';

test('each message has its local time, which stays as it was in another time zone', async ({ world }) => {
  world.model();
  world.agent();
  const sendFrom = async (zone) => {
    world.env.TZ = zone;
    await world.send(['Who came?', '--context', 'door']);
    await world.mur(['agent', 'stop', 'eye']);
    return world.server.last;
  };
  const start = Date.now();
  const [first, second] = [await sendFrom('Asia/Kolkata'), await sendFrom('America/Phoenix')];
  expect(second.body.messages.slice(0, first.body.messages.length)).toEqual(first.body.messages);

  const told = [...second.text.matchAll(/\[Sent on \w+day (\S+) (\S+), local time \(UTC(\S+)\)\]/g)];
  expect(told.map(([, , , offset]) => offset)).toEqual(['+05:30', '-07:00']);
  for (const [, day, clock, offset] of told) {
    const time = Date.parse(`${day}T${clock}${offset}`);
    expect(time).toBeGreaterThan(start - 60_000);
    expect(time).toBeLessThanOrEqual(Date.now());
  }
});

test('look tells the date too, and list_dir the time of each file', async ({ world }) => {
  world.model();
  world.agent();
  world.env.TZ = 'Asia/Kathmandu';
  const path = world.file('a.png', await png());
  await world.mur(['look', 'This year?', path]);
  expect(world.server.last.text).toMatch(/\[Sent on \w+day \d{4}-.*UTC\+05:45/);

  utimesSync(path, 0, Date.UTC(2021, 2, 14, 22, 30) / 1000);
  world.server.steps.push({ calls: [['list_dir', { path: world.pics }]] });
  await world.send('Which is newest?');
  expect(world.server.last.text).toContain('a.png\t2021-03-15 04:15');
});
