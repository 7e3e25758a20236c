import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { serving } from '../../support/world.ts';
import { answered, ask, button, eventually, expectNoViolations } from '../harness.ts';
import { ollamaWith, ownSite } from '../own-site.ts';

const FIND = 'Find a stronger model';
const choices = (page) => eventually(() => page.locator('.choices strong').allInnerTexts());
const defaultOf = async (world) => (await world.mur(['model', 'default'])).stdout.trim();

export function setup(test) {
  const siteWith = (site, ollama, profile = {}) =>
    ownSite(site, (world) => {
      world.agent(profile);
      if (ollama) world.env.MUR_SETUP_URLS = ollama.origin;
    });

  test('a model that reads the code becomes the default, and the running agent uses it', async ({ site }) => {
    const ollama = await ollamaWith({ 'words:3b': 'text', 'liar:4b': 'drops', '<b>good:4b': 'sees' });
    const { page, world } = await siteWith(site, ollama);
    await button(page, FIND).click();
    await choices(page).toEqual(['liar:4b', '<b>good:4b', 'builtin']);
    expect(await page.getByRole('dialog').innerText()).toMatch(/Ollama on this machine.*Left out: 1 model without/s);

    await button(page, /^liar/).click();
    await page.getByRole('alert').getByText('liar:4b did not read the test picture, so nothing was changed.').waitFor();
    expect(existsSync(world.murPath('models.yaml'))).toBe(false);
    await page.setViewportSize({ width: 390, height: 760 });
    await expectNoViolations(page);

    await button(page, /good/).click();
    await page.getByText(/It sees\. It read \d{4}\./).waitFor();
    await button(page, 'Done').click();
    await ask(page, 'Hello.');
    await answered(page, 'A stronger answer.');
    expect(ollama.questions.map(({ model }) => model)).toEqual(['<b>good:4b']);
    await eventually(() => page.locator('header .tag').innerText()).toBe(await defaultOf(world));
    expect(readFileSync(world.murPath('agents/eye/profile.yaml'), 'utf8')).not.toContain('model_ref');
  });

  test('a pull shows its progress, can be canceled or fail, and is then picked', async ({ site }) => {
    const ollama = await ollamaWith({ 'words:3b': 'text' });
    const { page, world } = await siteWith(site, ollama, { model_ref: 'builtin' });
    await button(page, 'builtin').click();
    const pull = async () => {
      await button(page, /^Download qwen3\.5/).click();
      await page.getByText(/Pulling qwen3\.5:\db: 1(\.0)? GB of 2(\.0)? GB/).waitFor();
    };
    await pull();
    await button(page, 'Cancel').click();
    await ollama.pullClosed;
    await pull();
    ollama.finishPull({ error: 'no space left on device' });
    await page.getByRole('alert').getByText('Free some disk space').waitFor();
    expect(await defaultOf(world)).toBe('builtin');

    await pull();
    ollama.finishPull({ status: 'success' });
    await page.getByText('is the default now, and eye uses it.').waitFor();
    await button(page, 'Done').click();
    await ask(page, 'Hello.');
    await answered(page, 'A stronger answer.');
  });

  test('before the first agent, with nothing found, it says how to get one and looks elsewhere', async ({ site }) => {
    const { page, world } = await ownSite(site, () => {}, '');
    await button(page, FIND).click();
    await page.getByText('No stronger model was found.').waitFor();
    await page.getByText('Another server or model').click();
    await page.getByLabel("A server's address").fill(await serving((_, response) => response.end('A shop.')));
    await page.keyboard.press('Enter');
    await page.getByText('lists no models').waitFor();

    await page.getByText('Another server or model').click();
    await page.getByLabel("A server's address").fill((await ollamaWith({ 'good:4b': 'sees' })).origin);
    await page.keyboard.press('Enter');
    await button(page, /^good/).click();
    await button(page, 'Done').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await eventually(() => page.getByLabel('Model').textContent()).toContain('The default (good:4b)');
    expect(await defaultOf(world)).toBe('good:4b');
  });

  test('an entry of models.yaml is offered without its password, and a script cannot choose', async ({ site }) => {
    const ollama = await ollamaWith({ 'good:4b': 'sees' });
    const mine = { provider: 'ollama', model: 'good:4b', base_url: ollama.origin.replace('//', '//me:hunter2@') };
    const { page, world, url } = await ownSite(site, (home) => {
      home.agent();
      home.file(home.murPath('models.yaml'), JSON.stringify({ models: { mine } }));
    });
    for (const route of ['setup/find', 'setup/use', 'agents/eye/model']) {
      const { error } = await (await fetch(url.replace('/?', `/api/${route}?key=mine&`), { method: 'POST' })).json();
      expect(error.message).toContain('Only the person at the page');
    }
    const find = async (to) => (await fetch(to, { method: 'POST' })).text();
    const found = await page.evaluate(find, url.replace('/?', '/api/setup/find?'));
    expect([found.includes('good:4b'), found.includes('hunter2')]).toEqual([true, false]);

    await button(page, FIND).click();
    await button(page, /“mine” in models\.yaml/).click();
    await button(page, 'Done').click();
    expect(await defaultOf(world)).toBe('mine');
  });

  test('Retry gives an answer after the correction that the error advises', async ({ site }) => {
    const wrong = `${await serving((_, response) => response.writeHead(404).end('not found'))}/v1`;
    const { page, world } = await ownSite(site, (home) => {
      home.model('chat', { base_url: wrong });
      home.agent();
    });
    await ask(page, 'Hello.');
    await answered(page, 'in its entry in models.yaml');
    world.model();
    await button(page, 'Retry').click();
    await answered(page);
  });
}
