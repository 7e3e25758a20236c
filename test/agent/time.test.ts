import { expect } from 'vitest';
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
