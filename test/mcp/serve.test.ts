// `mur mcp serve`, through the official client with its default limits.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { callersTraits, mcpResultOf } from '../../src/mcp-server/result.ts';
import { ImageLoader } from '../../src/media/image-loader.ts';
import { MemoryStore } from '../../src/media/store.ts';
import { success } from '../../src/tools/tool.ts';
import { coloursAt, errorFrom, fixture, noise, pdf, png, QUARTERS, YELLOW } from '../support/draw.ts';
import { ROOT, test } from '../support/world.ts';

async function connect(world, mode = 'legacy', grants = []) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const args = [join(ROOT, 'dist/mur.cjs'), 'mcp', 'serve', '--allow-read', world.pics, ...grants];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: world.env, cwd: world.home }));
  client.onerror = (error) => expect.fail(error.message);
  onTestFinished(() => client.close());
  return async (args) => {
    const result = await client.callTool({ name: 'view_image', arguments: args });
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(1_000_000);
    const { content, isError, _meta } = result;
    const pictures = content.flatMap(({ data }) => (data ? Buffer.from(data, 'base64') : []));
    return { isError, pictures, text: content.map(({ text }) => text).join('\n'), receipt: _meta?.['mur/images'][0] };
  };
}

test.for(['legacy', 'auto'])('it opens a HEIC and a PDF, and zooms by id (%s)', async (mode, { world }) => {
  const view = await connect(world, mode);
  world.file('a.heic', fixture('srgb.heic'));
  const { pictures, receipt, text } = await view({ path: 'a.heic' });
  expect(await errorFrom(QUARTERS, pictures[0])).toBeLessThan(12);
  expect(text).toContain(receipt.id);

  const page = await view({ path: world.file('b.pdf', pdf([{ colours: QUARTERS, word: 'hello' }])) });
  expect(page.text).toContain('hello');
  const zoomed = await view({ id: page.receipt.id, region: { x: 120, y: 60, width: 40, height: 20 } });
  expect(await coloursAt(zoomed.pictures[0], [[0.5, 0.5]])).toEqual([YELLOW]);
});

test('a heavy long page stays within 1 MB as fewer tiles, and not as blurred ones', async ({ world }) => {
  const path = world.file('long.png', await noise(600, 12_000).png().toBuffer());
  const { receipt } = await (await connect(world))({ path });
  expect(receipt.sent[0].width).toBeGreaterThanOrEqual(270);
  expect(receipt.note).toMatch(/Only|rest/);
});

test("a relative path counts from the caller's folder, and then from the first grant", async ({ world }) => {
  const [own, granted] = [world.file('../work/a.png', await png()), world.file('b.png', await png())];
  world.file('work/a.png', await png());
  const view = await connect(world, 'legacy', [join(world.home, 'work')]);
  expect((await view({ path: 'work/a.png' })).receipt.name).toBe(own);
  expect((await view({ path: 'b.png' })).receipt.name).toBe(granted);
});

test('a text that cannot fit is an error that says so, counted as JSON writes it', async () => {
  const resultOf = (text) => mcpResultOf(success(text), callersTraits(), new ImageLoader(new MemoryStore()));
  expect((await resultOf('"'.repeat(400_000))).content[0].text).toHaveLength(400_000);
  expect(await resultOf('"'.repeat(600_000))).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('over 1 MB') }],
  });
});

test('what it may not or cannot show is an error that says so', async ({ world }) => {
  const view = await connect(world);
  const outside = await view({ path: world.file('../secret.png', await png()) });
  expect(outside).toMatchObject({
    isError: true,
    pictures: [],
    text: expect.stringMatching(/^\[image not shown.*--allow-read/),
  });
  const cut = await view({ path: world.file('cut.heic', fixture('srgb.heic').subarray(0, -40)) });
  expect(cut).toMatchObject({ isError: true, receipt: { reason: 'damaged' } });
  await world.mur(['mcp', 'serve', '--allow-read', world.home], { exit: 2 });
});
