import { expect } from 'vitest';
import { png } from '../../support/draw.ts';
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

    model.gate();
    await ask(page, 'Think.');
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
