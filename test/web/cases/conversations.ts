import { existsSync, readdirSync, statSync } from 'node:fs';
import { expect } from 'vitest';
import { numbered } from '../../support/draw.ts';
import { sha256 } from '../../support/stand-in.ts';
import { answered, ask, attach, button, eventually, focusOf, lineTo, widthOf } from '../harness.ts';

const titles = (page) => page.locator('nav a span').allInnerTexts();

export function conversations(test) {
  test('all of many are paged through and searched, and Tab passes them in one press', async ({ site }) => {
    const { open, url, world, model, newAgent } = site;
    const agent = newAgent();
    model.otherwise = ({ text }) => ({ text: /number 3$/m.test(text) ? 'Un CAFÉ crème.' : 'An answer.' });
    const route = (path) => url.replace('/?', `/api/agents/${agent}/${path}?`);
    for (let n = 1; n <= 205; n++) {
      const body = new FormData();
      body.set('text', `number ${n}`);
      const { id } = await (await fetch(route('turns'), { method: 'POST', body })).json();
      // A turn that ended during the paging would move to the top of the list.
      expect(await (await fetch(route(`turns/${id}/events`))).text()).toContain('"type":"end"');
    }
    await eventually(() => model.requests.filter(({ text }) => /number \d+$/m.test(text)).length).toBe(205);
    const page = await open(`agent=${agent}`);
    const seen = [];
    for (const range of ['1–50', '51–100', '101–150', '151–200', '201–205']) {
      await page.getByText(`${range} of 205`).waitFor();
      seen.push(...(await titles(page)));
      await button(page, 'Older').click({ force: true });
    }
    expect(new Set(seen).size).toBe(205);

    const { pid } = (await world.agents()).find(({ name }) => name === agent);
    process.kill(pid, 'SIGSTOP');
    try {
      await Promise.all([page.waitForRequest(/offset=150/), button(page, 'Newer').click()]);
      expect(await page.locator('.pager small').innerText()).toBe('201–205 of 205');
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    await page.getByText('151–200 of 205').waitFor();

    await page.getByLabel('Search conversations').fill('creme cafe');
    await eventually(() => titles(page)).toEqual(['number 3']);
    await page.getByLabel('Search conversations').fill('"creme cafe"');
    await page.getByText('No conversation has those words.').waitFor();
    await page.getByLabel('Search conversations').fill('number “Café creme”');
    await eventually(() => titles(page)).toEqual(['number 3']);
    await page.getByLabel('Search conversations').fill('%');
    await page.getByText('No conversation has those words.').waitFor();
    process.kill(pid, 'SIGSTOP');
    try {
      await Promise.all([page.waitForRequest(/history/), page.getByLabel('Search conversations').fill('')]);
      expect(await page.getByText('No conversations yet.').count()).toBe(0);
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    await page.getByText('1–50 of 205').waitFor();

    await page.getByLabel('Agent', { exact: true }).focus();
    for (let presses = 0; presses < 10; presses++) await page.keyboard.press('Tab');
    expect(await focusOf(page)).toBe('Message');
    await page.getByLabel('Agent', { exact: true }).press('Tab');
    await page.keyboard.press('Enter');
    expect(await focusOf(page)).toBe('Message');
    await page.locator('nav a').first().press('ArrowDown');
    await page.keyboard.press('Enter');
    await eventually(() => page.locator('.question').allInnerTexts()).toEqual([seen[1]]);
  });

  test('one is deleted with its pictures, and its address then says so', async ({ site: { open, world, model } }) => {
    const page = await open();
    const picture = await numbered(88);
    const gate = model.gate();
    await attach(page, world.file('a.png', picture));
    await ask(page, 'Forget me.');
    await button(page, 'Delete this conversation').click();
    const address = new URL(page.url()).hash.slice(1);
    await button(page, 'Delete').click();
    await page.getByText('A turn of this conversation is running.').waitFor();
    gate.open();
    await answered(page, 'At last.');
    const other = await open(address);
    await answered(other, 'At last.');
    await page.bringToFront();
    await button(page, 'Delete').click();
    await page.getByText('Show eye a picture').waitFor();
    await eventually(() => titles(page)).not.toContain('Forget me.');
    expect(existsSync(world.murPath('agents/eye/pictures', sha256(picture)))).toBe(false);
    await other.getByText('eye has no such conversation').waitFor();
    await (await open('agent=nosuch')).getByText('There is no agent “nosuch”').waitFor();
  });

  test('those of an agent that cannot start are read and deleted, here and in a terminal', async ({ site }) => {
    const { open, world, newAgent, send } = site;
    const agent = newAgent();
    const picture = world.file('a.png', await numbered(7));
    for (const name of ['one', 'two']) await send(agent, `Of ${name}.`, '--context', name, '--image', picture);
    await world.mur(['agent', 'stop', agent]);
    world.file(world.murPath('agents', agent, 'profile.yaml'), 'model_ref: nosuch');
    const page = await open(`agent=${agent}&context=one`);
    await answered(page);
    await widthOf(page.locator('.receipt img')).toBe(64);
    expect(await page.getByRole('alert').innerText()).toContain('nosuch');
    // Reading must not look like a change, or the page would load again each second.
    const changedAt = () => statSync(world.murPath('agents', agent, 'conversations.db')).mtimeMs;
    const before = changedAt();
    await page.getByLabel('Search conversations').fill('two');
    await eventually(() => titles(page)).toEqual(['Of two.']);
    expect(changedAt()).toBe(before);
    await world.mur(['agent', 'forget', agent, 'two']);
    await eventually(() => titles(page)).toEqual([]);
    await button(page, 'Delete this conversation').click();
    await button(page, 'Delete').click();
    await page.getByText(`Show ${agent} a picture`).waitFor();
    expect(readdirSync(world.murPath('agents', agent, 'pictures'))).toEqual([]);
    await world.mur(['agent', 'set-model', agent, 'eyes']);
    await page.getByRole('alert').waitFor({ state: 'detached' });
  });

  test("a slow list never lands under another agent's name", async ({ site: { open, world, newAgent, send } }) => {
    const slow = newAgent();
    await Promise.all([send(slow, 'Of the slow one.'), send('eye', 'Of eye.')]);
    const { pid } = (await world.agents()).find(({ name }) => name === slow);
    const page = await open();
    await eventually(() => titles(page)).toContain('Of eye.');
    const late = page.waitForResponse(new RegExp(`${slow}/history`));
    process.kill(pid, 'SIGSTOP');
    try {
      await page.getByLabel('Agent', { exact: true }).selectOption(slow);
      await eventually(() => titles(page)).toEqual([]);
      await page.getByLabel('Agent', { exact: true }).selectOption('eye');
      await eventually(() => titles(page)).toContain('Of eye.');
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    await (await late).finished();
    // A request that starts now ends after the page has read the late answer, and a frame later that would be drawn.
    await page.evaluate(async () => {
      await (await fetch(location.href)).text();
      await new Promise(requestAnimationFrame);
    });
    expect(await titles(page)).not.toContain('Of the slow one.');
  });

  test('a failed request leaves no banner once a later one works', async ({ site: { open, url } }) => {
    const line = await lineTo(url);
    const page = await open('agent=eye', line.url);
    line.cut();
    await ask(page, 'Hello?');
    await page.getByRole('alert').getByText('cannot reach its server').waitFor();
    line.isUp = true;
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await page.keyboard.press('Enter');
    await answered(page);
    expect(await page.locator('.question').allInnerTexts()).toEqual(['Hello?']);
  });

  test('on a phone, an agent is created, a picture chosen, and an old conversation found', async ({ site }) => {
    const page = await site.open();
    await page.setViewportSize({ width: 375, height: 667 });
    const menu = button(page, 'Agents and conversations');
    await menu.click();
    await button(page, 'New agent').click();
    await page.getByLabel('Name').fill('no good');
    await page.keyboard.press('Enter');
    expect(await page.getByRole('alert').innerText()).toContain("cannot be an agent's name");
    await page.getByLabel('Name').fill('phone');
    await page.keyboard.press('Enter');
    await page.getByText('Show phone a picture').waitFor();
    await attach(page, site.world.file(`${'long'.repeat(30)}.png`, await numbered(1)));
    await ask(page, 'First.');
    await answered(page);
    expect(
      await page.locator('.scroller').evaluate((it) => [it.scrollWidth - it.clientWidth, document.body.scrollWidth]),
    ).toEqual([0, 375]);
    await menu.click();
    await button(page, 'New conversation').click();
    await page.getByText('Show phone a picture').waitFor();
    await menu.click();
    await page.getByRole('link', { name: 'First.' }).click();
    await widthOf(page.locator('.receipt img')).toBe(64);
  });
}
