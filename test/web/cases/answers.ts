import { expect } from 'vitest';
import { cutPng, png, svg } from '../../support/draw.ts';
import { serving } from '../../support/world.ts';
import { answered, ask, attach, button, eventually, message, pasted } from '../harness.ts';

/** What the model writes, and what must be read. Without the second, it is the same. */
const WRITTEN = [
  ['[Total]: 45.00'],
  ['[Source]: https://example.com/a'],
  ['20~25°C, or 10~15°C'],
  ['2*3*4 m, x**2 + y**2, (a+b)*c*d'],
  ['$5 and $10, $5-$10, 5$ or 6$'],
  ['__init__ and snake_case_name'],
  ['**Bold**, *slanted* and ~~struck~~', 'Bold, slanted and struck'],
  ['[Call](tel:+123) or [open](report.pdf)', 'Call (tel:+123) or open (report.pdf)'],
  ['A &amp; B &lt;i&gt; &#8364; `&amp;`', 'A & B <i> € &amp;'],
  ['|a|\n|-|\n|1|lost|'],
  ['$\\nosuch{x}$'],
  ['=SUM($B2:$D2) and PATH=$JAVA_HOME/bin:$PATH'],
  ['\\[Submit\\]'],
  ['C:\\Users\\bob\\.ssh, a=1&region;'],
  ['**合计：**45元', '合计：45元'],
];

export function answers(test) {
  test('all that a model writes can be read', async ({ site: { open, model } }) => {
    const page = await open();
    const more = [
      '- [Write](mailto:a@example.com) or [look](https://example.com/?a=1&amp;b=2)',
      '0. One.\n\n   Two.\n5. Five.',
      '|a|\n|-|\n|1<br>2|',
      '> So $x^2$ and \\(\\frac{1}{2}\\):\n> $$\n> y\n> =\n> 5% + 3\n> $$',
    ];
    model.steps.push({ text: [...WRITTEN.map(([written]) => written), ...more].join('\n\n') });
    await ask(page, 'Write.');
    await answered(page, 'Five.');
    const answer = page.locator('.answer');
    const all = (selector, read) => answer.locator(selector).evaluateAll(read);
    expect(await answer.locator('> p').allInnerTexts()).toEqual(WRITTEN.map(([written, read = written]) => read));
    expect(await all('ul a', (links) => links.map(({ href }) => href))).toEqual([
      'mailto:a@example.com',
      'https://example.com/?a=1&b=2',
    ]);
    expect(await all('ol li', (items) => items.map(({ value }) => value))).toEqual([0, 5]);
    expect(await answer.locator('ol li').allInnerTexts()).toEqual(['One.\n\nTwo.', 'Five.']);
    expect(await answer.locator('td').innerText()).toBe('1\n2');
    expect(await all('math', (formulas) => formulas.map((it) => it.textContent))).toEqual(['x2', '12', 'y=5%+3']);
    expect(await answer.locator('mfrac, msup').count()).toBe(2);
  });

  test('HTML in a reply or a name stays text, no other host is asked, and an SVG is served as pixels', async ({
    site,
  }) => {
    const { open, world, model } = site;
    const asked = [];
    const other = await serving((request, response) => asked.push(request.url) && response.end());
    const page = await open();
    const html = `<img src=${other}/a onerror="document.title='owned'">`;
    const tex = `$\\href{${other}/c}{z}$ $\\includegraphics{${other}/d}$`;
    model.steps.push({
      text: `**Hi** ${html} ![x](${other}/b) [y](javascript:alert(1))\n\n<script>document.title='owned'</script>\n\n${tex}`,
    });
    const name = '<img src=x onerror=alert(1)>.svg';
    await attach(page, world.file(name, svg(64, 64, '<script>alert(1)</script><circle r="40"/>')));
    await ask(page, html);
    await answered(page, 'Hi');
    expect(await page.locator('.answer').innerText()).toMatch(
      /^Hi <img src=.*> \[picture: x\] y \(javascript:alert\(1\)\)\s+<script>/,
    );
    expect(
      await page.locator('.answer :is(img, script), [href^=javascript], .formula [href], .question img').count(),
    ).toBe(0);
    await page.locator('.receipt').click();
    const source = await page.getByAltText('The original').evaluate(({ src }) => src);
    expect((await fetch(source)).headers.get('content-type')).toBe('image/png');
    expect((await fetch(source.replace('originals', 'sent'))).status).toBe(404);
    expect([await page.title(), asked]).toEqual(['eye · mur', []]);
  });

  test('the Markdown on both sides of a call, and each code block, are copied', async ({ site: { open, model } }) => {
    const page = await open();
    const text = '**Two** ways:\n\n```sh\nls -l\n```\n\n```\nif a < b:\n  pass\n```';
    model.steps.push({ text: 'First this.', calls: [['list_dir', { path: '.' }]] }, { text });
    await ask(page, 'How?');
    await answered(page, 'ways');
    expect(await pasted(page, button(page, 'Copy the code').last())).toBe('if a < b:\n  pass');
    await button(page, 'Copied').waitFor({ state: 'detached' });
    expect(await pasted(page, button(page, 'Copy the answer'))).toBe(`First this.\n\n${text}`);
  });

  test('a retry and an edit take the place of the last turn, with its picture', async ({ site }) => {
    const { open, world, model } = site;
    const page = await open();
    model.steps.push({ text: 'Wrong.' }, { text: 'Better.' }, { text: 'Best.' });
    await attach(page, world.file('a.png', await png()));
    await ask(page, 'Which color?');
    await answered(page, 'Wrong.');
    await button(page, 'Retry').click();
    await answered(page, 'Better.');
    expect([model.last.pictures, model.last.text.includes('Wrong.')]).toEqual([[await png()], false]);

    await message(page).fill('A draft beneath.');
    await button(page, 'Edit the question').click();
    await eventually(() => message(page).inputValue()).toBe('Which color?');
    await ask(page, 'Which shape?');
    await answered(page, 'Best.');
    expect(model.last.pictures).toEqual([await png()]);
    expect(model.last.text).not.toMatch(/color|Better/);
    await eventually(() => message(page).inputValue()).toBe('A draft beneath.');
    await page.reload();
    await answered(page, 'Best.');
    expect(await page.locator('.answer:visible').allInnerTexts()).toEqual(['Best.']);
    await page.getByText('An earlier attempt').first().click();
    expect(await page.locator('.answer:visible').allInnerTexts()).toEqual(['Wrong.', 'Best.']);
  });

  test('an edit loses neither its rewrite nor a withheld file, and all such files are named', async ({ site }) => {
    const { open, world, model, send } = site;
    await send('eye', 'Earlier.', '--context', 'withheld');
    const page = await open('agent=eye&context=withheld');
    const files = { 'cut.png': await cutPng(), 'a.png': await png(), 'big.png': Buffer.alloc(51e6), 'text.png': 'x' };
    await attach(page, ...Object.entries(files).map(([name, bytes]) => world.file(name, bytes)));
    await ask(page, 'What?');
    const unseen = 'The model did not see cut.png, big.png, text.png. The cause is above.';
    await answered(page, unseen);

    const edit = button(page, 'Edit the question');
    await edit.first().press('Enter');
    await edit.last().click();
    await button(page, 'Remove big.png').waitFor();
    await page.getByText('It did not arrive: attach it again').waitFor();
    await message(page).fill('Rewritten.');
    await edit.last().click();
    await edit.first().press('Enter');
    await page.getByText('You are editing another question.').waitFor();
    expect([await message(page).inputValue(), await page.locator('.chip').count()]).toEqual(['Rewritten.', 4]);
    model.steps.push({ text: 'Only one.' });
    await message(page).press('Enter');
    await answered(page, 'Only one.');
    expect(await page.locator('article').last().innerText()).toContain(unseen);
    expect(model.last.text).toMatch(/Rewritten.*big\.png.*did not arrive/s);
    await edit.last().click();
    await attach(page, world.file('big.png', await png()));
    await page.getByText('It did not arrive: attach it again').waitFor({ state: 'detached' });
    expect(await page.locator('.chip').count()).toBe(4);
  });

  test('Retry is off for as long as it would do nothing', async ({ site: { open, send } }) => {
    await send('eye', 'First?', '--context', 'busy');
    const page = await open('agent=eye&context=busy');
    await page.evaluate(() => {
      const { fetch } = window;
      const held = new Promise((release) => Object.assign(window, { release }));
      window.fetch = (url, init) => (/delivery=/.test(url) ? held : Promise.resolve()).then(() => fetch(url, init));
    });
    const isOff = eventually(() => button(page, 'Retry').first().getAttribute('aria-disabled'));
    await ask(page, 'Second?');
    await isOff.toBe('true');
    await page.evaluate(() => window.release());
    await isOff.toBe(null);
    await eventually(() => page.locator('.answer').count()).toBe(2);
  });

  test('an earlier question is asked again as a new one', async ({ site: { open, model, send } }) => {
    for (const question of ['First?', 'Second?']) await send('eye', question, '--context', 'earlier');
    const page = await open('agent=eye&context=earlier');
    await button(page, 'Retry').first().press('Enter');
    await eventually(() => page.locator('.question').allInnerTexts()).toEqual(['First?', 'Second?', 'First?']);
    await eventually(() => model.last.text).toMatch(/First\?[\s\S]*Second\?[\s\S]*First\?/);
  });
}
