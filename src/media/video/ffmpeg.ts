// Runs ffmpeg on one file, and on nothing else.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { afterExit, signalGroup } from '../../base/after-exit.ts';
import { systemCode } from '../../base/errors.ts';
import { checkPixels, MAX_FRAME_PIXELS } from '../../image/limits.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { canceled, type FileContent, openUnnamedCopy } from '../disk-file.ts';

/** ffmpeg's names for the containers that we take. */
export type Demuxer = 'mov' | 'matroska' | 'avi' | 'apng';

export interface Footage {
  content: FileContent;
  demuxer: Demuxer;
}

export interface Job {
  /** Options for the input, and for the output, which goes to stdout. */
  input?: string[];
  output: string[];
  side?: Side;
  logLevel?: 'error' | 'info';
  signal?: AbortSignal;
}

/** A second output, which is read in pieces of one length while the caller reads the first. */
export interface Side {
  output: string[];
  length: number;
  /** The record is overwritten afterwards. */
  take(record: Buffer): Promise<void>;
}

const MAX_LOG_LENGTH = 256 * 1024;
/** ffmpeg counts the padding of a frame's rows too. */
const MAX_PADDED_PIXELS = Math.round(1.1 * MAX_FRAME_PIXELS);
const MAX_STALL_SECONDS = 30;
const INSTALL = process.platform === 'darwin' ? 'brew install ffmpeg' : 'sudo apt install ffmpeg';

export const NO_FFMPEG: Unshowable = new Unshowable(
  'unsupported',
  `Video needs ffmpeg, which is not on the PATH. Install it with: ${INSTALL}`,
);

const STALLED = new Unshowable(
  'unsupported',
  `ffmpeg made no progress on it for ${MAX_STALL_SECONDS} s, and was ended. Export it again, or update ffmpeg.`,
);

/** A filter that logs a frame's number once a second, at the level of errors. That shows progress where no frame is put out. */
export const HEARTBEAT = "select='if(ld(0)-st(0,floor(time(0))),print(n,16));1'";
const NUMBER_LINE = /^(\[.*\] )?-?\d+\.\d{6}$/;
/** The sign sets a mark apart from a message that lacks its line feed. */
const MARK = /-(\d+)\.(25|50)0000$/;

/** An expression that logs that this output gets the frame `number`: -7.25 for the main one, -7.5 for the side. Never 0. */
export function mark(output: keyof Ffmpeg['marks'], number: string): string {
  return `print(-${number}-${output === 'main' ? 0.25 : 0.5},16)`;
}

export class Ffmpeg {
  /** The start of what it has written to stderr. */
  log = '';
  /** The numbers that filters have logged with `mark`. */
  readonly marks: { main: number[]; side: number[] } = { main: [], side: [] };
  readonly #footage: Footage;
  readonly #job: Job;

  constructor(footage: Footage, job: Job) {
    this.#footage = footage;
    this.#job = job;
  }

  /** Starts it, and ends it when the caller stops reading. How it exits is not judged: a cut file gives what it has. */
  async *output(): AsyncGenerator<Buffer> {
    const { input = [], output, side, logLevel = 'error', signal } = this.#job;
    const { content, demuxer } = this.#footage;
    await using file = await (Buffer.isBuffer(content) ? openUnnamedCopy(content) : content.open());
    if (signal?.aborted) throw canceled();
    const args = [
      ['-nostdin', '-hide_banner', '-nostats', '-loglevel', logLevel, '-max_pixels', `${MAX_PADDED_PIXELS}`],
      // ffmpeg gets a descriptor and no name, and is told the container, so no file can pass for a playlist.
      ['-protocol_whitelist', 'file', '-f', demuxer, ...input, '-i', 'file:/dev/fd/3'],
      [...output, 'pipe:1'],
      side ? [...side.output, 'pipe:4'] : [],
    ];
    const child = spawn('ffmpeg', args.flat(), {
      stdio: ['ignore', 'pipe', 'pipe', file.fd, side ? 'pipe' : 'ignore'],
      env: { ...process.env, AV_LOG_FORCE_NOCOLOR: '1', FFREPORT: undefined },
      // A process group of its own, since `ffmpeg` may be a script that starts the real one.
      detached: true,
    });
    if (child.pid) child.once('exit', afterExit('kill -s KILL -- "-$1"', `${child.pid}`));
    const ended = new Promise<Error | undefined>((resolve) => {
      child.on('error', resolve).on('close', () => resolve(undefined));
    });
    const [stdout, stderr] = [child.stdout as Readable, child.stderr as Readable];
    let stalled = 0;
    let isAwaited = true;
    createInterface(stderr).on('line', (line) => {
      const [, number, fraction] = MARK.exec(line) ?? [];
      if (number) this.marks[fraction === '25' ? 'main' : 'side'].push(Number(number));
      if (NUMBER_LINE.test(line)) stalled = 0;
      else if (this.log.length < MAX_LOG_LENGTH) this.log += `${line}\n`;
    });
    const stop = (): void => {
      if (child.exitCode === null && !child.signalCode) signalGroup(child, 'SIGKILL');
    };
    // Ticks and not a clock, so that time in which the machine sleeps is no stall.
    const watchdog = setInterval(() => isAwaited && ++stalled >= MAX_STALL_SECONDS && stop(), 1000);
    signal?.addEventListener('abort', stop);
    const sideRead = side && readSide(child.stdio[4] as Readable, side);
    // It is not awaited if the caller stops early.
    sideRead?.catch(stop);
    try {
      for await (const chunk of stdout) {
        isAwaited = false;
        yield chunk;
        [isAwaited, stalled] = [true, 0];
      }
      const error = await ended;
      if (signal?.aborted) throw canceled();
      if (error) throw ['ENOENT', 'EACCES'].includes(systemCode(error) ?? '') ? NO_FFMPEG : error;
      await sideRead;
      if (stalled >= MAX_STALL_SECONDS) throw STALLED;
      if (child.signalCode) throw new Error(`ffmpeg was ended by ${child.signalCode}`);
    } finally {
      clearInterval(watchdog);
      signal?.removeEventListener('abort', stop);
      stop();
    }
  }

  /** The output in pieces of one length, all in one buffer. New ones would keep the garbage collector busy. */
  records(length: number): AsyncGenerator<Buffer> {
    return recordsOf(this.output(), length);
  }

  /** The same, each with its mark. That comes through another pipe, so it may be late. Equal pieces share a buffer. */
  async *markedRecords(length: number): AsyncGenerator<[number, Buffer]> {
    const { main } = this.marks;
    const waiting: Buffer[] = [];
    function* ready(): Generator<[number, Buffer]> {
      while (main.length && waiting.length) yield [main.shift() as number, waiting.shift() as Buffer];
    }
    let copy = Buffer.alloc(0);
    for await (const record of this.records(length)) {
      if (!record.equals(copy)) copy = Buffer.from(record);
      waiting.push(copy);
      yield* ready();
    }
    yield* ready();
  }

  async *lines(): AsyncGenerator<string[]> {
    let rest = '';
    for await (const chunk of this.output()) {
      const lines = (rest + chunk.toString('latin1')).split('\n');
      rest = lines.pop() ?? '';
      yield lines;
    }
  }

  /** Throws `Unshowable` if it has refused a frame for its size. */
  checkFrameSize(): void {
    const [, width, height] = /(?:Picture|Frame) size (\d+)x(\d+) (?:exceeds|is invalid)/.exec(this.log) ?? [];
    if (width) checkPixels({ width: Number(width), height: Number(height) }, MAX_FRAME_PIXELS);
  }

  /** Why it gave less than it should, for `whyUndecodable` to word. */
  get failure(): Error {
    const lacking = /decoder .*not found|no decoder found/i.test(this.log);
    if (lacking) return new Error('its codec is not supported by this ffmpeg');
    if (/moov atom not found/.test(this.log)) return new Error('it has no index, so it was probably cut off');
    const [first] = this.log.replace(/^(\[.*? @ \w+\] )+|file:\/dev\/fd\/3: /gm, '').split('\n');
    return new Error(first || 'no frame can be decoded');
  }
}

async function readSide(pipe: Readable, { length, take }: Side): Promise<void> {
  for await (const record of recordsOf(pipe, length)) await take(record);
}

async function* recordsOf(chunks: AsyncIterable<Buffer>, length: number): AsyncGenerator<Buffer> {
  const record = Buffer.allocUnsafe(length);
  let filled = 0;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(record, filled, at);
      at += copied;
      filled += copied;
      if (filled < length) continue;
      yield record;
      filled = 0;
    }
  }
}
