import { readXlsx } from 'hucre/xlsx';
import { expect } from 'vitest';
import { button, eventually, expectNoViolations, focusOf } from '../harness.ts';
import { csvOf, downloaded, rowsOf, said, tableOf } from '../table.ts';

/** Waits until the checker has this value of this file, with the keyboard in its field. */
async function isAt(page, file, label) {
  await page.getByRole('dialog', { name: file }).locator('label').getByText(label, { exact: true }).waitFor();
  await eventually(() => page.evaluate(() => document.activeElement.id)).toBe('value');
}

async function enter(page, text = '') {
  await page.keyboard.type(text);
  await page.keyboard.press('Enter');
}

export function corrections(test) {
  test('Enter confirms or corrects a value and goes on, and corrections outlast a new answer', async ({ site }) => {
    const { model } = site;
    const answers = [
      { vendor: 'Ash', total: 77 },
      { vendor: 'Elm', total: 20 },
      { vendor: 'Oak & Sons', total: 88 },
    ];
    const page = await tableOf(site, ['Ash', 'Elm', 'Oak'], 'vendor, total:number', answers);
    await button(page, 'Check 3 values').press('Enter');
    await isAt(page, 'Ash.pdf', 'total');
    await enter(page, 'ten');
    await page.getByText('Write a number, such as 12.50.').waitFor();
    await page.keyboard.press('ControlOrMeta+A');
    await enter(page, '10,5');
    await isAt(page, 'Oak.pdf', 'vendor');
    await page.keyboard.press('Shift+Enter');
    await isAt(page, 'Oak.pdf', 'total');
    await enter(page, '30');
    await isAt(page, 'Oak.pdf', 'vendor');
    await enter(page);
    await page.getByText('Nothing is left to check').waitFor();
    await page.keyboard.press('Escape');
    const checked = [
      'Ash.pdf Ash 10.50 corrected',
      'Oak.pdf Oak & Sons confirmed 30.00 corrected',
      'Elm.pdf Elm 20.00',
    ];
    await rowsOf(page).toEqual(checked);
    await eventually(() => focusOf(page)).toBe('Look through');

    await page.reload();
    await rowsOf(page).toEqual(checked);
    model.steps.push(said({ vendor: 'Tea', total: 99 }));
    await button(page, 'Retry Ash.pdf').click();
    await rowsOf(page).toContainEqual(expect.stringMatching(/^Ash.pdf Tea .*10.50 corrected$/));
    expect((await csvOf(site, page)).slice(1)).toEqual([
      expect.stringMatching(/^Ash.pdf,Tea,10.5,,/),
      'Elm.pdf,Elm,20,,',
      'Oak.pdf,Oak & Sons,30,,',
    ]);

    await button(page, /10.50/).click();
    await button(page, 'Undo').click();
    await rowsOf(page).toContainEqual(expect.stringMatching(/^Ash.pdf Tea .*99.00 (not found|doubtful)$/));
  });

  test('line items are rows, which are corrected, added, removed and downloaded as numbers', async ({ site }) => {
    const [tea, ghost] = [
      { item: 'Tea', price: 1.25 },
      { item: 'Ghost', price: 7 },
    ];
    const page = await tableOf(site, ['Ash', 'Elm'], 'lines[item, price:number]', [
      { lines: [ghost, tea] },
      { lines: [tea] },
    ]);
    await button(page, 'lines 3').click();
    const lines = () => rowsOf(page, '.table tbody tr');
    await lines().toHaveLength(3);
    await button(page, /^Ghost/).click();
    await isAt(page, 'Ash.pdf', 'lines 1 item');
    await page.getByText('Sum 8.25').waitFor();
    await expectNoViolations(page);
    await button(page, 'Remove this line').click();
    await page.getByText('Sum 1.25').waitFor();
    await isAt(page, 'Ash.pdf', 'lines');
    await button(page, 'Add a line').click();
    await isAt(page, 'Ash.pdf', 'lines 2 item');
    await enter(page, '=Bun');
    await isAt(page, 'Ash.pdf', 'lines 2 price');
    // An arrow saves what was typed.
    await page.keyboard.type('-0,75');
    await page.keyboard.press('ArrowUp');
    await page.getByText('Sum 0.50').waitFor();
    await page.keyboard.press('Escape');
    await lines().toContain('Ash.pdf =Bun corrected -0.75 corrected');

    const [header, ...rows] = await csvOf(site, page, 'CSV of lines');
    expect(header).toBe('file,item,price,error,check');
    expect(rows.map((row) => row.split(',', 3).join())).toEqual([
      'Ash.pdf,Tea,1.25',
      "Ash.pdf,'=Bun,-0.75",
      'Elm.pdf,Tea,1.25',
    ]);
    const [, list] = (await readXlsx(await downloaded(site, page, 'Workbook'))).sheets;
    expect(list.rows.map((row) => row[2])).toEqual(['price', 1.25, -0.75, 1.25]);
  });
}
