import { expect } from 'vitest';
import { png } from '../../support/draw.ts';
import { answered, ask, button, bytesBehind, copyWith, expectNoViolations, widthOf } from '../harness.ts';

export function outputs(test) {
  test('a picture of an answer can be enlarged, copied and saved, and is there after a reload', async ({ site }) => {
    const { world, open, savedBy } = site;
    const page = await open();
    const marks = [{ box: { x: 40, y: 40, width: 90, height: 50 }, label: '<b>Fuse</b>' }];
    const path = world.file('board.png', await png(640, 400));
    world.server.steps.push({ calls: [['show_image', { path, marks }]] }, { text: 'At mark 1.' });
    await ask(page, 'Where is the fuse?');
    await answered(page, 'At mark 1.');
    await page.reload();
    const [sent] = world.server.last.pictures;
    const shown = page.getByAltText('board-marked.png; 1. <b>Fuse</b>');
    await widthOf(shown).toBe(640);
    expect(await bytesBehind(shown)).toEqual(sent);
    await expectNoViolations(page);

    await copyWith(button(page, 'Copy the picture'));

    await shown.click();
    const dialog = page.getByRole('dialog', { name: 'board-marked.png' });
    expect(await savedBy(button(dialog, 'Save the picture'))).toEqual(sent);
  });
}
