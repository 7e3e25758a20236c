import { expect } from 'vitest';
import { typedPdf } from '../../support/pdf.ts';
import { serving } from '../../support/world.ts';
import { answered, button, expectNoViolations, message, widthOf } from '../harness.ts';
import { ownSite } from '../own-site.ts';

export function sources(test) {
  test('a granted folder can be asked about, and a source opens its page with the words framed', async ({ site }) => {
    const hub = await serving((_, response) => response.writeHead(404).end());
    const { page, world } = await ownSite(site, (world) => {
      world.env.HF_ENDPOINT = hub;
      world.model();
      world.agent();
    });
    world.file('house/boiler.pdf', typedPdf(['A cover letter', 'Terms\nThe warranty ends on 14 March 2027']));
    const calls = [['search_files', { query: 'warranty', path: world.pics }]];
    world.server.steps.push({ calls }, { text: 'On 14 March 2027, after 5 years.' });

    await button(page, 'pics').click();
    await message(page).pressSequentially('When does the warranty end?\n');
    await answered(page, 'after 5 years');
    expect(world.server.requests[0].text).toContain(`About "${world.pics}": When does`);
    await button(page, 'boiler.pdf, page 2').waitFor();
    expect(await page.locator('.sources [data-status="not-found"]').innerText()).toMatch(/^5\s+not printed/);
    await expectNoViolations(page);

    await button(page, 'boiler.pdf, page 2').click();
    const original = page.getByAltText('The original');
    await widthOf(original).toBeGreaterThan(0);
    const [sheet, frame] = await Promise.all(
      [original, page.getByLabel('The place of 14 March 2027')].map((it) => it.boundingBox()),
    );
    // The date starts 21 letters of 6 points after a margin of 40, on a page 595 wide.
    expect((frame.x - sheet.x) / sheet.width).toBeCloseTo(166 / 595, 1);
  });
}
