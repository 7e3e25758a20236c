// One browser, one home and one `mur web` for all the cases of a run. Each case gets a fresh browser profile.
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium, firefox } from 'playwright-core';
import { afterAll, test as base, expect, onTestFinished } from 'vitest';
import { QUIET } from '../support/browser.ts';
import { chromiumPath, firefoxPath, openWorld } from '../support/world.ts';

const PATIENCE_MS = 60_000;
/** The list of downloads would take the keyboard from the page. */
const firefoxUserPrefs = { 'browser.download.alwaysOpenPanel': false };

export function launch(name, options = {}) {
  // Playwright drives a stock Firefox through WebDriver BiDi.
  return name === 'firefox'
    ? firefox.launch({ channel: 'moz-firefox', executablePath: firefoxPath(), firefoxUserPrefs, ...options })
    : chromium.launch({ executablePath: chromiumPath(), args: QUIET, ...options });
}

/** Starts `mur web`. Gives its process and its URL. */
export async function serve(world) {
  const server = world.spawn(['web']);
  return { server, url: String((await once(server.stdout, 'data'))[0]).trim() };
}

export async function testsIn(browserName) {
  const world = await openWorld();
  const downloadsPath = join(world.home, 'downloads');
  mkdirSync(downloadsPath);
  const browser = await launch(browserName, { downloadsPath });
  world.model();
  world.agent();
  const { server, url } = await serve(world);
  afterAll(async () => {
    server.kill();
    await Promise.all([browser.close(), world.close()]);
  });

  let agents = 0;
  /** For a case that stops or changes its agent, or counts its conversations. It may read nothing. */
  const newAgent = (profile = {}) => {
    const name = `own${++agents}`;
    world.file(world.murPath('agents', name, 'profile.yaml'), JSON.stringify(profile));
    return name;
  };

  return base.extend({
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    site: async ({}, use) => {
      const context = await browser.newContext({ viewport: { width: 1200, height: 760 } });
      context.setDefaultTimeout(PATIENCE_MS);
      const open = async (hash = 'agent=eye', address = url) => {
        const page = await context.newPage();
        page.on('pageerror', (error) => expect.soft(error).toBeUndefined());
        await page.goto(`${address}#${hash}`);
        await page.locator('main h1').waitFor();
        return page;
      };
      const send = async (agent, ...args) => JSON.parse((await world.mur(['agent', 'send', agent, ...args])).stdout);
      /** The file that a click saves. Playwright hears of no download in Firefox, so the folder is watched. */
      const savedBy = async (locator) => {
        const files = () => readdirSync(downloadsPath).map((name) => join(downloadsPath, name));
        const before = files();
        const isSaved = (path) =>
          !before.includes(path) && !/\/\.[^/]*$|\.(part|crdownload)$/.test(path) && statSync(path).size;
        await locator.click();
        await eventually(() => files().some(isSaved)).toBe(true);
        return readFileSync(files().find(isSaved));
      };
      await use({ savedBy, browserName, world, model: world.server, url, open, newAgent, send });
      world.server.steps.length = 0;
      world.server.otherwise = () => ({ text: 'An answer.' });
      await context.close();
    },
  });
}

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });
export const message = (page) => page.getByLabel('Message', { exact: true });
export const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
export const focusOf = (page) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent.slice(0, 200));
export const widthOf = (image) => eventually(() => image.evaluate(({ naturalWidth }) => naturalWidth));
export const bytesBehind = async (image) =>
  Buffer.from(await (await fetch(await image.evaluate(({ src }) => src))).arrayBuffer());

export async function ask(page, text) {
  // A dialog closes a moment after its button is pressed, and has the keyboard until then.
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.locator('.composer[aria-busy=false]').waitFor();
  await message(page).fill(text);
  await page.keyboard.press('Enter');
}

/** Waits until the conversation shows these words, and no turn runs. */
export async function answered(page, text = 'An answer.') {
  await page.locator('[role=log][aria-busy=false]').getByText(text).last().waitFor();
}

export async function attach(page, ...paths) {
  await page.locator('.composer input[type=file]').setInputFiles(paths);
}

export async function expectNoViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

/** Presses a copy button, and waits for its "Copied", which is too brief for polling on a busy machine. */
export async function copyWith(locator) {
  const seen = await locator.evaluateHandle((it) => ({
    copied: new Promise((resolve) => {
      new MutationObserver(() => it.ariaLabel === 'Copied' && resolve()).observe(it, { attributes: true });
    }),
  }));
  await locator.click();
  await seen.evaluate(({ copied }) => copied);
}

/** What that button puts on the clipboard, as it is pasted into the message. */
export async function pasted(page, locator) {
  await copyWith(locator);
  await message(page).fill('');
  await page.keyboard.press('ControlOrMeta+V');
  return message(page).inputValue();
}

/** A line between the browser and the page's server, which a test can cut, or make swallow all without a word. */
export async function lineTo(url) {
  const sockets = new Set();
  const line = { isUp: true };
  const relay = createServer((near) => {
    if (!line.isUp) return near.destroy();
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  line.url = url.replace(/:\d+/, `:${relay.address().port}`);
  line.cut = () => {
    line.isUp = false;
    for (const socket of sockets) socket.destroy();
  };
  line.freeze = () => {
    for (const socket of sockets) socket.unpipe();
  };
  onTestFinished(() => {
    line.cut();
    relay.close();
  });
  return line;
}
