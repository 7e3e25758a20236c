import { expect } from 'vitest';
import { png } from '../../support/draw.ts';
import { answered, ask, button, eventually, lineTo } from '../harness.ts';

export function live(test) {
  test('turns, conversations and agents that are made elsewhere appear', async ({ site }) => {
    const { open, world, model, send } = site;
    await send('eye', 'First.', '--context', 'elsewhere');
    const page = await open('agent=eye&context=elsewhere');
    await answered(page);
    const gate = model.gate();
    const sending = send('eye', 'Second.', '--context', 'elsewhere');
    await page.getByText('Looking…').waitFor();
    gate.open();
    await Promise.all([sending, answered(page, 'At last.')]);
    await send('eye', 'From a script.');
    await page.getByRole('link', { name: 'From a script.' }).waitFor();
    await world.mur(['agent', 'create', 'newcomer']);
    await eventually(() => page.getByRole('option').allTextContents()).toContain('newcomer');
    await world.mur(['agent', 'forget', 'eye', 'elsewhere']);
    await page.getByText('eye has no such conversation').waitFor();
  });

  test('the header names the model that will get the picture', async ({ site: { open, world, newAgent } }) => {
    const agent = newAgent();
    world.model('chat', {}, { hosted: world.entry('anthropic', { model: 'far' }) });
    const page = await open(`agent=${agent}`);
    const named = eventually(() => page.locator('header .tag').innerText());
    await page.getByText('No conversations yet.').waitFor();
    await world.mur(['agent', 'set-model', agent, 'hosted']);
    await button(page, 'Restart with hosted').waitFor();
    await named.toBe('eyes');
    await button(page, 'Restart with hosted').click();
    await named.toBe('hosted');
    await ask(page, 'Who?');
    await answered(page);
    expect(world.server.last.body.model).toBe('far');

    world.file(world.murPath('agents', agent, 'profile.yaml'), '{}');
    await world.mur(['agent', 'stop', agent]);
    await named.toBe('eyes');
    await world.mur(['model', 'default', 'builtin']);
    await named.toBe('builtin');
    world.model();
  });

  test.for(['reload', 'cut', 'freeze'])('after a %s in mid-turn, all is shown once', async (how, { site }) => {
    const { open, url, world, model } = site;
    const line = await lineTo(url);
    const page = await open('agent=eye', line.url);
    const read = [['read_file', { path: world.file('a.png', await png()) }]];
    model.steps.push({ text: 'One moment.', calls: read });
    const [second, third] = [model.gate({ text: 'Once more.', calls: [['list_dir', { path: '.' }]] }), model.gate()];
    await ask(page, 'Look.');
    await page.getByText('On its way').waitFor();
    await (how === 'reload' ? page.reload() : line[how]());
    second.open();
    if (how === 'cut') await page.getByText('Trying again…').waitFor();
    line.isUp = true;
    await page.getByText('Once more.').waitFor();
    const soFar =
      /^Look\.\s+One moment\.\s+read_file \S+\s+a\.png\s+Seen by the model[^\n]*\s+.*unchanged\s+Once more\.\s+list_dir \.\s+/
        .source;
    await eventually(() => page.locator('article').innerText()).toMatch(new RegExp(`${soFar}Looking…$`));
    third.open();
    await eventually(() => page.locator('article').innerText()).toMatch(new RegExp(`${soFar}At last\\.\\s*$`));
    await eventually(() => page.getByRole('alert').count()).toBe(0);
  });

  test('ten tabs that follow a turn do not block Stop', async ({ site: { open, model } }) => {
    model.steps.push({ text: 'Half an answ', stall: true });
    const tabs = [await open()];
    await ask(tabs[0], 'Think.');
    await tabs[0].getByText('Half an answ').waitFor();
    while (tabs.length < 10) {
      tabs.unshift(await open(new URL(tabs[0].url()).hash.slice(1)));
      await tabs[0].getByText('Half an answ').waitFor();
    }
    await button(tabs[0], 'Stop').click();
    for (const tab of tabs) await answered(tab, 'The turn was canceled.');
  });
}
