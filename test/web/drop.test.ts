// Files that another program drags onto the browser's window with the mouse, on a display of their own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { png } from '../support/draw.ts';
import { typedPdf } from '../support/pdf.ts';
import { test } from '../support/world.ts';
import { answered, ask, button, eventually, launch, serve } from './harness.ts';

/** A small window at 1300, 0 that offers its arguments, as a file manager does. */
const FILE_MANAGER = `
package require tkdnd
wm geometry . 200x200+1300+0
tkdnd::drag_source register . DND_Files
bind . <<DragInitCmd>> {list copy DND_Files $argv}
tkwait visibility .
puts shown
`;

async function started(command, args, env?) {
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void child.kill());
  return String((await once(child.stdout, 'data'))[0]).trim();
}

test.for(['chromium', 'firefox'])('files that are dropped on %s reach the model', async (name, { world }) => {
  world.model();
  world.agent();
  const env = {
    ...process.env,
    DISPLAY: `:${await started('Xvfb', ['-displayfd', '1', '-screen', '0', '1500x900x24'])}`,
  };
  const [browser, { server, url }] = await Promise.all([launch(name, { headless: false, env }), serve(world)]);
  onTestFinished(() => Promise.all([server.kill(), browser.close()]));
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 } });
  await page.goto(url);
  await button(page, 'Attach').waitFor();

  const files = [world.file('../my photo.png', await png()), world.file('../bill.pdf', typedPdf(['Total 4.25']))];
  await started('wish', [world.file('../drag.tcl', FILE_MANAGER), ...files], env);
  const mouse = (...words) => execFileSync('xdotool', words.map(String), { env });
  mouse('mousemove', 1400, 100, 'sleep', 0.5, 'mousedown', 1, 'sleep', 0.2, 'mousemove', 1380, 120);
  let moves = 0;
  await eventually(() => {
    mouse('mousemove', 600 + (moves++ % 20), 400);
    return page.getByText('Drop to attach').count();
  }).toBe(1);
  mouse('sleep', 0.5, 'mousemove', 630, 400, 'sleep', 0.5, 'mouseup', 1);

  await button(page, 'Remove bill.pdf').waitFor();
  await ask(page, 'What are these?');
  await answered(page);
  expect(await page.locator('.question li').allInnerTexts()).toEqual(['my photo.png', 'bill.pdf']);
  expect(world.server.last.pictures[0]).toEqual(readFileSync(files[0]));
  expect(world.server.last.text).toContain('Total 4.25');
});
