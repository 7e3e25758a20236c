// The page, in the system's Chromium.
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { get } from 'node:http';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { QUIET } from '../support/browser.ts';
import { cutPng, fixture, numbered, png, svg } from '../support/draw.ts';
import { sha256 } from '../support/stand-in.ts';
import { chromiumPath, serving, test } from '../support/world.ts';

const browser = await chromium.launch({ executablePath: chromiumPath(), args: QUIET });
afterAll(() => browser.close());

async function serve(world) {
  world.model();
  const server = world.spawn(['web']);
  world.web = server;
  onTestFinished(() => void server.kill());
  return String((await once(server.stdout, 'data'))[0]).trim();
}

async function openPage(world, options = {}) {
  world.agent();
  const url = await serve(world);
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  page.on('pageerror', (error) => expect.soft(error).toBeUndefined());
  await page.goto(url);
  await page.getByLabel('Message').waitFor();
  return page;
}

async function ask(page, text) {
  await page.getByLabel('Message').fill(text);
  await page.keyboard.press('Enter');
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      return data;
    },
    [name, [...bytes]],
  );
  for (const event of ['dragover', 'drop']) await page.dispatchEvent('main', event, { dataTransfer });
}

const bytesBehind = async (image) =>
  Buffer.from(await (await fetch(await image.evaluate(({ src }) => src))).arrayBuffer());
const widthOf = (image) => expect.poll(() => image.evaluate(({ naturalWidth }) => naturalWidth), { timeout: 30_000 });

test('a dropped HEIC shows the very bytes that were sent, and a withheld picture its remedy', async ({ world }) => {
  const page = await openPage(world);
  await drop(page, 'a.heic', fixture('srgb.heic'));
  await drop(page, 'cut.png', await cutPng());
  await ask(page, 'Compare.');
  await page.getByText('An answer.').waitFor();
  expect(await page.locator('.receipt').innerText()).toMatch(/a\.heic\s+Seen by the model[\s\S]*converted/);
  expect(await bytesBehind(page.locator('.receipt img'))).toEqual(world.server.last.pictures[0]);
  expect(await page.getByRole('alert').innerText()).toMatch(/did not see cut\.png\s+The PNG ends early.*copy it again/);
});

test('a pasted picture is sent', async ({ world }) => {
  const page = await openPage(world, { permissions: ['clipboard-read', 'clipboard-write'] });
  const copy = (bytes) =>
    navigator.clipboard.write([
      new ClipboardItem({ 'image/png': new Blob([new Uint8Array(bytes)], { type: 'image/png' }) }),
    ]);
  await page.evaluate(copy, [...(await png())]);
  await page.keyboard.press('ControlOrMeta+V');
  await page.getByLabel('Remove image.png').waitFor();
  await page.keyboard.press('Enter');
  await page.getByText('An answer.').waitFor();
  expect(world.server.last.pictures).toHaveLength(1);
});

test('a zoom is drawn on the original, and opened by keyboard', async ({ world }) => {
  const page = await openPage(world);
  const region = { x: 100, y: 30, width: 50, height: 60 };
  world.server.steps.push({ calls: [['view_image', { path: world.file('a.png', await png()), region }]] });
  await ask(page, 'Zoom.');
  await page.getByText('An answer.').waitFor();
  await page.getByRole('button', { name: 'Zoom into a.png' }).press('Enter');
  const original = page.getByAltText('The original');
  await widthOf(original).toBe(200);
  const [whole, box] = [await original.boundingBox(), await page.getByLabel('Zoom 1').boundingBox()];
  const inOriginal = [box.x - whole.x, box.y - whole.y, box.width, box.height].map((length) =>
    Math.round((length * 200) / whole.width),
  );
  expect(inOriginal).toEqual(Object.values(region));
  expect(await bytesBehind(page.getByAltText('What was sent'))).toEqual(world.server.last.pictures[0]);
  await page.keyboard.press('Escape');
  await page.locator('dialog').waitFor({ state: 'detached' });
});

test('a reload in mid-turn shows all so far and then the answer, and Stop cancels', async ({ world }) => {
  const page = await openPage(world);
  world.server.steps.push({ text: 'One moment.', calls: [['read_file', { path: world.file('a.png', await png()) }]] });
  const gate = world.server.gate();
  await ask(page, 'Look.');
  await gate.reached;
  await page.reload();
  await page.getByText('On its way').waitFor();
  gate.open();
  await page.getByLabel('Send').waitFor();
  expect(await page.locator('article').innerText()).toMatch(
    /^Look\.\s+One moment\.\s+read_file \S+\s+a\.png\s+Seen by the model[\s\S]*unchanged\s+At last\.$/,
  );

  const second = world.server.gate();
  await ask(page, 'Think.');
  await second.reached;
  await page.getByLabel('Stop').click();
  await page.getByText('Canceled.').waitFor();
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Message');
});

test('HTML in a reply or a name stays text, no other host is asked, and an SVG is served as pixels', async ({
  world,
}) => {
  const asked = [];
  const other = await serving((request, response) => asked.push(request.url) && response.end());
  const page = await openPage(world);
  const html = `<img src=${other}/a onerror="document.title='owned'">`;
  world.server.steps.push({
    text: `**Hi** ${html} ![x](${other}/b) [y](javascript:alert(1))\n\n<script>document.title='owned'</script>`,
  });
  await drop(page, '<img src=x onerror=alert(1)>.svg', svg(64, 64, '<script>alert(1)</script><circle r="40"/>'));
  await ask(page, html);
  await page.locator('.answer strong').waitFor();
  await page.getByLabel('Send').waitFor();
  expect(await page.locator('.answer').innerText()).toMatch(
    new RegExp(`^Hi <img src=${other}/a .*> \\[picture: x\\] y\\s+<script>`),
  );
  expect(await page.locator('.answer :is(img, script), a[href^=javascript], .question img').count()).toBe(0);
  await page.getByRole('button', { name: '<img src=x onerror=alert(1)>.svg' }).click();
  const source = await page.getByAltText('The original').evaluate(({ src }) => src);
  expect((await fetch(source)).headers.get('content-type')).toBe('image/png');
  expect((await fetch(source.replace('originals', 'sent'))).status).toBe(404);
  expect([await page.title(), asked]).toEqual(['eye · mur', []]);
});

test('on a phone, the first agent is created, a picture chosen, and an old conversation found', async ({ world }) => {
  const url = await serve(world);
  const page = await browser.newPage({ viewport: { width: 375, height: 667 } });
  onTestFinished(() => page.close());
  await page.goto(url);
  await page.getByLabel('Name').fill('no good');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('alert').innerText()).toContain("cannot be an agent's name");
  await page.getByLabel('Name').fill('eye');
  await page.keyboard.press('Enter');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByLabel('Choose pictures').click()]);
  await chooser.setFiles(world.file(`${'long'.repeat(30)}.png`, await numbered(1)));
  await ask(page, 'First.');
  await page.getByText('An answer.').waitFor();
  expect(await page.locator('.scroller').evaluate((it) => [it.scrollWidth, document.body.scrollWidth])).toEqual([
    375, 375,
  ]);

  const menu = page.getByLabel('Agents and conversations');
  await menu.click();
  await page.getByText('New conversation').click();
  await page.getByText('Show eye a picture').waitFor();
  await menu.click();
  await page.getByRole('link', { name: 'First.' }).click();
  await widthOf(page.locator('.receipt img')).toBe(64);
});

test('it answers only with its token, under its own name, to its own origin', async ({ world }) => {
  const url = await serve(world);
  const status = async (address, headers = {}) =>
    (await once(get(address, { headers, agent: false }), 'response'))[0].resume().statusCode;
  const api = url.replace('/?', '/api/agents?');
  expect(
    await Promise.all([url, api, `${api}0`, api.replace(/\?.*/, ''), url.replace(/\?.*/, '')].map((it) => status(it))),
  ).toEqual([200, 200, 401, 401, 401]);
  for (const headers of [
    { host: 'other.test' },
    { origin: 'http://other.test' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    expect(await status(api, headers)).toBe(403);
  }
});

test("Markdown's entities, numbers, paragraphs and line breaks are kept", async ({ world }) => {
  const page = await openPage(world);
  world.server.steps.push({
    text: 'A &amp; B &lt;i&gt; &#8364; `&amp;`\n\n0. One.\n\n   Two.\n\n|a|\n|-|\n|1<br>2|',
  });
  await ask(page, 'Write.');
  await page.locator('.answer td').waitFor();
  expect(await page.locator('.answer > p, .answer li, .answer td').allInnerTexts()).toEqual([
    'A & B <i> € &amp;',
    'One.\n\nTwo.',
    '1\n2',
  ]);
  expect(await page.locator('.answer ol').getAttribute('start')).toBe('0');
});

test('a dropped folder is named as the fault, and the message stays', async ({ world }) => {
  const page = await openPage(world);
  // The browser finds a drop's target only in a page that it has drawn.
  await page.screenshot();
  const browserItself = await page.context().newCDPSession(page);
  const data = { items: [], files: [world.pics], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browserItself.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  await page.getByLabel('Remove pics').waitFor();
  await ask(page, 'Look.');
  expect(await page.getByRole('alert').innerText()).toMatch(/^pics cannot be read: it is a folder/);
  expect(await page.getByLabel('Message').inputValue()).toBe('Look.');
});

test.for([
  ['agent', [/did not see a\.png/, /did not see cut\.png/, /^eye ended before it answered/]],
  ['server', [/did not see cut\.png/, /^The page has lost its server/]],
])('the receipts outlast the %s', async ([which, alerts], { world }) => {
  const page = await openPage(world);
  const gate = world.server.gate();
  await drop(page, 'a.png', await png());
  await drop(page, 'cut.png', await cutPng());
  await ask(page, 'Look.');
  await gate.reached;
  await page.getByText('On its way').waitFor();
  await page.getByText('did not see cut.png').waitFor();
  process.kill(which === 'agent' ? (await world.agents())[0].pid : world.web.pid, 'SIGKILL');
  await page.getByLabel('Send').waitFor();
  const shown = await page.getByRole('alert').allInnerTexts();
  expect(shown).toEqual(expect.arrayContaining(alerts.map((alert) => expect.stringMatching(alert))));
  expect(shown).toHaveLength(alerts.length);
});

test('a message that is not sent yet is there after the back button', async ({ world }) => {
  const page = await openPage(world);
  const field = page.getByLabel('Message');
  await drop(page, 'a.png', await png());
  await field.fill('Half a thought');
  await page.getByText('New conversation').click();
  await expect.poll(() => field.inputValue()).toBe('');
  await page.goBack();
  await page.getByLabel('Remove a.png').waitFor();
  expect(await field.inputValue()).toBe('Half a thought');
});

test('sending shows what another tab has added to the conversation', async ({ world }) => {
  const page = await openPage(world);
  const other = await browser.newPage();
  onTestFinished(() => other.close());
  await other.goto(page.url());
  await ask(other, 'First.');
  await other.getByText('An answer.').waitFor();
  await ask(page, 'Second.');
  await expect
    .poll(() => page.locator('.question').allInnerTexts(), { timeout: 10_000 })
    .toEqual(['First.', 'Second.']);
});

test('an upright photo is compared without scrolling', async ({ world }) => {
  const page = await openPage(world);
  await drop(page, 'a.png', await png(300, 400));
  await ask(page, 'Look.');
  await page.getByText('An answer.').waitFor();
  await page.locator('.receipt').click();
  for (const alt of ['The original', 'What was sent']) await widthOf(page.getByAltText(alt)).toBe(300);
  expect(await page.locator('dialog').evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
});

test('a withheld picture is named again below an answer that pushes it out of sight', async ({ world }) => {
  const page = await openPage(world);
  world.server.steps.push({ text: 'A line.\n\n'.repeat(60) });
  await page.locator('input[type=file]').setInputFiles(world.file('huge.png', Buffer.alloc(70_000_000)));
  await ask(page, 'What?');
  await page.getByText('The cause is above.').waitFor();
  expect(await page.locator('article > :last-child').innerText()).toContain('did not see huge.png');
  expect(await page.locator('.withheld').innerText()).toContain('A message takes 50 MB of files');
});

test.for([
  ['Stop', /Canceled\.$/, /Canceled\.$/],
  ['agent stop', /Canceled\.$/, /Canceled\.$/],
  ['kill -9', /eye ended before it answered/, /The agent ended during this turn\.$/],
])('after %s, the text and the receipts stay, also after a reload', async ([how, atOnce, later], { world }) => {
  const page = await openPage(world);
  world.server.steps.push({ text: 'Half an answ', stall: true });
  await drop(page, 'a.png', await png());
  await ask(page, 'Look.');
  await page.getByText('Half an answ').waitFor();
  await widthOf(page.locator('.receipt img')).toBe(200);
  if (how === 'Stop') await page.getByLabel('Stop').click();
  else if (how === 'agent stop') await world.mur(['agent', 'stop', 'eye']);
  else process.kill((await world.agents())[0].pid, 'SIGKILL');
  const expectTurn = async (ending) => {
    await page.locator('article').getByText(ending).waitFor();
    expect(await page.locator('article').innerText()).toMatch(/a\.png\s+Seen by the model[\s\S]*Half an answ/);
    await widthOf(page.locator('.receipt img')).toBe(200);
  };
  await expectTurn(atOnce);
  expect((await world.agents())[0].status).toBe(how === 'Stop' ? 'running' : 'stopped');
  await page.reload();
  await expectTurn(later);
});

test('a damaged stored picture is not drawn, and the page says why', async ({ world }) => {
  const page = await openPage(world);
  await drop(page, 'a.png', await png());
  await ask(page, 'Look.');
  await page.getByText('An answer.').waitFor();
  await page.getByLabel('Send').waitFor();
  truncateSync(world.murPath('agents/eye/pictures', sha256(await png())), 200);
  await page.reload();
  await page.locator('.receipt').getByText('Its stored copy is damaged').click();
  await expect.poll(() => page.locator('dialog').getByText('Its stored copy is damaged').count()).toBe(2);
});

test('an agent that cannot start says why once, and works when that is put right', async ({ world }) => {
  const page = await openPage(world);
  await page.getByText('Show eye a picture').waitFor();
  await world.mur(['agent', 'stop', 'eye']);
  world.model('chat', { secret: 'env:NO_KEY' });
  await page.reload();
  await page.getByText('could not be loaded').waitFor();
  expect(await page.getByRole('alert').innerText()).toContain('has no key');
  world.model();
  await ask(page, 'Hello.');
  await page.getByRole('link', { name: 'Hello.' }).waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});
