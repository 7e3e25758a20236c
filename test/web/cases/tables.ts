import { readXlsx } from 'hucre/xlsx';
import { expect } from 'vitest';
import { cutPng } from '../../support/draw.ts';
import { typedPdf } from '../../support/pdf.ts';
import { answered, attach, button, eventually, focusOf, widthOf } from '../harness.ts';
import { addFiles, askFields, bill, csvOf, downloaded, rowsOf, said, tableOf } from '../table.ts';

export function tables(test) {
  test('a chosen value shows its box on its own page', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    const path = world.file('bill.pdf', bill('Harbour Books', '34.73'));
    model.steps.push(said({ vendor: 'Harbour Books', total: 34.73, tip: 5 }));
    await attach(page, path);
    await askFields(page, 'vendor, total:number, tip:number');
    await answered(page, '2 of 3 values found in the text');
    await rowsOf(page).toEqual(['bill.pdf Harbour Books 34.73 5 not found']);
    expect(await page.locator('article').innerText()).not.toContain('{');

    await button(page, '34.73').click();
    await page.getByText(/reads “Total\s+34.73”/).waitFor();
    await widthOf(page.getByAltText('The value on its page')).toBeGreaterThan(0);
    await eventually(() => page.getByLabel('Page', { exact: true }).inputValue()).toBe('2');
    const box = await button(page, 'The box of total').boundingBox();
    const sheet = await page.getByAltText('The original').boundingBox();
    const region = [box.x - sheet.x, box.y - sheet.y, box.width, box.height].map((length) =>
      Math.round((length * 595) / sheet.width),
    );
    const { stdout } = await world.mur(['text', path, '--page', '2', '--region', region.join()]);
    expect(stdout).toContain('34.73');
    expect(stdout).not.toContain('2.50');

    await page.keyboard.press('ArrowUp');
    await button(page, 'The box of vendor').waitFor();
    expect(await button(page, 'The box of total').count()).toBe(0);
    for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
    await page.getByText('It is not in the text that was read.').waitFor();
    await page.goBack();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await focusOf(page)).toBe('34.73');
  });

  test('a pile is a table, whose rows are checked, asked again, added to and downloaded', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    const before = model.requests.length;
    const lines = ['Tea', 'Bun'].map((item) => ({ item, price: 1.25 }));
    model.steps.push(
      said({ vendor: '=Café Uno', total: 10, lines }),
      said({ vendor: 'Two', total: 2.5, lines: lines.slice(1) }),
    );
    const files = { 'one.pdf': bill('=Café Uno', '10.00'), 'cut.png': await cutPng(), 'two.pdf': bill('Two', '20.00') };
    await attach(page, ...Object.entries(files).map(([name, bytes]) => world.file(name, bytes)));
    await askFields(page, 'vendor, total:number, lines[item, price:number]');
    await rowsOf(page).toEqual([
      'two.pdf Two 2.50 doubtful 1 line doubtful',
      'cut.png No answer Replace',
      'one.pdf =Café Uno 10.00 2 lines',
    ]);
    await page.getByText('The model did not see cut.png').waitFor();
    // Each file is asked about alone, and one that cannot be shown is not asked about.
    expect(model.requests.slice(before).map(({ pictures }) => pictures.length)).toEqual([2, 2]);

    await button(page, 'Check 2 values').click();
    await page.getByRole('dialog').getByText('It stands under "Subtotal"').waitFor();
    // A list that does not add up needs a look of its own.
    await page.keyboard.press('Shift+Enter');
    await eventually(() => page.locator('.editor').innerText()).toMatch(/^lines\s+doubtful.*1\.25/s);
    await button(page, 'Next file').click();
    await page.getByRole('dialog', { name: 'one.pdf' }).getByText('Sum 2.50').waitFor();
    await page.keyboard.press('Escape');

    const csv = await downloaded(site, page, 'CSV');
    expect(String(csv).split('\n')).toEqual([
      '\ufefffile,vendor,total,lines,error,check',
      `one.pdf,'=Café Uno,10,"[{""item"":""Tea"",""price"":1.25},{""item"":""Bun"",""price"":1.25}]",,`,
      expect.stringMatching(/^cut\.png,,,,"?not shown: /),
      'two.pdf,Two,2.5,"[{""item"":""Bun"",""price"":1.25}]",,"total (doubtful), lines (doubtful)"',
      '',
    ]);

    model.steps.push(said({ vendor: 'Two', total: 20, lines }), said({ vendor: 'Three', total: 30, lines }));
    await button(page, 'two.pdf').focus();
    for (const key of [...Array(4).fill('ArrowRight'), 'Enter']) await page.keyboard.press(key);
    await rowsOf(page).toEqual([
      'cut.png No answer Replace',
      'one.pdf =Café Uno 10.00 2 lines',
      'two.pdf Two 20.00 2 lines',
    ]);
    await addFiles(page, world.file('more/one.pdf', bill('Three', '30.00')));
    await rowsOf(page).toContain('one.pdf Three 30.00 2 lines');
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
    expect(list.rows.at(-1)).toEqual(['one.pdf (2)', 'Bun', 1.25]);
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

  test('amounts have their cents, and counts have none', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    model.steps.push(said({ total: 56, tip: 57.8, guests: 2 }), said({ total: 3, tip: 0.125, guests: 4 }));
    const texts = { a: 'Total 56.00\nTip 57.80\nGuests 2', b: 'Total 3\nTip 0.125\nGuests 4' };
    await attach(page, ...Object.entries(texts).map(([name, text]) => world.file(`${name}.pdf`, typedPdf([text]))));
    await askFields(page, 'total:number, tip:number, guests:number');
    await rowsOf(page).toEqual(['a.pdf 56.00 57.80 2', 'b.pdf 3.00 0.125 4']);
  });

  test("a field may be named like one of the download's own columns", async ({ site }) => {
    const answer = { file: 'Ash', check: 10, lines: [{ file: 'Tea' }] };
    const page = await tableOf(site, ['Ash'], 'file, check:number, lines[file]', [answer]);
    const [main, list] = (await readXlsx(await downloaded(site, page, 'Workbook'))).sheets;
    expect(main.rows[0]).toEqual(['file', 'file (field)', 'check (field)', 'error', 'check']);
    expect(main.rows[1].slice(0, 3)).toEqual(['Ash.pdf', 'Ash', 10]);
    expect(list.rows).toEqual([
      ['file', 'file (field)'],
      ['Ash.pdf', 'Tea'],
    ]);
  });

  test('files with the same bytes are marked, and a failed row is replaced or removed', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    model.otherwise = () => said({ total: 10 });
    const [same, cut] = [bill('Ash', '10.00'), await cutPng()];
    const files = { 'a.pdf': same, 'copy.pdf': same, 'cut.png': cut, 'empty.png': '' };
    await attach(page, ...Object.entries(files).map(([name, bytes]) => world.file(name, bytes)));
    await askFields(page, 'total:number');
    const good = ['a.pdf 10.00', 'copy.pdf duplicate of a.pdf 10.00'];
    await rowsOf(page).toEqual(['cut.png No answer Replace', 'empty.png No answer Replace', ...good]);
    expect(await csvOf(site, page)).toContain('copy.pdf,10,,duplicate of a.pdf');
    // Asking again would not mend these files.
    expect(await button(page, /^Finish/).count()).toBe(0);

    await page
      .locator('tbody input[type=file]')
      .first()
      .setInputFiles(world.file('whole.pdf', bill('Elm', '10.00')));
    await rowsOf(page).toContain('whole.pdf 10.00');
    await button(page, 'Remove empty.png').click();
    await rowsOf(page).toEqual([...good, 'whole.pdf 10.00']);
    await button(page, 'Remove a.pdf').click();
    await button(page, 'Remove').click();
    await rowsOf(page).toEqual(['copy.pdf 10.00', 'whole.pdf 10.00']);
    expect((await csvOf(site, page)).slice(1)).toEqual(['copy.pdf,10,,', 'whole.pdf,10,,']);
  });

  test('fields that a script asked for say that they were not checked', async ({ site }) => {
    const { open, world, model, send } = site;
    model.steps.push(said({ total: 1 }));
    const path = world.file('bill.pdf', bill('Harbour Books', '34.73'));
    await send('eye', 'Read.', '--context', 'unchecked', '--fields', 'total:number', '--image', path);
    const page = await open('agent=eye&context=unchecked');
    await answered(page, 'Not checked against the text');
    expect(String(await downloaded(site, page, 'CSV'))).toContain('bill.pdf,1,,not checked');

    // A single answer takes corrections too, and keeps them through a retry.
    await button(page, /^total/).click();
    await page.getByLabel('total', { exact: true }).fill('34.73');
    await button(page, 'Save').click();
    await page.getByText('The model read “1.00”.').waitFor();
    await button(page, 'Back to the table').click();
    model.steps.push(said({ total: 2 }));
    await button(page, 'Retry').click();
    await page.getByText('An earlier attempt').waitFor();
    await rowsOf(page, '.thread > article .values li').toEqual(['total 34.73 corrected']);
  });
}
