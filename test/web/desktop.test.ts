// What needs a display: files that another program drags with the mouse, and a clipboard that holds a picture.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { png } from '../support/draw.ts';
import { typedPdf } from '../support/pdf.ts';
import { test } from '../support/world.ts';
import { answered, ask, button, eventually, launch, message, serve } from './harness.ts';

const BROWSERS = ['chromium', 'firefox'];

/** A small window at 1300, 0 that offers its arguments, as a file manager does. */
const FILE_MANAGER = `
import gi, pathlib, sys
gi.require_version('Gtk', '3.0')
from gi.repository import Gdk, Gtk
uris = [pathlib.Path(path).as_uri() for path in sys.argv[1:]]
files = Gtk.Button()
files.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
files.drag_source_add_uri_targets()
files.connect('drag-data-get', lambda widget, context, data, *rest: data.set_uris(uris))
window = Gtk.Window(child=files, default_width=200, default_height=200)
window.connect('map-event', lambda *rest: print('shown', flush=True))
window.move(1300, 0)
window.show_all()
Gtk.main()
`;

async function started(command, args, env?) {
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void child.kill());
  return String((await once(child.stdout, 'data'))[0]).trim();
}

async function openOnDisplay(world, name) {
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
  return { page, env };
}

test.for(BROWSERS)('files that are dropped on %s reach the model', async (name, { world }) => {
  const { page, env } = await openOnDisplay(world, name);
  const files = [world.file('../my photo.png', await png()), world.file('../bill.pdf', typedPdf(['Total 4.25']))];
  // The system's own Python is the one that has GTK.
  await started('/usr/bin/python3', ['-c', FILE_MANAGER, ...files], env);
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

test.for(BROWSERS)('text that is pasted into %s with a picture is kept', async (name, { world }) => {
  const { page } = await openOnDisplay(world, name);
  const copyOnClick = (bytes) => {
    const picture = new Blob([new Uint8Array(bytes)], { type: 'image/png' });
    const item = new ClipboardItem({
      'image/png': picture,
      'text/plain': new Blob(['pasted'], { type: 'text/plain' }),
    });
    const write = () => navigator.clipboard.write([item]).then(() => (document.title = 'copied'));
    addEventListener('click', write, { once: true });
  };
  await page.evaluate(copyOnClick, [...(await png())]);
  await message(page).click();
  await eventually(() => page.title()).toBe('copied');
  await message(page).fill('Typed, ');
  await page.keyboard.press('ControlOrMeta+V');
  await button(page, 'Remove image.png').waitFor();
  expect(await message(page).inputValue()).toBe('Typed, pasted');
  await page.keyboard.press('Enter');
  await answered(page);
  expect(world.server.last.pictures).toHaveLength(1);
});
