// An RTSP stream, which ffmpeg decodes and thins out to a few JPEGs.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WatchEntry } from '../../agent/watch-entry.ts';
import { afterExit, signalGroup } from '../../base/after-exit.ts';
import { parseDuration, SECOND } from '../../base/duration.ts';
import { NO_FFMPEG } from '../../media/video/ffmpeg.ts';
import { cameraTrigger, type Shot } from '../camera/camera.ts';
import { Pace } from '../camera/pace.ts';
import { NoAnswer, type Trigger } from '../trigger.ts';

const USUAL_EVERY = '500ms';
/** Of a still scene, ffmpeg sends a frame only this often, since encoding one costs more than decoding a second. */
const STILL_MS = 5 * SECOND;
/** Beside the time between frames. A stream starts only at its next key frame. */
const STALL_MS = 15 * SECOND;
const LOG_LENGTH = 4096;
const RTSP_OPTIONS = { rtsp_transport: 'tcp', allowed_media_types: 'video' };
/** Prints the time of each decoded frame in ms, on the fourth pipe. Later filters fill holes and drop still frames. */
const FRAME_TIMES = "settb=1/1000,metadata=add:key=seen:value=1,metadata=print:file='pipe\\:3':direct=1";
const OLD_FFMPEG = new Error('Before version 5, ffmpeg takes no options in a playlist.');

/** How ffmpeg is told of the stream. */
interface Input {
  args: string[];
  stdin?: string;
}

/** ffmpeg's own words hold the URL with its login, so they are never passed on. */
const FAULTS: [RegExp, () => Error][] = [
  [/unknown keyword 'option'/, () => OLD_FFMPEG],
  [/\b40[13]\b.*(Unauthorized|Forbidden)/, () => new Error('The camera refused the login.')],
  [/\b404\b.*Not Found/i, () => new NoAnswer('The camera has no stream at this path (RTSP 404).')],
  [/Connection refused/, () => new NoAnswer('The camera did not answer (ECONNREFUSED).')],
  [/resolve hostname/, () => new NoAnswer("The camera's name is not known (ENOTFOUND).")],
  [/No route to host|unreachable/, () => new NoAnswer('The camera did not answer (EHOSTUNREACH).')],
  [
    /matches no streams|decoder .*not found|no decoder/i,
    () => new Error('The stream has no video that ffmpeg can decode.'),
  ],
];

export function rtspTrigger(url: URL, entry: WatchEntry): Trigger {
  const everyMs = parseDuration(entry.every ?? USUAL_EVERY) ?? 0;
  return cameraTrigger(entry, async function* (signal) {
    try {
      yield* framesOf(piped(url), everyMs, signal);
    } catch (error) {
      if (error !== OLD_FFMPEG) throw error;
      yield* framesOf(onCommandLine(url), everyMs, signal);
    }
  });
}

/** A playlist of one, which keeps the login out of the list of processes. */
function piped({ href }: URL): Input {
  const options = Object.entries(RTSP_OPTIONS).map(([name, value]) => `option ${name} ${value}\n`);
  return {
    args: ['-f', 'concat', '-safe', '0', '-protocol_whitelist', 'pipe,rtsp,rtsps,rtp,tcp,tls', '-i', 'pipe:0'],
    stdin: `file '${href.replaceAll("'", "'\\''")}'\n${options.join('')}`,
  };
}

function onCommandLine({ href }: URL): Input {
  return { args: [...Object.entries(RTSP_OPTIONS).flatMap(([name, value]) => [`-${name}`, value]), '-i', href] };
}

/** While ffmpeg sends nothing because nothing changes, the last frame comes again. */
async function* framesOf(input: Input, everyMs: number, signal: AbortSignal): AsyncGenerator<Shot> {
  const child = spawn('ffmpeg', argumentsFor(input, everyMs), {
    env: { ...process.env, FFREPORT: undefined },
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  if (child.pid) child.once('exit', afterExit('kill -s KILL -- "-$1"', `${child.pid}`));
  // The reason for an early end comes with `close`.
  child.stdin.on('error', () => {}).end(input.stdin);
  let log = '';
  let fault: Error | undefined;
  child.stderr.on('data', (chunk) => {
    log = (log + chunk).slice(-LOG_LENGTH);
  });
  child.on('error', () => {
    fault = NO_FFMPEG;
  });
  child.on('close', () => {
    fault ??= FAULTS.find(([words]) => words.test(log))?.[1]() ?? new NoAnswer("The camera's stream ended.");
  });

  let latest: Buffer | undefined;
  let cameAt = performance.now();
  child.stdout.on(
    'data',
    jpegSplitter((jpeg) => {
      [latest, cameAt] = [jpeg, performance.now()];
    }),
  );
  const pace = new Pace(everyMs);
  createInterface(child.stdio[3] as Readable).on('line', (line) => {
    const [, streamMs] = /\bpts:(\S+)/.exec(line) ?? [];
    if (streamMs) pace.see(Number(streamMs), performance.now());
  });
  try {
    while (!fault) {
      const silence = performance.now() - cameAt;
      if (silence > Math.max(STILL_MS, 2 * everyMs) + STALL_MS) {
        throw new NoAnswer(`The camera sent no picture for ${Math.round(silence / SECOND)} s.`);
      }
      if (latest) yield { bytes: latest, timing: pace.take(performance.now()) };
      await sleep(Math.min(everyMs, SECOND) / 2, undefined, { signal });
    }
    throw fault;
  } finally {
    if (child.exitCode === null && !child.signalCode) signalGroup(child, 'SIGKILL');
  }
}

export function argumentsFor(input: Input, everyMs: number): string[] {
  const dropped = Math.max(1, Math.floor(STILL_MS / everyMs) - 1);
  // The frames are numbered anew, or ffmpeg would fill the holes with copies and encode each.
  const filters = `${FRAME_TIMES},fps=${SECOND}/${everyMs},mpdecimate=max=${dropped},setpts=N`;
  return [
    ['-nostdin', '-hide_banner', '-nostats', '-loglevel', 'error'],
    // Each further thread of the decoder holds a frame back.
    ['-thread_type', 'slice', ...input.args],
    ['-map', '0:v:0', '-filter_threads', '1', '-vf', filters, '-c:v', 'mjpeg', '-pix_fmt', 'yuvj420p', '-q:v', '4'],
    ['-threads', '1', '-flush_packets', '1', '-f', 'image2', '-update', '1', 'pipe:1'],
  ].flat();
}

const END_OF_JPEG = Buffer.from([0xff, 0xd9]);

/** Splits what ffmpeg writes into JPEGs. Those have no thumbnail inside, so the first end marker is theirs. */
function jpegSplitter(onJpeg: (jpeg: Buffer) => void): (chunk: Buffer) => void {
  let held = Buffer.alloc(0);
  return (chunk) => {
    let from = Math.max(0, held.length - 1);
    held = Buffer.concat([held, chunk]);
    for (let end = held.indexOf(END_OF_JPEG, from); end >= 0; end = held.indexOf(END_OF_JPEG, from)) {
      onJpeg(held.subarray(0, end + END_OF_JPEG.length));
      [held, from] = [held.subarray(end + END_OF_JPEG.length), 0];
    }
  };
}
