import { cutPng } from '../../support/draw.ts';
import { typedPdf } from '../../support/pdf.ts';
import { answered, ask, attach, button, expectNoViolations } from '../harness.ts';

export function accessibility(test) {
  test.for([
    [1200, 'light'],
    [390, 'dark'],
  ])('%s pixels wide and %s, no view breaks a rule of axe or overflows', async ([width, colorScheme], { site }) => {
    const { open, world, model } = site;
    const page = await open();
    await page.setViewportSize({ width, height: 760 });
    await page.emulateMedia({ colorScheme });
    await attach(page, world.file('a.pdf', typedPdf(['Total 4.25', 'Thanks'])), world.file('b.png', await cutPng()));
    await button(page, 'Fields').click();
    await page.getByLabel('Fields to read').fill('total:number, paid:date');
    await expectNoViolations(page);

    model.steps.push({ text: '{"total":4.25,"paid":"2024-01-02"}' }, { text: '**Sure.**\n\n```sh\nls\n```' });
    await button(page, 'Send').click();
    await answered(page, 'Check 1 value');
    await ask(page, 'Sure?');
    await answered(page, 'Sure.');
    await expectNoViolations(page);

    for (const opens of [['4.25'], ['a.pdf'], ['a.pdf', 'Ask about a part']]) {
      for (const name of opens) await button(page, name).click();
      await page.getByAltText('The original').waitFor();
      await expectNoViolations(page);
      await button(page, 'Close').click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    }
  });
}
