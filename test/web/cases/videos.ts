import { execFileSync } from 'node:child_process';
import sharp from 'sharp';
import { expect } from 'vitest';
import { BLUE, GREEN, png, RED } from '../../support/draw.ts';
import { answered, ask, attach, button, bytesBehind, eventually } from '../harness.ts';

/** Red, green and blue, for two seconds each. */
async function clip(world, name) {
  for (const [i, colour] of [RED, GREEN, BLUE].entries()) {
    world.file(`frames/${i}.png`, await png(200, 120, Array(4).fill(colour)));
  }
  const path = world.file(name, '');
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-framerate', '1/2', '-i', 'frames/%d.png', '-r', '5', path], {
    cwd: world.pics,
  });
  return path;
}

async function hueOf(picture) {
  const means = (await sharp(picture).stats()).channels.slice(0, 3).map(({ mean }) => mean);
  return ['red', 'green', 'blue'][means.indexOf(Math.max(...means))];
}

const hueBehind = (page, alt) => eventually(async () => hueOf(await bytesBehind(page.getByAltText(alt))));

export function videos(test) {
  test.for(['clip.mp4', 'clip.gif'])('%s is scrubbed, and only the chosen moment is sent', async (name, { site }) => {
    const { open, world, model } = site;
    const page = await open();
    await attach(page, await clip(world, name));
    await button(page, /^clip/).click();
    await hueBehind(page, 'The original').toBe('red');
    const { x, y, width, height } = await page.getByLabel('Moment').boundingBox();
    await page.mouse.move(x + 0.1 * width, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + 0.5 * width, y + height / 2, { steps: 10 });
    await page.mouse.up();
    await hueBehind(page, 'The original').toBe('green');
    await button(page, 'Ask about this').click();
    await button(page, /^clip\.\w+\s*0:0[23]/).waitFor();
    await ask(page, 'What is there?');
    await answered(page);
    expect(await Promise.all(model.last.pictures.map(hueOf))).toEqual(['green']);
  });

  test('the frames that were sent stand beside the video, and a stretch is asked about', async ({ site }) => {
    const { open, world, model, send } = site;
    await send('eye', 'Watch.', '--context', 'film', '--image', await clip(world, 'clip.mp4'));
    const sentFirst = model.last.pictures;
    const page = await open('agent=eye&context=film');
    await button(page, new RegExp(`${sentFirst.length} frames`)).click();
    await button(page, 'Next frame that was sent').click();
    await page.getByText(/Frame 2 of \d, at 0:02/).waitFor();
    await hueBehind(page, 'The original').toBe('green');
    expect(await bytesBehind(page.getByAltText('What was sent'))).toEqual(sentFirst[1]);

    await button(page, 'Ask about a part').click();
    await page.getByLabel('Time', { exact: true }).fill('9');
    await page.getByText('It is 0:06 long.').waitFor();
    await page.getByLabel('Time', { exact: true }).fill('2.5');
    await button(page, 'From here').click();
    await page.getByLabel('Moment').fill('5');
    await button(page, 'To here').click();
    await button(page, 'Ask about this').click();
    await button(page, /^clip.mp4\s*0:02.5-0:05/).waitFor();
    model.steps.push({ calls: [['view_image', { path: 'clip.mp4', at: '1' }]] }, { text: 'Seen.' });
    await ask(page, 'And here?');
    await answered(page, 'Seen.');
    const hues = await Promise.all(model.last.pictures.slice(sentFirst.length).map(hueOf));
    expect([...new Set(hues)]).toEqual(['green', 'blue', 'red']);
    expect(await page.locator('.tool').innerText()).toBe('view_image clip.mp4, 0:01');
  });
}
