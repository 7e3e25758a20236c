// A video that ffmpeg decodes.
import { cicpToSrgb } from '../colour/cicp.ts';
import type { Page } from '../decoders/page.ts';
import { type Region, type Size, sameSize } from '../geometry.ts';
import { cropped, type Pixels, pipelineOf, pixelsOf, resized } from '../pixels.ts';
import { Ffmpeg, type Footage } from './ffmpeg.ts';
import { type Probe, probe } from './probe.ts';
import { inMilliseconds, type Span } from './span.ts';
import type { Frame, Sample, Video } from './video.ts';

const SAMPLES_A_SECOND = 10;
/** Starting ffmpeg again takes about as long as decoding this many pixels of one second each. */
const RESTART_PIXEL_SECONDS = 5_000_000;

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
  [from, to]: Span,
  box: Region,
  size: Size,
  signal?: AbortSignal,
): AsyncGenerator<Sample> {
  const crop = sameSize(box, movie.size)
    ? []
    : [scale(movie.size, 'area'), `crop=${box.width}:${box.height}:${box.x}:${box.y}:exact=1`];
  const count = 1 + Math.ceil(inMilliseconds((to - from) * SAMPLES_A_SECOND));
  const filters = [...crop, scale(size, 'area')];
  const ffmpeg = decoding(movie, { from, rate: SAMPLES_A_SECOND, count, filters, format: 'rgb24', signal });
  let index = 0;
  for await (const rgb of ffmpeg.records(3 * size.width * size.height)) {
    const at = Math.min(to, inMilliseconds(from + index++ / SAMPLES_A_SECOND));
    yield { at, rgb, isDamaged: ffmpeg.log !== '' };
  }
  if (!index) throw ffmpeg.failure;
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
  const picks = times.map((at) => `eq(n,${Math.round((at - (times[0] ?? 0)) * 1000)})`);
  const filters = [`select='${picks.join('+')}'`, 'setpts=N', scale(size, 'bicubic+accurate_rnd+full_chroma_int')];
  const channels = footage.demuxer === 'apng' ? 4 : 3;
  const format = channels === 4 ? 'rgba' : 'rgb24';
  const ffmpeg = decoding(movie, { from, rate: 1000, count: times.length, filters, format, signal });
  const pending = [...times];
  for await (const data of ffmpeg.records(channels * size.width * size.height)) {
    yield { at: pending.shift() ?? last, page: pageOf({ ...size, channels, data }, movie) };
  }
  if (pending.length) throw ffmpeg.failure;
}

interface Decoding {
  from: number;
  /** The filters get what shows at `from`, and at so many moments a second after it. */
  rate: number;
  filters: string[];
  count: number;
  format: 'rgb24' | 'rgba';
  signal?: AbortSignal;
}

/** Going by what shows at a moment, and not by the number of a frame, keeps times true at a variable rate. */
function decoding({ footage, seekPoints }: Movie, { from, rate, filters, count, format, signal }: Decoding): Ffmpeg {
  const seeks = seekPoints.some((point) => point > 0 && point <= from);
  const clock = [
    // The last frame stays up, as in a player.
    'tpad=stop=-1:stop_mode=clone',
    'settb=AVTB',
    `setpts=PTS-${Math.round(from * 1e6)}`,
    `fps=${rate}:start_time=0:round=up`,
  ];
  const graph = [...clock, ...filters].join();
  return new Ffmpeg(footage, {
    // A window that is resized while it is recorded would start the filters, and so the clock, again.
    input: [
      '-reinit_filter',
      '0',
      '-copyts',
      '-start_at_zero',
      ...(seeks ? ['-noaccurate_seek', '-ss', `${from}`] : []),
    ],
    output: ['-map', '0:V:0', '-vf', graph, '-frames:v', `${count}`, '-pix_fmt', format, '-f', 'rawvideo'],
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
