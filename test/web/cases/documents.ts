import { expect } from 'vitest';
import { BLUE, coloursAt, GREEN, pdf, QUARTERS, RED, YELLOW } from '../../support/draw.ts';
import { answered, ask, attach, button, bytesBehind, eventually } from '../harness.ts';

/** Page N has the colour N in its top left quarter, and blue in its bottom right. */
const report = () => pdf(QUARTERS.map((colour, i) => ({ colours: [colour, RED, RED, BLUE], word: `word${i + 1}` })));
const cornerOf = async (picture) => (await coloursAt(picture, [[0.25, 0.25]]))[0];
const shownPage = (page) => eventually(async () => cornerOf(await bytesBehind(page.getByAltText('The original'))));

export function documents(test) {
  test('pages are leafed through and chosen, and only those are sent', async ({ site: { open, world, model } }) => {
    const page = await open();
    await attach(page, world.file('report.pdf', report()));
    await button(page, /^report.pdf/).click();
    await shownPage(page).toEqual(RED);
    await page.keyboard.press('ArrowRight');
    await shownPage(page).toEqual(GREEN);
    await page.getByLabel('Page', { exact: true }).press('ControlOrMeta+A');
    await page.keyboard.type('4');
    await shownPage(page).toEqual(YELLOW);
    await page.getByLabel('Pages', { exact: true }).fill('9');
    await page.getByText('There are 4 pages.').waitFor();
    await page.getByLabel('Pages', { exact: true }).fill('2-3');
    await shownPage(page).toEqual(GREEN);
    await page.getByLabel('Choose page 3').uncheck();
    await page.getByLabel('Choose page 4').check();
    await button(page, 'Ask about this').click();
    await button(page, /^report.pdf\s*pages 2, 4/).waitFor();
    await ask(page, 'What is there?');
    await answered(page);
    expect(await Promise.all(model.last.pictures.map(cornerOf))).toEqual([GREEN, YELLOW]);
    expect(await page.locator('.question li').innerText()).toBe('report.pdf, pages 2, 4');

    await button(page, /2 of 4 pages/).click();
    await shownPage(page).toEqual(GREEN);
    await button(page, 'Next page').click();
    await page.getByText('It got no picture of this page').waitFor();
    await button(page, 'Next page').click();
    await shownPage(page).toEqual(YELLOW);
    expect(await bytesBehind(page.getByAltText('What was sent'))).toEqual(model.last.pictures[1]);
  });

  test('with nothing ticked, the question is about the page that is open', async ({ site: { open, world, model } }) => {
    const page = await open();
    await attach(page, world.file('report.pdf', report()));
    for (const number of [3, 2]) {
      await button(page, /^report.pdf/).click();
      await button(page, `Show page ${number}`).click();
      await button(page, 'Ask about this').click();
      await button(page, new RegExp(`^report.pdf\\s*page ${number}$`)).waitFor();
    }
    await ask(page, 'What is there?');
    await answered(page);
    expect(await Promise.all(model.last.pictures.map(cornerOf))).toEqual([GREEN]);
  });

  test('a region of a document that was sent earlier is dragged, or typed', async ({ site }) => {
    const { open, world, model, send } = site;
    await send('eye', 'Read.', '--context', 'region', '--image', world.file('report.pdf', report()));
    const page = await open('agent=eye&context=region');
    await page.locator('.receipt').click();
    await button(page, 'Next page').click();
    await button(page, 'Ask about a part').click();
    await page.locator('.drag').waitFor();
    await shownPage(page).toEqual(GREEN);
    const { x, y, width, height } = await page.getByAltText('The original').boundingBox();
    await page.mouse.move(x + 0.4 * width, y + 0.4 * height);
    await page.mouse.down();
    await page.mouse.move(x - 10, y - 10, { steps: 3 });
    await page.mouse.up();
    await button(page, 'Ask about this').click();
    await button(page, /^report.pdf\s*page 2, \d+×\d+ at 0, 0/).waitFor();
    await ask(page, 'And here?');
    await eventually(() => model.last.text).toContain('And here?');
    const corners = [0.02, 0.98].map((share) => [share, share]);
    expect(await coloursAt(model.last.pictures.at(-1), corners)).toEqual([GREEN, GREEN]);

    await button(page, 'Edit the question').nth(1).click();
    await button(page, /^report.pdf\s*page 2/).click();
    for (const [side, length] of Object.entries({ Left: '110', Top: '60', Width: '999', Height: '20' })) {
      await page.getByLabel(side, { exact: true }).press('ControlOrMeta+A');
      await page.keyboard.type(length);
      await page.keyboard.press('Tab');
    }
    await button(page, 'Ask about this').press('Enter');
    await button(page, /page 2, 90×20 at 110, 60/).waitFor();
    await ask(page, 'No, here.');
    await eventually(() => model.last.text).toContain('No, here.');
    expect(await coloursAt(model.last.pictures.at(-1), corners)).toEqual([BLUE, BLUE]);
  });
}
