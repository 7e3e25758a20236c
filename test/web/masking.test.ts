import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CARD, cellsAt, isMasked, screenOf, withOcr } from '../support/secrets.ts';
import { answered, ask, attach, button, expectNoViolations, testsIn, widthOf } from './harness.ts';
import { ownSite } from './own-site.ts';

const test = await testsIn('chromium');

test('a picture is masked before it is sent, with the boxes that the user keeps and adds', async ({ site }) => {
  const { world, page } = await ownSite(site, async (world) => {
    world.model();
    world.agent();
    await withOcr(world);
  });
  const original = await screenOf([`Card ${CARD}`, 'Write to ada@example.com', 'Ada Novak', 'Flat 12']);
  await attach(page, world.file('form.png', original));
  await button(page, 'Mask secrets in form.png').click();
  await button(page, /^Uncover the card number/).waitFor();
  await expectNoViolations(page);
  await button(page, /^Uncover the e-mail address/).click();

  await widthOf(page.getByAltText('The original')).toBeGreaterThan(0);
  const sheet = await page.locator('.sheet').boundingBox();
  const scale = sheet.width / (await page.getByAltText('The original').evaluate((image) => image.naturalWidth));
  const name = cellsAt(2, 0, 9);
  await page.mouse.move(sheet.x + scale * (name.x - 3), sheet.y + scale * (name.y - 3));
  await page.mouse.down();
  await page.mouse.move(sheet.x + scale * (name.x + name.width + 3), sheet.y + scale * (name.y + name.height + 3));
  await page.mouse.up();
  const flat = cellsAt(3, 5, 7);
  for (const [label, side] of Object.entries({ Left: 'x', Top: 'y', Width: 'width', Height: 'height' })) {
    await page.getByLabel(label, { exact: true }).fill(String(flat[side]));
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('Enter');
  await page.getByText(/^3 boxes/).waitFor();
  await button(page, 'Use the masked copy').click();

  await button(page, 'Remove form-masked.png').waitFor();
  await ask(page, 'What is this?');
  await answered(page);
  await world.mur(['model', 'unload']);
  const [sent] = world.server.last.pictures;
  const boxes = [cellsAt(0, 5, 24), name, flat, cellsAt(1, 9, 24)];
  expect(await Promise.all(boxes.map((box) => isMasked(sent, box)))).toEqual([true, true, true, false]);
  const stored = readdirSync(world.murPath(), { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  expect(stored.filter((it) => readFileSync(join(it.parentPath, it.name)).includes(original))).toEqual([]);
});
