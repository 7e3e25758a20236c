import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect } from 'vitest';
import { cachePath } from '../../src/base/home.ts';
import { Shots } from '../../src/vision/video/shots.ts';
import { formatSpan, parseSpan } from '../../src/vision/video/span.ts';
import { BLUE, coloursAt, errorFrom, GREEN, png, QUARTERS, RED, svg, YELLOW } from '../support/draw.ts';
import { ffmpeg, film, H264 } from '../support/film.ts';
import { openTerminal } from '../support/terminal.ts';
import { fates, isAlive, ROOT, serving, test } from '../support/world.ts';

const SCENES = [QUARTERS, [GREEN, RED, YELLOW, BLUE], [BLUE, YELLOW, RED, GREEN]];
const scenes = (...seconds) => Promise.all(seconds.map(async (length, i) => [await png(320, 180, SCENES[i]), length]));
/** What video compression does to a flat colour. */
const SLACK = 16;

async function look(world, path, flags = [], options = {}) {
  const { stdout } = await world.mur(['look', 'What happens?', path, '--json', ...flags], options);
  const [receipt] = JSON.parse(stdout).images;
  return { receipt, times: receipt.sent?.map(({ at }) => at), ...world.server.last };
}

/** The scene that each picture shows, or -1. */
const scenesIn = (pictures) =>
  Promise.all(
    pictures.map(async (picture) =>
      (await Promise.all(SCENES.map((scene) => errorFrom(scene, picture)))).findIndex((error) => error < SLACK),
    ),
  );

describe('frames', () => {
  test.for([
    ['a.mp4', ['-vf', 'fps=30', ...H264]],
    ['a.mov', ['-vf', 'fps=30', ...H264]],
    ['a.webm', ['-vf', 'fps=10', '-c:v', 'libvpx', '-b:v', '1M', '-pix_fmt', 'yuv420p']],
    ['a.avi', ['-vf', 'fps=10', '-c:v', 'mjpeg', '-q:v', '2']],
    ['variable-rate.mkv', ['-vsync', 'vfr', ...H264]],
    ['a.apng', ['-vf', 'fps=10']],
  ])('each change in %s goes under its time', async ([name, output], { world }) => {
    world.model();
    const { times, pictures, text } = await look(world, await film(world, name, await scenes(1, 2.5, 1), output));
    expect(await scenesIn(pictures.slice(0, 3))).toEqual([0, 1, 2]);
    expect(times.slice(0, 3)).toEqual([0, 1, 3.5]);
    expect(text).toMatch(/Frame at 0:00:\nFrame at 0:01:\nFrame at 0:03.5:/);
  });

  test('a short toast beats a spinner that never stops, when few frames fit', async ({ world }) => {
    world.model('chat', { vision: { max_images: 4 } });
    const spinner = "drawbox=8:8:24:24:black:fill:enable='lt(mod(t,0.4),0.2)'";
    const toast = "drawbox=440:300:160:40:red:fill:enable='between(t,17.03,17.36)'";
    const path = await ffmpeg(
      world,
      'a.mp4',
      '-f',
      'lavfi',
      '-i',
      `color=white:640x360:d=30,${spinner},${toast}`,
      H264,
    );
    const { pictures, receipt, text } = await look(world, path);
    const greens = await Promise.all(pictures.map(async (it) => (await coloursAt(it, [[0.8, 0.89]]))[0][1]));
    expect(greens.filter((green) => green < 60)).not.toEqual([]);
    for (const told of [receipt.note, text])
      expect(told).toMatch(/frames at which the picture changes, \d+ are left out/);
  });

  test("a camera's noise is no change, and its sound is not heard", async ({ world }) => {
    world.model();
    const camera = ['-f', 'lavfi', '-i', 'color=gray:640x360:r=10:d=4,noise=alls=20:allf=t'];
    const path = await ffmpeg(world, 'a.mp4', camera, ['-f', 'lavfi', '-i', 'sine=d=4'], H264);
    const { times, receipt, text } = await look(world, path);
    expect(times).toEqual([0, 3.9]);
    for (const told of [receipt.note, text]) expect(told).toContain('Its sound is not heard.');
  });

  test('--at picks a moment or a stretch, and refuses one past the end', async ({ world }) => {
    world.model();
    const path = await film(world, 'a.mp4', await scenes(1, 2, 1));
    expect(await scenesIn((await look(world, path, ['--at', '0:02'])).pictures)).toEqual([1]);
    expect((await look(world, path, ['--at', '2-3.5'])).times).toEqual([2, 3, 3.5]);
    expect((await look(world, path, ['--at', '9'], { exit: 3 })).receipt.detail).toContain('The video is 0:04 long.');
  });

  test("a phone's video arrives upright", async ({ world }) => {
    world.model();
    const bytes = readFileSync(await film(world, 'a.mp4', await scenes(1)));
    // The track's matrix, as a phone that is held upright writes it.
    const matrix = bytes.indexOf('tkhd') + 44;
    for (const [i, value] of [0, 1, 0, -1, 0].entries()) bytes.writeInt32BE(value << 16, matrix + 4 * i);
    const { receipt, pictures } = await look(world, world.file('phone.mp4', bytes));
    expect(receipt.original).toMatchObject({ width: 180, height: 320 });
    expect(await errorFrom([BLUE, RED, YELLOW, GREEN], pictures[0])).toBeLessThan(SLACK);
  });

  test.for(['smpte2084', 'arib-std-b67'])('HDR in %s keeps its colours', async (transfer, { world }) => {
    world.model();
    const toHdr = `format=gbrp,zscale=tin=iec61966-2-1:pin=709:t=${transfer}:p=2020:m=2020_ncl:r=tv:npl=203,format=yuv420p10`;
    const tags = ['-color_trc', transfer, '-color_primaries', 'bt2020', '-colorspace', 'bt2020nc'];
    const path = await film(world, 'a.mp4', await scenes(1), ['-vf', toHdr, '-c:v', 'libx264', ...tags]);
    expect(await errorFrom(QUARTERS, (await look(world, path)).pictures[0])).toBeLessThan(30);
  });

  test.for(['gif', 'webp'])(
    'an animated %s needs no ffmpeg, and a video says that it does',
    async (type, { world }) => {
      world.model();
      const shots = await scenes(1, 2, 1);
      const video = await film(world, 'a.mp4', shots);
      const frames = sharp(
        shots.map(([bytes]) => bytes),
        { join: { animated: true } },
      );
      const animation = world.file(`a.${type}`, await frames.toFormat(type, { delay: [1000, 2000, 1000] }).toBuffer());
      world.env.PATH = world.pics;
      const { times, pictures } = await look(world, animation);
      expect([times, await scenesIn(pictures)]).toEqual([
        [0, 1, 3],
        [0, 1, 2],
      ]);
      expect((await look(world, video, [], { exit: 3 })).receipt.detail).toMatch(/Install it with: .* ffmpeg/);
    },
  );
});

describe('bad files', () => {
  test.for([
    ['a.mkv', [], 0, /cut off: it ends at 0:0[12]/],
    ['index-first.mp4', ['-movflags', 'faststart'], 0, /cut off: it ends at 0:0[12]/],
    ['index-last.mp4', [], 3, /no index, so it was probably cut off/],
  ])('half of %s says what it lacks', async ([name, flags, exit, words], { world }) => {
    world.model();
    const path = await ffmpeg(world, name, '-f', 'lavfi', '-i', 'testsrc2=160x90:r=10:d=4', H264, flags);
    truncateSync(path, readFileSync(path).length >> 1);
    const { receipt } = await look(world, path, [], { exit });
    expect(receipt.note ?? receipt.detail).toMatch(words);
  });

  test("a list under a video's name reads no other file and reaches no host", async ({ world }) => {
    world.model();
    const asked = [];
    const origin = await serving((request, response) => response.end(String(asked.push(request.url))));
    await film(world, 'other.mp4', await scenes(1));
    const lists = [
      `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${origin}/a.ts\n`,
      'ffconcat version 1.0\nfile other.mp4\n',
    ];
    for (const list of lists) {
      for (const head of ['', '\0\0\0\x10ftypisom\0\0\0\0\n']) {
        await look(world, world.file('list.mp4', head + list), [], { exit: 3 });
      }
    }
    expect([asked, world.server.requests]).toEqual([[], []]);
  });

  test('Ctrl-C ends ffmpeg', async ({ world }) => {
    world.model();
    const path = await film(world, 'a.mp4', await scenes(1));
    const pidFile = world.file('../ffmpeg.pid', '');
    const real = execFileSync('sh', ['-c', 'command -v ffmpeg'], { encoding: 'utf8' }).trim();
    const endless = `exec ${real} -nostdin -v error -re -f lavfi -i nullsrc=16x16 -f null -`;
    const wrapper = world.file('../bin/ffmpeg', `#!/bin/sh\necho $$ >${pidFile}\n${endless}\n`);
    chmodSync(wrapper, 0o755);
    world.env.PATH = `${dirname(wrapper)}:${world.env.PATH}`;
    const child = world.spawn(['look', 'What?', path]);
    const pid = () => Number(readFileSync(pidFile, 'utf8'));
    await expect.poll(pid, { timeout: 60_000 }).toBeGreaterThan(0);
    child.kill('SIGINT');
    await once(child, 'close');
    await expect.poll(() => isAlive(pid()), { timeout: 30_000 }).toBe(false);
  });
});

describe('ways in', () => {
  test('stdin, and a folder with --each', async ({ world }) => {
    world.model();
    const path = await film(world, 'clips/a.mp4', await scenes(1, 1));
    expect((await look(world, '-', [], { stdin: readFileSync(path) })).times.slice(0, 2)).toEqual([0, 1]);
    const { stdout } = await world.mur(['look', 'What?', 'clips', '--each', '--json']);
    expect(JSON.parse(stdout).images[0].original.seconds).toBe(2);
  });

  test('a message, the webhook and view_image; a follow-up repeats the same frames', async ({ world }) => {
    world.model();
    world.agent();
    const path = await film(world, 'a.mp4', await scenes(1, 1, 1));
    const { fetch } = await world.expose();
    const { images } = await world.send(['What?', '--image', path, '--context', 'c']);
    const first = world.server.last;
    expect(await scenesIn(first.pictures)).toEqual([0, 1, 2, 2]);

    await world.mur(['agent', 'restart', 'eye']);
    world.server.steps.push({ calls: [['view_image', { id: images[0].id, at: '0:01.5' }]] });
    await world.send(['And then?', '--context', 'c']);
    const { body, pictures } = world.server.last;
    expect(body.messages.slice(0, first.body.messages.length)).toEqual(first.body.messages);
    expect(await scenesIn(pictures.slice(4))).toEqual([1]);

    const response = await fetch('/webhook?text=Who&at=2.5', { method: 'POST', body: readFileSync(path) });
    expect(fates(await response.json())).toEqual(['delivered']);
    expect(await scenesIn(world.server.last.pictures)).toEqual([2]);
  });

  test("an MCP server's result, and a path in the chat", async ({ world }) => {
    world.model();
    world.agent({
      mcp_servers: [{ name: 'cam', command: process.execPath, args: [`${ROOT}/test/support/mcp-server.mjs`] }],
    });
    const path = await film(world, 'a.mp4', await scenes(1, 1));
    const resource = { uri: 'cam://clip', mimeType: 'video/mp4', blob: readFileSync(path, 'base64') };
    await world.use(['mcp__cam__give', { result: { content: [{ type: 'resource', resource }] } }]);
    expect(await scenesIn(world.server.last.pictures)).toEqual([0, 1, 1]);

    const chat = openTerminal(world, ['agent', 'cli', 'eye']);
    await chat.shows('eye · eyes');
    await chat.enter(`What happens in ${path}?`);
    await chat.shows('a.mp4 320×180, 0:02 → 3 frames');
  });

  test('one that is too large to attach is not said to be too large to see', async ({ world }) => {
    world.model();
    world.agent();
    const path = world.file('long.mp4', '');
    truncateSync(path, 300e6);
    expect((await world.send(['What?', '--image', path])).images[0].detail).toContain('Name it by its path');
  });

  test('text and find give the time of the print', { timeout: 1_800_000 }, async ({ world }) => {
    world.env = { ...process.env, MUR_HOME: world.murPath(), MUR_CACHE: cachePath() };
    const screen = (words) =>
      sharp(svg(640, 360, `<text x="40" y="180" font-family="DejaVu Sans" font-size="40">${words}</text>`))
        .flatten({ background: 'white' })
        .png()
        .toBuffer();
    const [saving, failed] = [await screen('Saving the order'), await screen('Error 4021 occurred')];
    await film(world, 'a.mp4', [
      [saving, 2],
      [failed, 0.4],
      [saving, 1],
    ]);
    try {
      expect((await world.mur(['text', 'a.mp4'])).stdout).toContain('[0:02]\nError 4021 occurred');
      expect(JSON.parse((await world.mur(['find', '4021', '.', '--json'])).stdout)).toMatchObject({ at: 2 });
    } finally {
      await world.mur(['model', 'unload']);
    }
  });
});

describe('logic', () => {
  test('a span reads back as it was written', () => {
    const moment = fc.nat(7_200_000).map((ms) => ms / 1000);
    const readsBack = (a, b) => {
      const span = [Math.min(a, b), Math.max(a, b)];
      expect(parseSpan(formatSpan(span))).toEqual(span);
    };
    fc.assert(fc.property(moment, moment, readsBack), { seed: 1 });
    for (const wrong of ['', '-3', '20-10', '1:75', 'noon']) expect(parseSpan(wrong)).toBeUndefined();
  });

  test('of any number of shots, the first and the last rank highest', () => {
    const blocks = fc.array(fc.uint8Array({ minLength: 6, maxLength: 6 }), { minLength: 2, maxLength: 60 });
    const keepsTheEnds = (all, most) => {
      const shots = new Shots(most);
      for (const [at, shot] of all.entries()) shots.add(at, shot);
      expect(shots.times.slice(0, 2)).toEqual([0, all.length - 1]);
      expect(new Set(shots.times).size).toBe(Math.min(most, all.length));
    };
    fc.assert(fc.property(blocks, fc.integer({ min: 2, max: 12 }), keepsTheEnds), { seed: 1 });
  });
});
