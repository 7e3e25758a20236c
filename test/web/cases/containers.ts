import { zipSync } from 'fflate';
import { expect } from 'vitest';
import { png } from '../../support/draw.ts';
import { LOCKED, PASSWORD } from '../../support/locked.ts';
import { answered, ask, attach, button, expectNoViolations, widthOf } from '../harness.ts';
import { askFields, bill, rowsOf, said } from '../table.ts';

const zip = (files) => Buffer.from(zipSync(files));

async function unlock(page, password) {
  await page.getByLabel(/^Password for/).fill(password);
  await button(page, 'Unlock and ask again').click();
}

export function containers(test) {
  test('the files of a ZIP are folded under it, and a picture among them opens', async ({ site }) => {
    const notes = Object.fromEntries([1, 2, 3, 4].map((n) => [`note${n}.txt`, Buffer.from(`Note ${n}`)]));
    const page = await site.open();
    await attach(
      page,
      site.world.file('post.zip', zip({ ...notes, 'car.png': await png(), 'bad.png': Buffer.from('x') })),
    );
    await ask(page, 'What came?');
    await answered(page);
    expect(await page.locator('.receipt strong').allInnerTexts()).toEqual(['post.zip']);
    expect(await page.locator('.inner .withheld').innerText()).toContain('bad.png');
    await page.getByText('5 other files inside').click();
    await widthOf(page.locator('.receipt img')).toBeGreaterThan(0);
    expect(await page.locator('article').innerText()).not.toContain('0×0');
    await expectNoViolations(page);
    await button(page, /car\.png/).click();
    await widthOf(page.getByAltText('The original')).toBeGreaterThan(0);
  });

  test('a locked PDF is asked about again with its password, which the browser does not keep', async ({ site }) => {
    const page = await site.open();
    await attach(page, site.world.file('pay.pdf', LOCKED));
    await ask(page, 'How much?');
    await unlock(page, 'swordfish');
    await answered(page, 'The password is wrong');
    expect(await page.locator('main').innerText()).not.toContain('--password');
    await expectNoViolations(page);
    await unlock(page, PASSWORD);
    await widthOf(page.locator('.receipt img')).toBeGreaterThan(0);
    await answered(page);
    await page.locator('.receipt').click();
    await widthOf(page.getByAltText('The original')).toBeGreaterThan(0);
    expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, location.href]))).not.toMatch(
      /Wiese|swordfish/,
    );
  });

  test('a ZIP with fields gives a row to each file, and a locked one is filled after its password', async ({
    site,
  }) => {
    const { open, world, model } = site;
    const files = { 'a.pdf': bill('Harbour Books', '34.73'), 'pay.pdf': LOCKED, '.env': Buffer.from('KEY=1') };
    model.steps.push(said({ total: 34.73 }), said({ total: 2917.45 }));
    const page = await open();
    await attach(page, world.file('bills.zip', zip(files)));
    await askFields(page, 'total:number');
    await page.getByText(/^bills\.zip: .*hidden/).waitFor();
    await unlock(page, PASSWORD);
    await rowsOf(page).toEqual([expect.stringMatching(/a\.pdf 34\.73/), expect.stringMatching(/pay\.pdf 2,?917\.45/)]);
  });
}
