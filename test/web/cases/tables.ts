import { readXlsx } from 'hucre/xlsx';
import { expect } from 'vitest';
import { cutPng } from '../../support/draw.ts';
import { typedPdf } from '../../support/pdf.ts';
import { answered, ask, attach, button, eventually, focusOf, widthOf } from '../harness.ts';

const bill = (vendor, total) => typedPdf([`${vendor}\n\nTea        1.25`, `Subtotal   2.50\nTotal      ${total}`]);
const said = (answer) => ({ text: JSON.stringify(answer) });
const rowsOf = (page) =>
  eventually(async () =>
    (await page.locator('tbody tr:first-child').allInnerTexts()).map((row) => row.trim().replace(/\s+/g, ' ')),
  );

async function askFields(page, fields, text = '') {
  await button(page, 'Fields').click();
  await page.getByLabel('Fields to read').fill(fields);
  await ask(page, text);
}

const downloaded = (site, page, kind) => site.savedBy(button(page, `Download as ${kind}`));

export function tables(test) {
  test('a chosen value shows its box on its own page, and doubtful ones come first', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    const path = world.file('bill.pdf', bill('Harbour Books', '34.73'));
    model.steps.push(said({ vendor: 'Harbour Books', total: 34.73, tip: 5 }));
    await attach(page, path);
    await askFields(page, 'vendor, total:number, tip:number');
    await answered(page, '2 of 3 values found in the print');
    const values = (await page.locator('.values li').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '));
    expect(values).toEqual(['tip 5 not found', 'vendor Harbour Books found', 'total 34.73 found']);
    expect(await page.locator('article').innerText()).not.toContain('{');

    await button(page, /^total/).click();
    await page.getByText(/Read as “Total\s+34.73”/).waitFor();
    await widthOf(page.getByAltText('Its print')).toBeGreaterThan(0);
    await eventually(() => page.getByLabel('Page', { exact: true }).inputValue()).toBe('2');
    const box = await button(page, 'The print of total').boundingBox();
    const sheet = await page.getByAltText('The original').boundingBox();
    const region = [box.x - sheet.x, box.y - sheet.y, box.width, box.height].map((length) =>
      Math.round((length * 595) / sheet.width),
    );
    const { stdout } = await world.mur(['text', path, '--page', '2', '--region', region.join()]);
    expect(stdout).toContain('34.73');
    expect(stdout).not.toContain('2.50');

    await page.keyboard.press('ArrowUp');
    await button(page, 'The print of vendor').waitFor();
    expect(await button(page, 'The print of total').count()).toBe(0);
    await page.keyboard.press('ArrowUp');
    await page.getByText('It is not in the print that was read.').waitFor();
    await page.goBack();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await focusOf(page)).toMatch(/^total/);
  });

  test('a pile is a table, whose rows are checked, asked again, added to and downloaded', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    const before = model.requests.length;
    const lines = [{ item: 'Tea', price: 1.25 }];
    model.steps.push(said({ vendor: '=Café Uno', total: 10, lines }), said({ vendor: 'Two', total: 2.5, lines: [] }));
    const files = { 'one.pdf': bill('=Café Uno', '10.00'), 'cut.png': await cutPng(), 'two.pdf': bill('Two', '20.00') };
    await attach(page, ...Object.entries(files).map(([name, bytes]) => world.file(name, bytes)));
    await askFields(page, 'vendor, total:number, lines[item, price:number]');
    await rowsOf(page).toEqual(['two.pdf Two 2.5 doubtful none', 'cut.png No answer', 'one.pdf =Café Uno 10 2 values']);
    await page.getByText('The model did not see cut.png').waitFor();
    // Each file is asked about alone, and one that cannot be shown is not asked about.
    expect(model.requests.slice(before).map(({ pictures }) => pictures.length)).toEqual([2, 2]);

    await button(page, 'Check 1 value').click();
    await page.getByRole('dialog').getByText('It stands under "Subtotal"').waitFor();
    await button(page, 'Next file').click();
    await page.getByRole('dialog', { name: 'one.pdf' }).getByText('lines 1 price').waitFor();
    await page.keyboard.press('Escape');

    const csv = await downloaded(site, page, 'CSV');
    expect(String(csv).split('\n')).toEqual([
      '\ufefffile,vendor,total,lines,error,check',
      `one.pdf,'=Café Uno,10,"[{""item"":""Tea"",""price"":1.25}]",,`,
      expect.stringMatching(/^cut\.png,,,,"?not shown: /),
      'two.pdf,Two,2.5,[],,total (doubtful)',
      '',
    ]);

    model.steps.push(said({ vendor: 'Two', total: 20, lines }), said({ vendor: 'Three', total: 30, lines }));
    await button(page, 'two.pdf').focus();
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    await rowsOf(page).toEqual(['cut.png No answer', 'one.pdf =Café Uno 10 2 values', 'two.pdf Two 20 2 values']);
    await page.locator('.composer[aria-busy=false]').waitFor();
    await page.locator('article input[type=file]').setInputFiles(world.file('more/one.pdf', bill('Three', '30.00')));
    await rowsOf(page).toContain('one.pdf Three 30 2 values');
    await page.reload();
    await rowsOf(page).toHaveLength(4);

    const [main, list] = (await readXlsx(await downloaded(site, page, 'Workbook'))).sheets;
    expect(main.rows.map((row) => row.slice(0, 3))).toEqual([
      ['file', 'vendor', 'total'],
      ['one.pdf', '=Café Uno', 10],
      ['cut.png', null, null],
      ['two.pdf', 'Two', 20],
      ['one.pdf (2)', 'Three', 30],
    ]);
    expect(list.rows.at(-1)).toEqual(['one.pdf (2)', 'Tea', 1.25]);
  });

  test('the fields of a pile are changed, and a date is settled by its order', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    model.otherwise = () => said({ issued: '2024-04-03', 'invoice number': 'A7' });
    const dated = (name) => world.file(name, typedPdf([`${name}\nInvoice number A7\nDate 03/04/2024`]));
    await attach(page, dated('a.pdf'), dated('b.pdf'));
    await button(page, 'Fields').click();
    await page.getByLabel('Fields to read').fill('issued:date, page number');
    await page.getByText('write "page number:text"').waitFor();
    await page.getByLabel('Fields to read').fill('issued:date, invoice number:text');
    await page.keyboard.press('Enter');
    await rowsOf(page).toEqual(['a.pdf 2024-04-03 doubtful A7', 'b.pdf 2024-04-03 doubtful A7']);

    await button(page, 'Change the fields').click();
    expect(await page.getByLabel('Fields to read').inputValue()).toBe('issued:date, invoice number:text');
    await page.getByLabel('How to read 03/04/2024').selectOption('Dates: day first');
    await button(page, 'Send').click();
    await rowsOf(page).toEqual(['a.pdf 2024-04-03 A7', 'b.pdf 2024-04-03 A7']);
  });

  test('files that are one document give one row, which says when one of them was not seen', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    model.steps.push(said({ total: 1 }));
    await attach(page, world.file('front.pdf', bill('One', '1.00')), world.file('back.png', await cutPng()));
    await button(page, 'Fields').click();
    await page.getByLabel('Fields to read').fill('total:number');
    await page.getByLabel('A row for each file').uncheck();
    await button(page, 'Send').click();
    await answered(page, 'The model did not see back.png');
    const bytes = await downloaded(site, page, 'CSV');
    expect(String(bytes)).toMatch(/"front.pdf, back.png",1,"?incomplete: back.png was not shown/);
  });

  test('Stop holds back the rest of a pile, also while no row is running', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    model.otherwise = () => said({ total: 1 });
    await page.evaluate(() => {
      const { fetch } = window;
      const stopped = new Promise((resolve) => addEventListener('keyup', ({ key }) => key === 'Escape' && resolve()));
      window.fetch = async (url, init) => {
        if (init?.body instanceof FormData) await stopped;
        return fetch(url, init);
      };
    });
    await attach(page, ...['a', 'b', 'c'].map((name) => world.file(`${name}.pdf`, bill(name, '1.00'))));
    await askFields(page, 'total:number');
    await button(page, 'Stop').waitFor();
    await page.keyboard.press('Escape');
    await answered(page, '1 of 1 value found');
    await page.locator('.composer[aria-busy=false]').waitFor();
    expect(await page.locator('.chip span span').allInnerTexts()).toEqual(['b.pdf', 'c.pdf']);
  });

  test('fields that a script asked for say that they were not checked', async ({ site }) => {
    const { open, world, model, send } = site;
    model.steps.push(said({ total: 1 }));
    const path = world.file('bill.pdf', bill('Harbour Books', '34.73'));
    await send('eye', 'Read.', '--context', 'unchecked', '--fields', 'total:number', '--image', path);
    const page = await open('agent=eye&context=unchecked');
    await answered(page, 'Not checked against the print');
    expect(String(await downloaded(site, page, 'CSV'))).toContain('bill.pdf,1,,not checked');
  });
}
