// Runs ffmpeg on one file, and on nothing else.
import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { systemCode } from '../../base/errors.ts';
import { canceled, type DiskFile } from '../disk-file.ts';
import { MAX_FRAME_PIXELS } from '../limits.ts';
import { Unshowable } from '../picture.ts';

/** ffmpeg's names for the containers that we take. */
export type Demuxer = 'mov' | 'matroska' | 'avi' | 'apng';

export interface Footage {
  file: DiskFile;
  demuxer: Demuxer;
}

export interface Job {
  /** Options for the input, and for the output, which goes to stdout. */
  input?: string[];
  output: string[];
  logLevel?: 'error' | 'info';
  signal?: AbortSignal;
}

const MAX_LOG_LENGTH = 256 * 1024;
const INSTALL = process.platform === 'darwin' ? 'brew install ffmpeg' : 'sudo apt install ffmpeg';

export const NO_FFMPEG: Unshowable = new Unshowable(
  'unsupported',
  `Video needs ffmpeg, which is not on the PATH. Install it with: ${INSTALL}`,
);

export class Ffmpeg {
  /** The start of what it has written to stderr. */
  log = '';
  readonly #footage: Footage;
  readonly #job: Job;

  constructor(footage: Footage, job: Job) {
    this.#footage = footage;
    this.#job = job;
  }

  /** Starts it, and ends it when the caller stops reading. How it exits is not judged: a cut file gives what it has. */
  async *output(): AsyncGenerator<Buffer> {
    const { input = [], output, logLevel = 'error', signal } = this.#job;
    await using file = await this.#footage.file.open();
    if (signal?.aborted) throw canceled();
    const args = [
      ['-nostdin', '-hide_banner', '-nostats', '-loglevel', logLevel, '-max_pixels', `${MAX_FRAME_PIXELS}`],
      // It gets a descriptor and no name, and is told the container, so no content can make it a playlist.
      ['-protocol_whitelist', 'file', '-f', this.#footage.demuxer, ...input, '-i', 'file:/dev/fd/3'],
      [...output, 'pipe:1'],
    ];
    const child = spawn('ffmpeg', args.flat(), {
      stdio: ['ignore', 'pipe', 'pipe', file.fd],
      env: { ...process.env, AV_LOG_FORCE_NOCOLOR: '1', FFREPORT: undefined },
      killSignal: 'SIGKILL',
      signal,
    });
    const ended = new Promise<Error | undefined>((resolve) => {
      child.on('error', resolve).on('close', () => resolve(undefined));
    });
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      if (this.log.length < MAX_LOG_LENGTH) this.log += text;
    });
    try {
      yield* child.stdout as Readable;
      const error = await ended;
      if (signal?.aborted) throw canceled();
      if (error) throw ['ENOENT', 'EACCES'].includes(systemCode(error) ?? '') ? NO_FFMPEG : error;
      if (child.signalCode) throw new Error(`ffmpeg was ended by ${child.signalCode}`);
    } finally {
      child.kill('SIGKILL');
    }
  }

  /** The output in pieces of one length, each a buffer of its own. */
  async *records(length: number): AsyncGenerator<Buffer> {
    let record = Buffer.allocUnsafe(length);
    let filled = 0;
    for await (const chunk of this.output()) {
      for (let at = 0; at < chunk.length; ) {
        const copied = chunk.copy(record, filled, at);
        at += copied;
        filled += copied;
        if (filled < length) continue;
        yield record;
        record = Buffer.allocUnsafe(length);
        filled = 0;
      }
    }
  }

  async *lines(): AsyncGenerator<string[]> {
    let rest = '';
    for await (const chunk of this.output()) {
      const lines = (rest + chunk.toString('latin1')).split('\n');
      rest = lines.pop() ?? '';
      yield lines;
    }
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
