import { expect, test, vi } from 'vitest';
import { ANY_SERVER_TYPES } from '../../src/image/limits.ts';
import { maskedPage } from '../../src/mask/page.ts';
import { ImageLoader } from '../../src/media/image-loader.ts';
import { whileMasking } from '../../src/media/masker.ts';
import { showImageTool } from '../../src/tools/show-image.ts';
import { coloursAt, png, YELLOW } from '../support/draw.ts';

const LIMITS = { types: ANY_SERVER_TYPES, maxEdge: 2000, maxBytes: 1e6, maxTiles: 1, coverAll: true };

test('an output is cut from the masked page, and is not read for secrets again', async () => {
  const [loader, content] = [ImageLoader.inMemory(), await png()];
  const masker = { page: vi.fn(async (page) => maskedPage(page, [{ box: { x: 0, y: 70, width: 150, height: 40 } }])) };
  const context = {
    recall: () => ({ name: 'a.png', view: {}, content }),
    open: (input) => loader.open(input),
    admit: (input, origin) => loader.admit(input, origin, LIMITS),
  };
  const args = { path: 'a.png', region: { x: 120, y: 70, width: 60, height: 40 } };
  const { parts } = await whileMasking(masker, () => showImageTool.run(args, context));
  const { images, changes } = await loader.fit(parts[1].picture, LIMITS, {}, masker);

  const [covered, open] = await coloursAt(Buffer.from(images[0].base64, 'base64'), [
    [0.2, 0.5],
    [0.8, 0.5],
  ]);
  expect(covered).not.toEqual(YELLOW);
  expect(open).toEqual(YELLOW);
  expect(changes).toContain('redacted');
  expect(masker.page.mock.calls.map(([page]) => page.size)).toEqual([{ width: 200, height: 120 }]);
});
