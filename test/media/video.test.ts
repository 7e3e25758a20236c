import { readFileSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { cachePath } from '../../src/base/home.ts';
import { fitView } from '../../src/media/fit-view.ts';
import { Source } from '../../src/media/source.ts';
import { namedTimes } from '../../src/media/video/named-times.ts';
import { Shots } from '../../src/media/video/shots.ts';
import { formatSpan, parseSpan } from '../../src/media/video/time-range.ts';
import { BLUE, coloursAt, errorFrom, GREEN, png, QUARTERS, RED, svg, YELLOW } from '../support/draw.ts';
import { ffmpeg, film, H264, onEachFfmpeg } from '../support/film.ts';
import { openTerminal } from '../support/terminal.ts';
import { fates, ROOT, serving, test } from '../support/world.ts';

const SCENES = [QUARTERS, [GREEN, RED, YELLOW, BLUE], [BLUE, YELLOW, RED, GREEN]];
const scenes = (...seconds) => Promise.all(seconds.map(async (length, i) => [await png(320, 180, SCENES[i]), length]));
/** What video compression does to a flat colour. */
const SLACK = 16;

async function look(world, path, flags = [], { question = 'What happens?', ...options } = {}) {
  const { stdout } = await world.mur(['look', question, path, '--json', ...flags], options);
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

onEachFfmpeg('frames', ({ isCurrent }) => {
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

  test.for([30, 60])('a flash of two frames in %i a second is sent', async (rate, { world }) => {
    world.model();
    const flash = `drawbox=c=white:t=fill:enable='between(n,${rate + 1},${rate + 2})'`;
    const path = await ffmpeg(world, 'a.mp4', '-f', 'lavfi', '-i', `color=navy:160x90:r=${rate}:d=2,${flash}`, H264);
    const { pictures } = await look(world, path);
    const isWhite = await Promise.all(pictures.map(async (it) => (await coloursAt(it, [[0.5, 0.5]]))[0][0] > 200));
    expect(isWhite).toEqual([false, true, false, false]);
  });

  test.for([10, 30])('a still screen at %i frames a second is sampled only as it changes', async (rate, { world }) => {
    vi.stubEnv('PATH', world.env.PATH);
    onTestFinished(() => void vi.unstubAllEnvs());
    // Only the colour changes, and not the brightness.
    const tint = "lutyuv=u=200:enable='between(t,1.45,1.75)'";
    const input = ['-f', 'lavfi', '-i', `color=gray:160x90:r=${rate}:d=6.5`];
    const source = await Source.of(readFileSync(await ffmpeg(world, 'a.mp4', input, '-vf', tint, H264, '-qp', '0')));
    const video = await source.video();
    const times = [];
    for await (const { at } of video.samples([0, 6.4], { x: 0, y: 0, ...video.size }, video.size)) times.push(at);
    expect(times).toEqual([0, 1.5, 1.8, 5, 6.4]);
  });

  test('150 frames are decoded in one run, each at its time', async ({ world }) => {
    vi.stubEnv('PATH', world.env.PATH);
    onTestFinished(() => void vi.unstubAllEnvs());
    const greys = "color=black:32x32:r=10:d=15,format=gray,geq=lum='mod(N,3)*100'";
    const video = await new Source(
      readFileSync(await ffmpeg(world, 'a.mp4', '-f', 'lavfi', '-i', greys, H264)),
    ).video();
    const times = Array.from({ length: 150 }, (_, i) => i / 10);
    const levels = [];
    for await (const { page } of video.frames(times)) {
      const { data } = await page.draw({ x: 0, y: 0, ...page.size }, page.size);
      levels.push(Math.round(data[0] / 100));
    }
    expect(levels).toEqual(times.map((_, i) => i % 3));
  });

  test('frames that were kept during the scan are those that a second decode gives', async ({ world }) => {
    vi.stubEnv('PATH', world.env.PATH);
    onTestFinished(() => void vi.unstubAllEnvs());
    const source = new Source(readFileSync(await film(world, 'a.mp4', await scenes(1.03, 0.4, 1))));
    const frames = vi.spyOn(await source.video(), 'frames');
    const limits = { types: ['image/jpeg'], maxEdge: 2000, maxBytes: 2 ** 20, maxTiles: 1, maxFrames: 8 };
    for (const view of [{}, { at: [0.37, 2.41] }]) {
      const scanned = await fitView(source, view, limits);
      expect(scanned.images).toHaveLength(4);
      expect(frames.mock.lastCall[0]).toEqual([]);
      expect(await fitView(source, view, limits, {}, scanned.keyFrames)).toEqual(scanned);
    }
  });

  test('a window that shrinks while it is recorded is shown', async ({ world }) => {
    world.model();
    const parts = [
      await film(world, 'large.ts', [[await png(1280, 720, SCENES[0]), 0.5]]),
      await film(world, 'small.ts', [[await png(160, 90, SCENES[1]), 0.5]]),
    ];
    const joined = world.file('joined.ts', Buffer.concat(parts.map((part) => readFileSync(part))));
    const { pictures } = await look(world, await ffmpeg(world, 'a.mkv', '-i', joined, '-c', 'copy'));
    expect(await scenesIn(pictures)).toEqual([0, 1, 1]);
  });

  test('of two video tracks the default one is shown, and the other is told of', async ({ world }) => {
    world.model();
    const [first, second] = await scenes(4, 1);
    const inputs = ['-i', await film(world, '1.mkv', [first]), '-i', await film(world, '2.mkv', [second])];
    const flags = ['-map', '0', '-map', '1', '-c', 'copy', '-disposition:v:0', '0', '-disposition:v:1', 'default'];
    const { pictures, receipt, text } = await look(world, await ffmpeg(world, 'a.mkv', inputs, flags));
    expect(await scenesIn(pictures)).toEqual([1, 1]);
    expect(receipt.note).toBe('It has 2 video tracks, and only track 2 is shown.');
    expect(text).toContain(receipt.note);
  });

  test.for(['a.mkv', 'a.mp4'])('%s with times that start at ten hours is whole', async (name, { world }) => {
    world.model();
    const early = await film(world, 'early.mp4', await scenes(1, 2, 1), ['-vf', 'fps=10', '-g', '5', ...H264]);
    const path = await ffmpeg(world, name, '-i', early, '-c', 'copy', '-output_ts_offset', '36000');
    const { receipt, times } = await look(world, path);
    expect([receipt.note, receipt.original.seconds, times]).toEqual([undefined, 4, [0, 1, 3, 3.9]]);
    expect(await scenesIn((await look(world, path, ['--at', '3.2'])).pictures)).toEqual([2]);
  });

  test.runIf(isCurrent)("a container's crop is cut off, and the rest keeps its shape", async ({ world }) => {
    world.model();
    const padded = ['-vf', 'fps=10,pad=480:180:100:0', ...H264];
    const bytes = readFileSync(await film(world, 'a.mp4', await scenes(1), padded));
    // A clean aperture of 320×180, 20 pixels right of the centre.
    const at = bytes.lastIndexOf('pasp') - 4;
    const clap = Buffer.alloc(40);
    for (const [i, value] of [40, 0, 320, 1, 180, 1, 20, 1, 0, 1].entries()) clap.writeInt32BE(value, 4 * i);
    clap.write('clap', 4);
    for (const box of ['moov', 'trak', 'mdia', 'minf', 'stbl', 'stsd', 'avc1']) {
      const size = bytes.lastIndexOf(box, at) - 4;
      bytes.writeInt32BE(bytes.readInt32BE(size) + clap.length, size);
    }
    const path = world.file('crop.mp4', Buffer.concat([bytes.subarray(0, at), clap, bytes.subarray(at)]));
    const { receipt, pictures } = await look(world, path);
    expect(receipt.original).toMatchObject({ width: 320, height: 180 });
    expect(await scenesIn(pictures)).toEqual([0, 0]);
  });

  test.runIf(isCurrent)('an MKV that states its display size before the crop is not stretched', async ({ world }) => {
    world.model();
    const padded = ['-vf', 'fps=10,pad=400:180:80:0,setsar=2', '-color_range', 'tv', ...H264];
    const bytes = readFileSync(await film(world, 'a.mkv', await scenes(1), padded));
    // The Colour element becomes a PixelCropLeft of 80, and a Void for the rest of its length.
    const at = bytes.indexOf('55b0', bytes.indexOf('V_MPEG4'), 'hex');
    bytes.set([0x54, 0xcc, 0x81, 80, 0xec, bytes[at + 2] - 3], at);
    const { receipt, pictures } = await look(world, world.file('crop.mkv', bytes));
    expect(receipt.original).toMatchObject({ width: 640, height: 180 });
    expect(await scenesIn(pictures)).toEqual([0, 0]);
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

describe('the choice of frames', () => {
  test.for(['fade', 'wipeleft', 'slideup'])('slides that change by %s go clean', async (transition, { world }) => {
    world.model('chat', { vision: { max_images: 3 } });
    const slides = (await scenes(0, 0, 0)).map(([bytes], i) => world.file(`${i}.png`, bytes));
    const inputs = slides.flatMap((path) => ['-loop', '1', '-framerate', '10', '-t', '6', '-i', path]);
    const graph = `[0][1]xfade=${transition}:2:2[a];[a][2]xfade=${transition}:2:6`;
    const { times } = await look(world, await ffmpeg(world, 'a.mp4', inputs, '-filter_complex', graph, H264));
    // The second slide is alone from 4 s to 6 s.
    expect(times.map(Math.floor)).toEqual([0, 4, 11]);
  });

  test('each visitor goes before the empty room goes again', async ({ world }) => {
    world.model('chat', { vision: { max_images: 6 } });
    const visitors = ['red', 'black', 'blue', 'white'].map(
      (colour, i) => `drawbox=60:20:30:60:${colour}:fill:enable='between(t,${6 * i + 4},${6 * i + 5})'`,
    );
    const path = await ffmpeg(world, 'a.mp4', '-f', 'lavfi', '-i', `color=gray:160x90:r=10:d=28,${visitors}`, H264);
    expect((await look(world, path)).times).toEqual([0, 4, 10, 16, 22, 27.9]);
  });

  test('a time that the question names is sent, and is not counted as a change', async ({ world }) => {
    world.model('chat', { vision: { max_images: 3 } });
    const path = await film(world, 'a.mp4', await scenes(60, 10, 1), ['-vf', 'fps=2', ...H264]);
    const { times, pictures, receipt } = await look(world, path, [], { question: 'What is there at 1:05, or 9:00?' });
    expect(times).toEqual([0, 65, 70.5]);
    expect(await scenesIn(pictures)).toEqual([0, 1, 2]);
    expect(receipt.note).toContain('Of 3 frames at which the picture changes, 1 are left out.');
  });

  test('a follow-up gets the moment that it names', async ({ world }) => {
    world.model();
    world.agent();
    await world.send(['What?', '--image', await film(world, 'a.mp4', await scenes(1, 1, 1)), '--context', 'c']);
    const { images } = await world.send(['And at 0:01.5?', '--context', 'c']);
    expect(images.at(-1).sent.map(({ at }) => at)).toEqual([1.5]);
    expect(await scenesIn(world.server.last.pictures)).toEqual([0, 1, 2, 2, 1]);
  });
});

onEachFfmpeg('bad files', () => {
  test.for([
    ['a.mp4', H264],
    ['a.avi', ['-c:v', 'mjpeg']],
  ])('an oversize frame in %s is too large, and not damaged', async ([name, codec], { world }) => {
    world.model();
    const path = await ffmpeg(world, name, '-f', 'lavfi', '-i', 'color=red:8704x8704:r=1:d=1', codec);
    const { receipt } = await look(world, path, [], { exit: 3 });
    expect(receipt).toMatchObject({ reason: 'too-large', detail: expect.stringContaining('8704×8704') });
  });

  test('sound counts towards the two hours', async ({ world }) => {
    world.model();
    const inputs = ['-f', 'lavfi', '-i', 'color=red:32x32:d=1', '-f', 'lavfi', '-i', 'anullsrc=r=100:cl=mono:d=7300'];
    const path = await ffmpeg(world, 'a.mkv', inputs, H264, '-c:a', 'pcm_u8');
    expect((await look(world, path, [], { exit: 3 })).receipt.detail).toContain('two hours');
  });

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

  test.for([
    ['What is at 1:05?', '65-65'],
    ['at 1:02:03.5 and later at 0:07', '3723.5-3723.5 7-7'],
    ['between 1:00 and 1:10', '60-70'],
    ['from 10 to 20 seconds', '10-20'],
    ['12s in, at the 2-minute mark, at second 7', '12-12 120-120 7-7'],
    ['after 1 minute and 5 seconds, or 2m10s', '65-65 130-130'],
    ['Was passiert nach 12,5 Sekunden?', '12.5-12.5'],
    ['第12秒是什么', '12-12'],
    ['Is it 16:9? Did 3 small dogs come at 5:30 pm and stay for 10 seconds, 5 m away?', ''],
  ])('the times in "%s"', ([question, spans]) => {
    const named = namedTimes(question).map((span) => span.join('-'));
    expect(named.join(' ')).toBe(spans);
  });

  test('of any number of shots, the first and the last rank highest', () => {
    const blocks = fc.array(fc.uint8Array({ minLength: 6, maxLength: 6 }), { minLength: 2, maxLength: 60 });
    const keepsTheEnds = (all, most) => {
      const shots = new Shots(most);
      for (const [at, shot] of all.entries()) shots.add(at, shot);
      const times = shots.timesUntil(all.length);
      expect(times.slice(0, 2)).toEqual([0, all.length - 1]);
      expect(new Set(times).size).toBe(Math.min(most, all.length));
    };
    fc.assert(fc.property(blocks, fc.integer({ min: 2, max: 12 }), keepsTheEnds), { seed: 1 });
  });
});
