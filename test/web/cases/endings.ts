import { expect } from 'vitest';
import { cutPng, png } from '../../support/draw.ts';
import { ask, attach, button, eventually, focusOf, serve, widthOf } from '../harness.ts';

export function endings(test) {
  test.for([
    ['Stop', 'The turn was canceled.', 'The turn was canceled.'],
    ['agent stop', 'The agent was stopped during this turn.', 'The agent was stopped during this turn.'],
    // The page may read the stored turn before it hears of the crash. Both tell the same.
    ['kill -9', /ended before it answered|ended during this turn/, 'The agent ended during this turn.'],
  ])('after %s, the text and the receipts stay, also after a reload', async ([how, atOnce, later], { site }) => {
    const { open, world, model, newAgent } = site;
    const agent = newAgent();
    const state = async () => (await world.agents()).find(({ name }) => name === agent);
    const page = await open(`agent=${agent}`);
    model.steps.push({ text: 'Half an answ', stall: true });
    await attach(page, world.file('a.png', await png()));
    await ask(page, 'Look.');
    await page.getByText('Half an answ').waitFor();
    await ask(page, 'And then.');
    await page.getByText('Waiting for its turn…').waitFor();
    await widthOf(page.locator('.receipt img')).toBe(200);
    if (how === 'Stop') await button(page, 'Stop').click();
    else if (how === 'agent stop') await world.mur(['agent', 'stop', agent]);
    else process.kill((await state()).pid, 'SIGKILL');
    const expectTurn = async (ending) => {
      await page.locator('[aria-busy=false] article').first().getByText(ending).waitFor();
      expect(await page.locator('article').first().innerText()).toMatch(
        /a\.png\s+Seen by the model[\s\S]*Half an answ/,
      );
      await widthOf(page.locator('.receipt img')).toBe(200);
    };
    await expectTurn(atOnce);
    expect([(await state()).status, await focusOf(page)]).toEqual([how === 'Stop' ? 'running' : 'stopped', 'Message']);
    await page.reload();
    await expectTurn(later);
  });

  test.for([
    ['agent', [/did not see a\.png/, /did not see cut\.png/, /ended before it answered/]],
    ['server', [/did not see cut\.png/, /cannot reach its server/]],
  ])('the receipts outlast the %s', async ([which, alerts], { site: { open, world, model, newAgent } }) => {
    const [agent, { server, url }] = [newAgent(), await serve(world)];
    try {
      const page = await open(`agent=${agent}`, url);
      const gate = model.gate();
      await attach(page, world.file('a.png', await png()), world.file('cut.png', await cutPng()));
      await ask(page, 'Look.');
      // A request that came after this case had ended would take the next one's answer.
      await gate.reached;
      await page.getByText('On its way').waitFor();
      await page.getByText('did not see cut.png').waitFor();
      process.kill(
        which === 'agent' ? (await world.agents()).find(({ name }) => name === agent).pid : server.pid,
        'SIGKILL',
      );
      await eventually(() => page.getByRole('alert').allInnerTexts()).toEqual(
        expect.arrayContaining(alerts.map((alert) => expect.stringMatching(alert))),
      );
      await eventually(() => page.getByRole('alert').count()).toBe(alerts.length);
    } finally {
      server.kill();
    }
  });
}
