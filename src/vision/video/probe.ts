// What a video holds, from a list of its packets. Headers do not do: a browser's recording states no length,
// and a cut file states the length that it was meant to have.
import type { Cicp } from '../colour/cicp.ts';
import type { Size } from '../geometry.ts';
import { checkLength, checkPixels, MAX_FRAME_PIXELS } from '../limits.ts';
import { Unshowable } from '../picture.ts';
import { Ffmpeg, type Footage } from './ffmpeg.ts';
import { inMilliseconds } from './span.ts';
import type { Video } from './video.ts';

export interface Probe extends Pick<Video, 'size' | 'seconds' | 'last' | 'hasSound' | 'isCut'> {
  /** The times from which it can be decoded. */
  seekPoints: number[];
  isRotated: boolean;
  cicp: Cicp;
}

/** Bits of a packet's flags. An edit list hides the packets that are to be discarded. */
const [KEY, DISCARD] = [1, 4];
/** Streams may end this many seconds before the stated length, in a sound file. */
const SLACK = 1;
const CUT = /partial file|ended prematurely|packet corrupt|truncating packet/i;

export async function probe(footage: Footage, signal?: AbortSignal): Promise<Probe> {
  const output = ['-map', '0:V:0', '-map', '0:a?', '-c', 'copy', '-f', 'framecrc'];
  const ffmpeg = new Ffmpeg(footage, { output, logLevel: 'info', signal });
  const header = new Map<string, string>();
  const seekPoints: number[] = [];
  const ends = { last: -1, video: 0, all: 0 };
  for await (const lines of ffmpeg.lines()) {
    for (const line of lines) {
      const [, key, value = ''] = /^#(\w+ \d+): (.*)/.exec(line) ?? [];
      if (key) header.set(key, value);
      const packet = packetOf(line, header);
      if (!packet) continue;
      ends.all = Math.max(ends.all, packet.end);
      if (!packet.isVideo) continue;
      ends.last = Math.max(ends.last, packet.start);
      ends.video = Math.max(ends.video, packet.end);
      if (packet.isKey) seekPoints.push(packet.start);
    }
    checkLength(ends.video);
  }
  const { log } = ffmpeg;
  if (/matches no streams/.test(log) && /: Audio: /.test(log)) {
    throw new Unshowable('not-an-image', 'This is a sound file, with no picture. mur does not hear sound.');
  }
  if (ends.last < 0) throw ffmpeg.failure;

  // The first video stream's lines. Its picture is in the header, but its rotation and colours are only here.
  const stream = /^ {2,4}Stream #0:.*: Video: (?!.*attached pic).*(\n {4,}(?!Stream).*)*/m.exec(log)?.[0] ?? '';
  const degrees = Math.round(Number(/rotation of (-?[\d.]+)/.exec(stream)?.[1] ?? 0));
  const size = uprightSize(header, degrees);
  checkPixels(size, MAX_FRAME_PIXELS);
  const isCut = CUT.test(log) || ends.all < statedSeconds(log) - SLACK;
  return {
    size,
    // Where the picture ends before the sound, a player goes on showing the last frame.
    seconds: inMilliseconds(isCut ? ends.video : ends.all),
    last: Math.ceil(ends.last * 1000 - 1e-6) / 1000 || 0,
    hasSound: header.has('tb 1'),
    isCut,
    seekPoints,
    isRotated: degrees !== 0,
    cicp: cicpOf(stream.split('\n')[0] ?? ''),
  };
}

interface Packet {
  isVideo: boolean;
  isKey: boolean;
  start: number;
  end: number;
}

/** A line is `stream, dts, pts, duration, size, checksum`, and then the flags unless they are just `KEY`. */
function packetOf(line: string, header: Map<string, string>): Packet | undefined {
  if (line.startsWith('#')) return undefined;
  const [stream, dts = 0, pts = 0, duration = 0] = line.split(',', 4).map(Number);
  const flags = Number(/F=(\w+)/.exec(line)?.[1] ?? KEY);
  const tick = ratioOf(header.get(`tb ${stream}`));
  // AVI has no time of presentation, which then prints as the least integer.
  const start = (Number.isSafeInteger(pts) ? pts : dts) * tick;
  if (flags & DISCARD || !(start > -SLACK)) return undefined;
  const isKey = Boolean(flags & KEY);
  return { isVideo: stream === 0, isKey, start: Math.max(0, start), end: start + duration * tick };
}

function ratioOf(written = ''): number {
  const [above = 0, below = 0] = written.split('/').map(Number);
  return above && below ? above / below : 1;
}

function uprightSize(header: Map<string, string>, degrees: number): Size {
  const [stored = 0, height = 0] = (header.get('dimensions 0') ?? '').split('x').map(Number);
  const width = Math.round(stored * ratioOf(header.get('sar 0')));
  if (!width || !height) throw new Error('it states no size');
  return Math.abs(degrees) % 180 === 90 ? { width: height, height: width } : { width, height };
}

function statedSeconds(log: string): number {
  const clock = /^ {2}Duration: ([\d:.]+)/m.exec(log)?.[1] ?? '0';
  return clock.split(':').reduce((sum, field) => 60 * sum + Number(field), 0);
}

function cicpOf(stream: string): Cicp {
  return {
    primaries: /bt2020(?![nc])/.test(stream) ? 9 : stream.includes('smpte432') ? 12 : 1,
    transfer: stream.includes('smpte2084') ? 16 : stream.includes('arib-std-b67') ? 18 : 1,
  };
}
