// A video that ffmpeg decodes.
import { availableParallelism } from 'node:os';
import { cicpToSrgb } from '../../image/colour/cicp.ts';
import { type Region, type Size, sameSize } from '../../image/geometry.ts';
import { cropped, type Pixels, pipelineOf, pixelsOf, resized } from '../../image/pixels.ts';
import type { Page } from '../decoders/page.ts';
import { Ffmpeg, type Footage, HEARTBEAT, mark, type Side } from './ffmpeg.ts';
import { type Probe, probe } from './probe.ts';
import { MEASURE_CHANGE, selectChanged, selectLikely, selectNumbers, selectSamples } from './selects.ts';
import { inMilliseconds, type TimeRange } from './time-range.ts';
import type { Frame, Keeper, Kept, Sample, Video } from './video.ts';

const SAMPLES_A_SECOND = 10;
/** Starting ffmpeg again takes about as long as decoding this many pixels of one second each. */
const RESTART_PIXEL_SECONDS = 5_000_000;
/** Keeps the first frame's size. ffmpeg measures a change at that size, and crashes if a window has shrunk since. */
const SAME_SIZE = 'scale=iw:ih';
/** Each decodes one frame ahead. With ffmpeg's own number, a core idles whenever the filters work on a frame. */
const THREADS = Math.min(16, availableParallelism() + 4);
/** Above 4K, frames take too much memory for that. */
const MAX_PIXELS_FOR_THREADS = 9_000_000;

export async function openMovie(footage: Footage, signal?: AbortSignal): Promise<Video> {
  const probed = await probe(footage, signal);
  // ffmpeg cannot seek in an animated PNG.
  const movie = { ...probed, footage, seekPoints: footage.demuxer === 'apng' ? [] : probed.seekPoints };
  return {
    ...probed,
    samples: (...job) => samplesOf(movie, ...job),
    async *frames(times, signal) {
      for (const run of runsOf(movie, times)) yield* framesOf(movie, run, signal);
    },
  };
}

interface Movie extends Probe {
  footage: Footage;
}

async function* samplesOf(
  movie: Movie,
  [from, to]: TimeRange,
  box: Region,
  size: Size,
  signal?: AbortSignal,
  keeper?: Keeper,
): AsyncGenerator<Sample> {
  const crop = sameSize(box, movie.size)
    ? []
    : [scale(movie.size, 'area'), `crop=${box.width}:${box.height}:${box.x}:${box.y}:exact=1`];
  // Often enough to meet any two frames in a row, up to 80 a second, and always on a whole millisecond.
  const step = [1, 2].find((it) => it * SAMPLES_A_SECOND * movie.twoFrames > 0.999) ?? 4;
  const rate = step * SAMPLES_A_SECOND;
  const count = 1 + step * Math.ceil(inMilliseconds((to - from) * SAMPLES_A_SECOND));
  const shrink = [...crop, scale(size, 'area'), 'format=rgb24'];
  const shared = step > 1 ? [SAME_SIZE, MEASURE_CHANGE] : [];
  // Shrinking a frame and piping it cost most, so only those that may show something new come out.
  const filters = [
    ...(step > 1 ? [selectSamples(step)] : []),
    ...(movie.hasUsualPixels ? [selectChanged(rate, count - 1)] : []),
    `select='${mark('main', 'pts')}'`,
    'setpts=N',
    ...shrink,
  ];
  const kept: Kept[] = [];
  // Only where changes are measured anyway, and on pixels as they are: a kept frame must be what `framesOf` gives.
  const keeps = keeper && step > 1 && movie.hasUsualPixels;
  const side = keeps ? sideFor(movie, selectLikely(step, rate, count - 1, keeper.most), keeper, kept) : undefined;
  const ffmpeg = decoding(movie, { from, rate, length: count, count, shared, filters, format: 'rgb24', side, signal });
  const timeOf = (number: number): number => inMilliseconds(from + number / rate);
  let passed = 0;
  for await (const [number, rgb] of ffmpeg.markedRecords(3 * size.width * size.height)) {
    passed = number + 1;
    yield { at: Math.min(to, timeOf(number)), rgb, isDamaged: ffmpeg.log !== '' };
  }
  ffmpeg.checkFrameSize();
  if (passed < count) throw ffmpeg.failure;
  if (kept.length !== ffmpeg.marks.side.length) return;
  for (const [i, number] of ffmpeg.marks.side.entries()) kept[i]?.(Math.min(movie.last, timeOf(number)));
}

function sideFor(movie: Movie, select: string, keeper: Keeper, kept: Kept[]): Decoding['side'] {
  const { size } = movie;
  return {
    filters: wholeFrames(movie, select),
    length: 3 * size.width * size.height,
    async take(data) {
      const pixels: Pixels = { ...size, channels: 3, data };
      const page = pageOf(pixels, movie);
      // A keeper draws it only once, so all of it needs no copy.
      const draw: Page['draw'] = async (box, canvas) =>
        sameSize(box, size) && sameSize(canvas, size) ? cicpToSrgb(pixels, movie.cicp) : page.draw(box, canvas);
      kept.push(await keeper.take({ ...page, draw }));
    },
  };
}

/** Groups the times that are quicker reached by decoding on than by seeking. */
function runsOf({ seekPoints, size }: Movie, times: number[]): number[][] {
  const restart = RESTART_PIXEL_SECONDS / (size.width * size.height);
  const runs: number[][] = [];
  for (const at of times) {
    const run = runs.at(-1);
    const seekPoint = seekPoints.findLast((point) => point <= at) ?? 0;
    if (run && seekPoint < (run.at(-1) ?? 0) + Math.min(restart, 30)) run.push(at);
    else runs.push([at]);
  }
  return runs;
}

async function* framesOf(movie: Movie, times: number[], signal?: AbortSignal): AsyncGenerator<Frame> {
  const { size, last, footage } = movie;
  const from = Math.min(times[0] ?? 0, last);
  const picks = times.map((at) => Math.round((at - (times[0] ?? 0)) * 1000));
  const filters = wholeFrames(movie, selectNumbers(picks));
  const length = 1 + (picks.at(-1) ?? 0);
  const channels = footage.demuxer === 'apng' ? 4 : 3;
  const format = channels === 4 ? 'rgba' : 'rgb24';
  const ffmpeg = decoding(movie, { from, rate: 1000, length, count: times.length, filters, format, signal });
  const pending = [...times];
  for await (const record of ffmpeg.records(channels * size.width * size.height)) {
    yield {
      at: pending.shift() ?? last,
      track: movie.track.index || undefined,
      page: pageOf({ ...size, channels, data: Buffer.from(record) }, movie),
    };
  }
  if (pending.length) throw ffmpeg.failure;
}

function wholeFrames({ size, hasUsualPixels }: Movie, select: string): string[] {
  // By way of planar RGB, for which ffmpeg has vector code, the same pixels take half the time.
  const planar = hasUsualPixels ? ['format=gbrp'] : [];
  return [select, 'setpts=N', scale(size, 'bicubic+accurate_rnd+full_chroma_int'), ...planar];
}

interface Decoding {
  from: number;
  /** The filters get what shows at `from`, and at so many moments a second after it. */
  rate: number;
  /** How many frames the filters get. */
  length: number;
  /** These come first, and their frames go to the `side` too. */
  shared?: string[];
  filters: string[];
  /** How many of them come out, at most. */
  count: number;
  format: 'rgb24' | 'rgba';
  /** Other filters, which get the same frames. */
  side?: Omit<Side, 'output'> & { filters: string[] };
  signal?: AbortSignal;
}

/** Going by what shows at a moment, and not by the number of a frame, keeps times true at a variable rate. */
function decoding({ footage, track, size, seekPoints, hasUsualPixels }: Movie, job: Decoding): Ffmpeg {
  const { from, rate, length, shared = [], filters, count, format, side, signal } = job;
  const seeks = seekPoints.some((point) => point > 0 && point <= from);
  const clock = [
    // For all that may be kept during a scan, so that it comes out the same when it is decoded again.
    ...(hasUsualPixels ? [SAME_SIZE] : []),
    // The last frame stays up, as in a player.
    'tpad=stop=-1:stop_mode=clone',
    'settb=AVTB',
    `setpts=PTS-${Math.round(from * 1e6)}`,
    `fps=${rate}:start_time=0:round=up`,
    // From ffmpeg 7, a limit on the output alone does not end the endless padding.
    `trim=end_frame=${length}`,
  ];
  const start = `[0:V:${track.index}]${[HEARTBEAT, ...clock, ...shared].join()}`;
  const graph = side
    ? `${start},split[a][b];[a]${filters.join()}[main];[b]${side.filters.join()}[side]`
    : `${start},${filters.join()}[main]`;
  const outputOf = (label: string): string[] => ['-map', label, '-r', `${rate}`, '-pix_fmt', format, '-f', 'rawvideo'];
  return new Ffmpeg(footage, {
    input: [
      ['-copyts', '-start_at_zero'],
      size.width * size.height <= MAX_PIXELS_FOR_THREADS ? ['-threads', `${THREADS}`] : [],
      // A window that is resized while it is recorded would start the filters, and so the clock, again.
      ['-reinit_filter', '0'],
      seeks ? ['-noaccurate_seek', '-ss', `${from}`] : [],
    ].flat(),
    output: ['-filter_complex', graph, ...outputOf('[main]'), '-frames:v', `${count}`],
    side: side && { ...side, output: outputOf('[side]') },
    signal,
  });
}

function scale({ width, height }: Size, flags: string): string {
  return `scale=${width}:${height}:flags=${flags}`;
}

function pageOf(pixels: Pixels, { size, cicp, isRotated, footage }: Movie): Page {
  return {
    size,
    lossless: footage.demuxer === 'apng',
    changes: isRotated ? ['upright', 'converted'] : ['converted'],
    draw: async (box, canvas) => cicpToSrgb(await pixelsOf(resized(cropped(pipelineOf(pixels), box), canvas)), cicp),
  };
}
