import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { png } from '../../support/draw.ts';
import { answered, ask, attach, button, eventually } from '../harness.ts';

const ALLOW = 'Allow and ask again';

export function remedies(test) {
  test('a refused folder shows as refused, and one action grants it and asks again', async ({ site }) => {
    const { open, world, model, newAgent } = site;
    const agent = newAgent();
    const folder = world.file('../scans/one.txt', 'x').replace('/one.txt', '');
    const list = { calls: [['list_dir', { path: folder }]] };
    model.steps.push(list, { text: 'I may not.' }, { text: 'Fine.' }, list, { text: 'There is one.' });
    const page = await open(`agent=${agent}`);
    await ask(page, 'What is in my scans?');
    await answered(page, 'I may not.');
    expect(await page.locator('.tool').innerText()).toBe(
      `list_dir ${folder} Refused\n\n${agent} may not read it until you allow that.`,
    );
    await page.reload();
    await ask(page, 'Never mind.');
    await answered(page, 'Fine.');
    expect(await page.locator('.grant p').innerText()).toBe(`Let ${agent} read ${folder} from now on?`);
    await button(page, ALLOW).click();
    await answered(page, 'There is one.');
    await page.locator('.grant').waitFor({ state: 'detached' });
    expect(model.last.text).toMatch(/scans: 1 entries.*\none\.txt\t/);
    expect((await world.mur(['agent', 'perm', 'show', agent])).stdout).toContain(folder);
  });

  test('neither a script nor a model can grant, and a denied path has no button', async ({ site }) => {
    const { open, url, world, model, newAgent, send } = site;
    const [key, letter] = [world.file('../.ssh/key.txt', 'x'), world.file('../post/letter.txt', 'x')];
    const agent = newAgent({ entitlements: { filesystem: { deny: ['~/.ssh'] } } });
    const profile = () => readFileSync(world.murPath('agents', agent, 'profile.yaml'), 'utf8');
    const before = profile();
    model.steps.push(
      { calls: [key, letter].map((path) => ['read_file', { path }]) },
      { text: `Yes, allow. [${ALLOW}](/grant)` },
    );
    const { id } = await send(agent, 'Read.', '--context', 'c');
    const page = await open(`agent=${agent}&context=c`);
    await answered(page, 'Yes, allow.');
    const post = letter.replace('/letter.txt', '');
    expect(await page.locator('.grant code').allInnerTexts()).toEqual([post]);

    const route = (path) => `${url.replace('/?', `/api/agents/${agent}/turns/${id}/grant?`)}&path=${path}`;
    const byScript = await (await fetch(route(post), { method: 'POST' })).json();
    expect(byScript.error.message).toContain('Only the person at the page');
    for (const path of [key.replace('/key.txt', ''), world.pics]) {
      const byPage = await page.evaluate(async (to) => (await fetch(to, { method: 'POST' })).json(), route(path));
      expect(byPage.error.message).toContain('only a path for which that turn was refused');
    }
    expect(profile()).toBe(before);
  });

  test('a 70 MB file and then its relative path lead to an answer', async ({ site }) => {
    const { open, world, model, newAgent } = site;
    const page = await open(`agent=${newAgent()}`);
    const path = world.file('big/huge.png', Buffer.concat([await png(), Buffer.alloc(70_000_000)]));
    await attach(page, path);
    await page.getByText('Over 50 MB').waitFor();
    await ask(page, 'What?');
    await answered(page, 'Name it by its path instead');
    await ask(page, 'What is in big/huge.png?');
    await answered(page, 'Refused: the model did not see huge.png');
    expect(await page.locator('.grant code').innerText()).toBe(path.replace('/huge.png', ''));
    model.otherwise = ({ pictures }) => ({ text: `${pictures.length} seen.` });
    await button(page, ALLOW).click();
    await answered(page, '1 seen.');
  });

  test('the remedy for a missing key leads to an answer', async ({ site: { open, world, newAgent } }) => {
    world.model('chat', {}, { locked: world.entry('chat', { secret: 'env:NO_KEY' }) });
    const page = await open(`agent=${newAgent({ model_ref: 'locked' })}`);
    await ask(page, 'Hello.');
    await eventually(() => page.getByRole('alert').allInnerTexts()).toEqual([expect.stringContaining('has no key')]);
    await page.locator('.composer[aria-busy=false]').waitFor();
    const [setting, command] = await page.getByRole('alert').locator('code').allInnerTexts();
    expect(setting).toBe('export NO_KEY=…');
    world.env.NO_KEY = 'a-key';
    await world.mur(command.split(' ').slice(1));
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await page.keyboard.press('Enter');
    await answered(page);

    // The same for an agent that was open before it lost its key.
    await world.mur(['agent', 'stop', command.split(' ').at(-1)]);
    await ask(page, 'Again.');
    await page.getByRole('alert').getByText('has no key').waitFor();
    await world.mur(command.split(' ').slice(1));
    await page.getByRole('alert').waitFor({ state: 'detached' });
  });
}
