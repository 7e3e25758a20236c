import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { person, yard } from '../support/watch.ts';
import { serving } from '../support/world.ts';
import { button, eventually, testsIn, widthOf } from './harness.ts';

const test = await testsIn('chromium');

test('a watch is added with a dragged region, and its visit and its gap show live', async ({ site }) => {
  const [empty, shots] = [await yard(), []];
  let isDown = false;
  const camera = await serving((_, response) => response.writeHead(isDown ? 503 : 200).end(shots.shift() ?? empty));
  const page = await site.open();
  await button(page, 'Timeline').click();
  await button(page, 'Add a watch').click();
  await page.getByLabel('Name').fill('porch');
  await page.getByLabel('Camera URL or folder').fill(camera);
  await page.getByLabel('Question').fill('Who is this?');
  await button(page, 'Preview').click();
  await widthOf(page.locator('.preview img')).toBe(640);
  const { x, y, width, height } = await page.locator('.drag').boundingBox();
  await page.mouse.move(x + width / 2, y + height / 4);
  await page.mouse.down();
  await page.mouse.move(x + width + 9, y + height + 9);
  await page.mouse.up();
  shots.push(empty, empty, await yard(person(400)));
  await button(page, 'Add').click();

  const items = page.locator('.timeline li');
  await items.getByText('An answer.').waitFor();
  expect(readFileSync(site.world.murPath('agents/eye/profile.yaml'), 'utf8')).toContain('320,90,320,270');
  await widthOf(items.locator('img')).toBe(400);
  isDown = true;
  await eventually(() => items.first().textContent()).toMatch(/to now · porch.*Not watched.*HTTP 503/);
  await page.getByLabel('Search events').fill('badger');
  await page.getByText('No event has those words.').waitFor();
  expect(await items.count()).toBe(1);

  await button(page, 'Close').click();
  await site.send('eye', 'Hello.', '--context', 'garden-notes');
  const conversations = page.locator('.sidebar li');
  await eventually(() => conversations.allTextContents()).toEqual([expect.stringContaining('garden-notes')]);
  const found = await fetch(`${site.url.replace('/?', '/api/agents/eye/history?')}&words=garden`);
  expect((await found.json()).total).toBe(1);
});
