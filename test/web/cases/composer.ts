import { expect } from 'vitest';
import { png, svg } from '../../support/draw.ts';
import { answered, ask, attach, button, eventually, focusOf, message } from '../harness.ts';

export function composer(test) {
  test('a second click on Send neither stops nor repeats the message', async ({ site: { open, world, model } }) => {
    const page = await open();
    const [gate, before] = [model.gate(), model.requests.length];
    await attach(page, world.file('a.png', await png()));
    await message(page).fill('Once.');
    const { x, y } = await button(page, 'Send').boundingBox();
    await page.mouse.dblclick(x + 15, y + 15);
    await button(page, 'Stop').waitFor();
    await page.mouse.click(x + 15, y + 15);
    gate.open();
    await answered(page, 'At last.');
    expect(await page.locator('.question').allInnerTexts()).toEqual(['Once.\n\na.png']);
    expect(model.requests.slice(before).map(({ pictures }) => pictures.length)).toEqual([1]);
  });

  test('a draft outlasts a reload, Back and another agent, and stays with its own', async ({ site }) => {
    const { open, world, model, newAgent } = site;
    const other = newAgent();
    const page = await open('agent=eye&context=same');
    const draft = async () => [await message(page).inputValue(), await page.locator('.chip').count()];
    await attach(page, world.file('kept.png', await png()));
    await message(page).fill('Half a thought');
    await page.evaluate((hash) => location.assign(hash), `#agent=${other}&context=same`);
    await eventually(draft).toEqual(['', 0]);
    await page.goBack();
    await eventually(draft).toEqual(['Half a thought', 1]);
    await page.getByLabel('Agent', { exact: true }).selectOption(other);
    await eventually(draft).toEqual(['', 0]);
    await page.getByLabel('Agent', { exact: true }).selectOption('eye');
    await page.reload();
    await eventually(draft).toEqual(['Half a thought', 1]);
    await message(page).press('Enter');
    await answered(page);
    expect(model.last.pictures).toEqual([await png()]);
    await page.reload();
    await answered(page);
    expect(await draft()).toEqual(['', 0]);
  });

  test.for(['message', 'table'])('a %s is not a draft again after a reload on its way', async (kind, { site }) => {
    const { open, world, model } = site;
    const page = await open();
    await attach(page, world.file('a.png', await png()));
    if (kind === 'table') {
      await button(page, 'Fields').click();
      await page.getByLabel('Fields to read').fill('colour');
      model.otherwise = () => ({ text: '{"colour":"An answer."}' });
    }
    // The request goes out, and the page never hears its answer.
    await page.evaluate(() => {
      const { fetch } = window;
      window.fetch = (url, init) => fetch(url, init).then((it) => (/delivery=/.test(url) ? new Promise(() => {}) : it));
    });
    await ask(page, `One ${kind}.`);
    await eventually(() => model.last?.text).toContain(`One ${kind}.`);
    await page.reload();
    await answered(page);
    await eventually(async () => [await message(page).inputValue(), await page.locator('.chip').count()]).toEqual([
      '',
      0,
    ]);
    expect(await page.locator('.question p').allInnerTexts()).toEqual([`One ${kind}.`]);
  });

  test('on a phone, four files are in sight, and a swipe scrolls a long picture', async ({ site }) => {
    const { open, world, browserName } = site;
    const page = await open();
    await page.setViewportSize({ width: 375, height: 667 });
    const long = svg(400, 4000, '<rect width="400" height="4000" fill="teal"/>');
    await attach(page, ...[1, 2, 3, 4].map((n) => world.file(`Screenshot of the order ${n}.svg`, long)));
    await page.getByText('4 files').waitFor();
    expect(await page.getByLabel('Attached').evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);

    // Only Chromium can be given a finger.
    if (browserName !== 'chromium') return;
    await button(page, /^Screenshot of the order 4/).click();
    await page.locator('.drag').waitFor();
    const browser = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => browser.send('Input.dispatchTouchEvent', { type, touchPoints });
    const slide = async () => {
      for (const step of [1, 2, 3, 4]) await touch('touchMove', { x: 100 + 10 * step, y: 400 - 40 * step });
      await touch('touchEnd');
    };
    const scrolled = () => page.locator('.pane').evaluate(({ scrollTop }) => scrollTop);
    await touch('touchStart', { x: 100, y: 400 });
    await page.locator('.drag[data-drawing=true]').waitFor();
    await slide();
    const region = await page.locator('.chosen').getAttribute('style');
    expect(await scrolled()).toBe(0);
    // The swipe's events go out together, so that a slow machine makes no hold of it.
    await Promise.all([touch('touchStart', { x: 100, y: 400 }), touch('touchMove', { x: 100, y: 370 }), slide()]);
    await eventually(scrolled).toBeGreaterThan(0);
    expect(await page.locator('.chosen').getAttribute('style')).toBe(region);
  });

  test('a text file is a chip, in the draft and in the question', async ({ site: { open, world, model } }) => {
    const page = await open();
    await attach(page, world.file('notes.txt', 'The gate code is 4711.'));
    await button(page, 'Remove notes.txt').waitFor();
    await ask(page, 'Which code?');
    await answered(page);
    expect(await page.locator('.question').innerText()).toBe('Which code?\n\nnotes.txt');
    expect(await page.locator('nav [aria-current=page] span').innerText()).toBe('Which code?');
    expect(model.last.text).toMatch(/\[file notes.txt.*The gate code is 4711/s);
    await button(page, 'Edit the question').click();
    await ask(page, 'Which gate?');
    await eventually(() => model.last.text).toMatch(
      /Which gate\?\s+\[file notes\.txt.*The gate code is 4711\.\n.*Sent on [^\n]*$/s,
    );
  });

  test('the focus stays near when an attachment is removed, and Esc stops from anywhere', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    await attach(page, world.file('a.png', await png()), world.file('b.png', await png()));
    await button(page, 'Remove a.png').press('Enter');
    expect(await focusOf(page)).toBe('Remove b.png');
    await page.keyboard.press('Enter');
    expect(await focusOf(page)).toBe('Message');

    const gate = model.gate();
    await ask(page, 'Think.');
    await gate.reached;
    await button(page, 'Stop').waitFor();
    await button(page, 'New agent').press('Enter');
    await page.getByRole('dialog').waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect([await focusOf(page), await button(page, 'Stop').count()]).toEqual(['New agent', 1]);
    await page.keyboard.press('Escape');
    await answered(page, 'The turn was canceled.');
  });
}
