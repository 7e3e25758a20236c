// What the cases about tables share.
import { typedPdf } from '../support/pdf.ts';
import { ask, attach, button, eventually } from './harness.ts';

export const bill = (vendor, total) =>
  typedPdf([`${vendor}\n\nTea        1.25\nBun        1.25`, `Subtotal   2.50\nTotal      ${total}`]);
export const said = (answer) => ({ text: JSON.stringify(answer) });
export const rowsOf = (page, rows = '.table tbody tr:first-child') =>
  eventually(async () => (await page.locator(rows).allInnerTexts()).map((row) => row.trim().replace(/\s+/g, ' ')));
export const downloaded = (site, page, kind) => site.savedBy(button(page, `Download as ${kind}`));
export const csvOf = async (site, page, kind = 'CSV') =>
  String(await downloaded(site, page, kind))
    .trim()
    .split('\n');

export async function askFields(page, fields, text = '') {
  await button(page, 'Fields').click();
  await page.getByLabel('Fields to read').fill(fields);
  await ask(page, text);
}

/** A bill for each vendor, with the totals 10.00, 20.00 and so on. */
export const billsOf = (world, vendors) =>
  vendors.map((vendor, i) => world.file(`${vendor}.pdf`, bill(vendor, `${i + 1}0.00`)));

/** Opens the page, and sends those bills. The model gives `answers` in order. */
export async function tableOf({ open, world, model }, vendors, fields, answers) {
  const page = await open();
  model.steps.push(...answers.map(said));
  await attach(page, ...billsOf(world, vendors));
  await askFields(page, fields);
  return page;
}

export async function addFiles(page, paths) {
  await page.locator('.composer[aria-busy=false]').waitFor();
  await page.locator('.actions input[type=file]').setInputFiles(paths);
}
