// What the page does when the real built-in model declines.
import sharp from 'sharp';
import { beforeAll, expect } from 'vitest';
import { cachePath } from '../../src/base/home.ts';
import { cutPng, svg } from '../support/draw.ts';
import { openWorld } from '../support/world.ts';
import { answered, ask, attach, button, eventually, expectNoViolations, testsIn } from './harness.ts';
import { ollamaWith, ownSite } from './own-site.ts';

const PULL_TIMEOUT_MS = 30 * 60_000;
const MARK = 'From the small built-in model';
const test = await testsIn('chromium');

function sign(words) {
  const text = `<text x="30" y="150" font-family="DejaVu Sans" font-size="56">${words}</text>`;
  return sharp(svg(512, 256, `<rect width="512" height="256" fill="white"/>${text}`))
    .png()
    .toBuffer();
}

/** The caller's cache and network settings, with a home of our own and none of the caller's keys. */
function withBuiltin(world) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.endsWith('_API_KEY'));
  world.env = { ...Object.fromEntries(inherited), ...world.env, HOME: process.env.HOME, MUR_CACHE: cachePath() };
}

beforeAll(async () => {
  const world = await openWorld();
  withBuiltin(world);
  for (const key of ['builtin', 'reader']) await world.mur(['model', 'pull', key]);
  await world.close();
}, PULL_TIMEOUT_MS);

function siteWith(site, ollama, profile) {
  return ownSite(site, (world) => {
    withBuiltin(world);
    world.env.MUR_SETUP_URLS = ollama.origin;
    world.agent(profile);
  });
}

test('a decline hides its guess, and its button leads to an answer of a new model', async ({ site }) => {
  const ollama = await ollamaWith({ 'good:4b': 'sees' });
  const { page, world } = await siteWith(site, ollama, { model_ref: 'builtin' });
  await attach(page, world.file('a.png', await sign('OIL LOW')));
  await ask(page, 'What words are written in the picture?');
  await answered(page, MARK);
  expect(await page.getByText(MARK).count()).toBe(1);

  await ask(page, 'Is it safe to drive?');
  await answered(page, 'The built-in model cannot tell');
  await page.reload();
  const declined = page.locator('article').last();
  await eventually(() => declined.innerText()).toMatch(/cannot tell.*Show its guess\s+Ask a stronger model/s);
  expect(await declined.innerText()).not.toMatch(/mur setup|likely to be wrong|From the small/);
  expect(await page.getByRole('alert').count()).toBe(0);
  await page.getByText('Show its guess').click();
  expect(await page.locator('.guess .quoted').innerText()).toMatch(/^A guess, likely to be wrong\s+\w/);
  await expectNoViolations(page);

  await button(page, 'Ask a stronger model').click();
  await button(page, /^good/).click();
  await answered(page, 'A stronger answer.');
  expect(ollama.questions).toMatchObject([{ model: 'good:4b', pictures: [expect.anything()] }]);
  expect(ollama.questions[0].messages.at(-1).content).toContain('Is it safe to drive?');
  await eventually(() => page.locator('header .tag').innerText()).toBe('good:4b');
  expect(await page.locator('.replaced').count()).toBe(1);
});

test('a table marks what it was unsure of, and only those rows are asked again', async ({ site }) => {
  const ollama = await ollamaWith({ 'good:4b': 'sees' }, () => '{"safe_to_drive":false}');
  const { page, world } = await siteWith(site, ollama, {});
  const files = { 'oil.png': await sign('OIL LOW'), 'cut.png': await cutPng(), 'fuel.png': await sign('FUEL LOW') };
  await attach(page, ...Object.entries(files).map(([name, bytes]) => world.file(name, bytes)));
  await button(page, 'Fields').click();
  await page.getByLabel('Fields to read').fill('safe_to_drive:boolean');
  await button(page, 'Send').click();
  await button(page, 'Ask a stronger model about 2 files').waitFor();
  const cells = () => page.locator('.cells td[data-marked]').allInnerTexts();
  expect(await cells()).toEqual(Array(2).fill(expect.stringMatching(/^unknown\s+unsure$/)));
  expect(await page.locator('.table [role=status]').innerText()).toBe('2 of 3 files read · 2 values unknown');
  expect(await page.getByText('The built-in model is small').count()).toBe(1);
  await expectNoViolations(page);
  await button(page, /unsure/)
    .first()
    .click();
  await page.getByText('Show its guess').click();
  expect(await page.locator('.guess p').innerText()).toMatch(/^(true|false)$/);
  await button(page, 'Close').click();

  await world.mur(['setup', '--use', 'good:4b']);
  await button(page, 'Restart with good:4b').click();
  await button(page, 'Ask good:4b about 2 files').click();
  await eventually(cells).toEqual(['false', 'false']);
  expect(ollama.questions).toHaveLength(2);
});
