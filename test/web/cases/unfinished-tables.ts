import { expect } from 'vitest';
import { answered, ask, attach, button } from '../harness.ts';
import { addFiles, askFields, billsOf, csvOf, rowsOf, said, tableOf } from '../table.ts';

const DOWN = { status: 503, message: 'The server is down.' };

/** From now on, the page's uploads after the first `allowed` wait until Esc is pressed. */
function holdUploads(page, allowed) {
  return page.evaluate((left) => {
    const { fetch } = window;
    const stopped = new Promise((resolve) => addEventListener('keyup', ({ key }) => key === 'Escape' && resolve()));
    window.fetch = async (url, init) => {
      if (init?.body?.has?.('file') && left-- <= 0) await stopped;
      return fetch(url, init);
    };
  }, allowed);
}

export function unfinishedTables(test) {
  test('good answers stay when new fields are stopped, and one click finishes the rest', async ({ site }) => {
    const { model } = site;
    const page = await tableOf(
      site,
      ['Ash', 'Elm', 'Oak'],
      'total:number, item',
      [10, 20, 30].map((total) => ({ total, item: 'Tea' })),
    );
    await rowsOf(page).toEqual(['Ash.pdf 10.00 Tea', 'Elm.pdf 20.00 Tea', 'Oak.pdf 30.00 Tea']);
    model.steps.push(said({ vendor: 'Ash', total: 10 }));
    const gate = model.gate();
    await button(page, 'Change the fields').click();
    await page.getByLabel('Fields to read').fill('vendor, total:number');
    await button(page, 'Send').click();
    await gate.reached;
    await button(page, 'Stop').click();
    await rowsOf(page).toEqual([
      'Ash.pdf Ash 10.00',
      'Elm.pdf earlier answer not read 20.00 Tea',
      'Oak.pdf earlier answer not read 30.00 Tea',
    ]);
    expect(await csvOf(site, page)).toEqual([
      'file,vendor,total,item,error,check',
      'Ash.pdf,Ash,10,,,',
      'Elm.pdf,,20,Tea,incomplete: Not read yet: vendor.,',
      'Oak.pdf,,30,Tea,incomplete: Not read yet: vendor.,',
    ]);

    model.steps.push(said({ vendor: 'Elm', total: 20 }), said({ vendor: 'Oak', total: 30 }));
    await button(page, 'Finish 2 files').click();
    await rowsOf(page).toEqual(['Ash.pdf Ash 10.00', 'Elm.pdf Elm 20.00', 'Oak.pdf Oak 30.00']);
  });

  test('a retry goes to its own row after a question in the chat, and one that fails wipes nothing', async ({
    site,
  }) => {
    const { model } = site;
    model.otherwise = () => DOWN;
    const page = await tableOf(site, ['Ash', 'Elm'], 'total:number', [{ total: 10 }]);
    await rowsOf(page).toEqual(['Elm.pdf No answer Replace', 'Ash.pdf 10.00']);
    model.steps.push({ text: 'Two bills.' });
    await ask(page, 'What are these?');
    await answered(page, 'Two bills.');
    model.steps.push(said({ total: 20 }));
    await button(page, 'Retry Elm.pdf').click();
    await rowsOf(page).toEqual(['Ash.pdf 10.00', 'Elm.pdf 20.00']);
    expect(await page.locator('article').count()).toBe(2);

    await button(page, 'Retry Ash.pdf').click();
    await rowsOf(page).toEqual(['Ash.pdf earlier answer 10.00', 'Elm.pdf 20.00']);
    await page.getByText(DOWN.message).waitFor();
    expect((await csvOf(site, page)).slice(1)).toEqual(['Ash.pdf,10,,', 'Elm.pdf,20,,']);
  });

  test('a reload during an upload loses no file', async ({ site }) => {
    const { world, model } = site;
    const page = await tableOf(site, ['Ash'], 'item', [{ item: 'Tea' }]);
    await rowsOf(page).toEqual(['Ash.pdf Tea']);
    model.otherwise = () => said({ item: 'Tea' });
    await holdUploads(page, 1);
    await addFiles(page, billsOf(world, ['Elm', 'Oak', 'Yew']));
    await rowsOf(page).toEqual(['Ash.pdf Tea', 'Elm.pdf Tea', 'Oak.pdf Uploading…', 'Yew.pdf Uploading…']);
    await page.reload();
    await rowsOf(page).toContain('Yew.pdf Not uploaded Replace');
    expect(await csvOf(site, page)).toContain('Yew.pdf,,The file was not uploaded.,');
    // A file that is chosen again goes into its own row.
    await addFiles(page, billsOf(world, ['Yew']));
    await button(page, 'Finish 1 file').click();
    await rowsOf(page).toEqual(['Ash.pdf Tea', 'Elm.pdf Tea', 'Oak.pdf Tea', 'Yew.pdf Tea']);
  });

  test('Stop holds back the files that are not uploaded yet, also while no row is running', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    model.otherwise = () => said({ item: 'Tea' });
    await holdUploads(page, 1);
    await attach(page, ...billsOf(world, ['Ash', 'Elm', 'Oak']));
    await askFields(page, 'item');
    await rowsOf(page).toContain('Ash.pdf Tea');
    await page.keyboard.press('Escape');
    await rowsOf(page).toContain('Oak.pdf Not uploaded Replace');
    await button(page, /^Finish/).click();
    await rowsOf(page).toEqual(['Ash.pdf Tea', 'Elm.pdf Tea', 'Oak.pdf Tea']);
  });
}
