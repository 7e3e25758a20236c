import { truncateSync } from 'node:fs';
import { expect } from 'vitest';
import { cutPng, fixture, numbered, pdf, png, QUARTERS } from '../../support/draw.ts';
import { sha256 } from '../../support/stand-in.ts';
import { answered, ask, attach, button, bytesBehind, eventually, focusOf, widthOf } from '../harness.ts';

const zoom = (path, region) => ['view_image', { path, region }];

export function receipts(test) {
  test('a HEIC shows the very bytes that were sent, and a withheld picture its remedy', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    model.steps.push({ text: 'A line.\n\n'.repeat(60) });
    await attach(page, world.file('a.heic', fixture('srgb.heic')), world.file('cut.png', await cutPng()));
    await ask(page, 'Compare.');
    await answered(page, 'The model did not see cut.png. The cause is above.');
    expect(await page.locator('.receipt').innerText()).toMatch(/a\.heic\s+Seen by the model[\s\S]*converted/);
    expect(await bytesBehind(page.locator('.receipt img'))).toEqual(model.last.pictures[0]);
    expect(await page.getByRole('alert').innerText()).toMatch(
      /did not see cut\.png\s+The PNG ends early.*copy it again/,
    );
  });

  test('a zoom is drawn on the original, and Esc or Back closes only the viewer', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    const region = { x: 100, y: 30, width: 50, height: 60 };
    model.steps.push({ calls: [zoom(world.file('a.png', await png(300, 400)), region)] });
    await ask(page, 'Zoom.');
    await answered(page);
    const address = page.url();
    await button(page, /Zoom into a.png/).press('Enter');
    const original = page.getByAltText('The original');
    await widthOf(original).toBe(300);
    const [whole, box] = [await original.boundingBox(), await page.getByLabel('Zoom 1').boundingBox()];
    const onScreen = [box.x - whole.x, box.y - whole.y, box.width, box.height];
    expect(onScreen.map((length) => Math.round((length * 300) / whole.width))).toEqual(Object.values(region));
    expect(await bytesBehind(page.getByAltText('What was sent'))).toEqual(model.last.pictures[0]);
    expect(
      await page.locator('.pane').evaluateAll((all) => all.map((it) => it.scrollHeight - it.clientHeight)),
    ).toEqual([0, 0]);

    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'detached' });
    expect(await focusOf(page)).toContain('Zoom into a.png');
    await page.keyboard.press('Enter');
    await original.waitFor();
    await page.evaluate(() => history.back());
    await page.locator('dialog').waitFor({ state: 'detached' });
    expect([page.url(), await page.locator('.answer').innerText()]).toEqual([address, 'An answer.']);
  });

  test('a box far down a long screenshot is in view, and one inside another can be chosen', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    const path = world.file('long.png', await png(600, 6000));
    const inner = { x: 100, y: 5000, width: 20, height: 16 };
    model.steps.push({ calls: [zoom(path, inner)] }, { calls: [zoom(path, { ...inner, width: 300, height: 200 })] });
    await ask(page, 'Zoom.');
    await answered(page);
    await button(page, /Zoom into long.png/)
      .last()
      .click();
    const isOnTop = (locator) =>
      locator.evaluate((it) => {
        const { x, y, width, height } = it.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === it;
      });
    const [first, second] = [page.getByLabel('Zoom 1'), page.getByLabel('Zoom 2')];
    for (const it of [
      first,
      second,
      first.locator('span'),
      second.locator('span'),
      page.getByAltText('What was sent'),
    ]) {
      await eventually(() => isOnTop(it)).toBe(true);
    }
    for (const [i, box] of [first, second].entries()) {
      await box.click();
      await eventually(() => box.getAttribute('aria-pressed')).toBe('true');
      expect(await bytesBehind(page.getByAltText('What was sent'))).toEqual(model.last.pictures[i]);
    }
  });

  test('a step names the file, the page and the region, and a failure shows as one', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    const path = world.file('plan.pdf', pdf([1, 2].map((n) => ({ colours: QUARTERS, word: `p${n}` }))));
    const byId = (args) => (seen) => ({ calls: [['view_image', { id: /img_\w{8}/.exec(seen.text)[0], ...args }]] });
    model.steps.push(
      { calls: [['view_image', { path, page: 2 }]] },
      byId({ region: { x: 5, y: 6, width: 70, height: 40 } }),
      byId({ page: 9 }),
    );
    const gate = model.gate();
    await ask(page, 'Look.');
    const steps = [
      `view_image ${path}, page 2`,
      'view_image plan.pdf, page 2, 70×40 at 5, 6',
      'view_image plan.pdf, page 9 Failed\n\nThis call shows nothing. There is no page 9. The file has 2 pages.',
    ];
    await eventually(() => page.locator('.tool').allInnerTexts()).toEqual(steps);
    gate.open();
    await answered(page, 'At last.');
    await page.reload();
    await eventually(() => page.locator('.tool').allInnerTexts()).toEqual(steps);
  });

  test('a damaged stored picture is not drawn, and the page says why', async ({ site: { open, world, send } }) => {
    const picture = await numbered(77);
    await send('eye', 'Look.', '--context', 'damaged', '--image', world.file('a.png', picture));
    truncateSync(world.murPath('agents/eye/pictures', sha256(picture)), 100);
    const page = await open('agent=eye&context=damaged');
    await page.locator('.receipt').getByText('Its stored copy is damaged').click();
    await eventually(() => page.locator('dialog').getByText('Its stored copy is damaged').count()).toBe(2);
  });
}
