// What a video holds, from a list of its packets. Headers do not do: a browser's recording states no length,
// and a cut file states the length that it was meant to have.
import type { Cicp } from '../../image/colour/cicp.ts';
import type { Size } from '../../image/geometry.ts';
import { checkLength, checkPixels, MAX_FRAME_PIXELS } from '../../image/limits.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { Ffmpeg, type Footage } from './ffmpeg.ts';
import { inMilliseconds } from './time-range.ts';
import type { Video } from './video.ts';

export interface Probe extends Pick<Video, 'size' | 'seconds' | 'last' | 'hasSound' | 'isCut' | 'track'> {
  /** The times from which it can be decoded. */
  seekPoints: number[];
  /** The shortest time for which two frames in a row show. */
  twoFrames: number;
  isRotated: boolean;
  /** ffmpeg can measure how its frames differ without first converting them. */
  hasUsualPixels: boolean;
  cicp: Cicp;
}

/** Bits of a packet's flags. An edit list hides the packets that are to be discarded. */
const [KEY, DISCARD] = [1, 4];
/** Streams may end this many seconds before the stated length, in a sound file. */
const SLACK = 1;
const CUT = /partial file|ended prematurely|packet corrupt|truncating packet/i;

/** Of several video tracks, probes the one that a player shows: the first that is marked as default. */
export async function probe(footage: Footage, signal?: AbortSignal, index = 0): Promise<Probe> {
  const output = ['-map', `0:V:${index}`, '-map', '0:a?', '-c', 'copy', '-f', 'framecrc'];
  const ffmpeg = new Ffmpeg(footage, { output, logLevel: 'info', signal });
  const header = new Map<string, string>();
  const seekPoints: number[] = [];
  const ends = { last: -1, video: 0, all: 0 };
  let [twoFrames, before, previous] = [Infinity, -Infinity, -Infinity];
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
      [twoFrames, before, previous] = [Math.min(twoFrames, packet.decoded - before), previous, packet.decoded];
    }
    checkLength(ends.all);
  }
  const { log } = ffmpeg;
  if (/matches no streams/.test(log) && /: Audio: /.test(log)) {
    throw new Unshowable('not-an-image', 'This is a sound file, with no picture. mur does not hear sound.');
  }
  const tracks = videoTracksIn(log);
  const preferred = tracks.findIndex((lines) => /^.* \(default\)/.test(lines));
  if (preferred > index) return probe(footage, signal, preferred);

  // The size is in the header, but the crop, the rotation and the colours are only here.
  const stream = tracks[index] ?? '';
  const degrees = Math.round(Number(/rotation of (-?[\d.]+)/.exec(stream)?.[1] ?? 0));
  const size = shownSize(header, stream, degrees);
  checkPixels(size, MAX_FRAME_PIXELS);
  if (ends.last < 0 || !size.width || !size.height) {
    ffmpeg.checkFrameSize();
    throw ends.last < 0 ? ffmpeg.failure : new Error('it states no size');
  }
  // The stated length is that of the longest track, which may be one that was not listed.
  const isAllListed = tracks.length < 2 && !/^ +Stream #0:.*: Subtitle: /m.test(log);
  const isCut = CUT.test(log) || (isAllListed && ends.all < statedSeconds(log) - SLACK);
  return {
    size,
    // Where the picture ends before the sound, a player goes on showing the last frame.
    seconds: inMilliseconds(isCut ? ends.video : ends.all),
    last: Math.ceil(ends.last * 1000 - 1e-6) / 1000 || 0,
    hasSound: header.has('tb 1'),
    isCut,
    track: { index, count: tracks.length },
    seekPoints,
    twoFrames,
    isRotated: degrees !== 0,
    hasUsualPixels: /^.*, yuvj?420p(10le)?[(,]/.test(stream),
    cicp: cicpOf(stream.split('\n')[0] ?? ''),
  };
}

interface Packet {
  isVideo: boolean;
  isKey: boolean;
  /** Unlike `start`, this ascends from packet to packet. */
  decoded: number;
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
  return { isVideo: stream === 0, isKey, decoded: dts * tick, start: Math.max(0, start), end: start + duration * tick };
}

function ratioOf(written = ''): number {
  const [above = 0, below = 0] = written.split(/[/:]/).map(Number);
  return above && below ? above / below : 1;
}

/** The lines about each video track of the input. A cover picture is none. */
function videoTracksIn(log: string): string[] {
  const [input = ''] = log.split(/^(?:Output #0|Stream mapping:)/m);
  return input.match(/^ {2,4}Stream #0:.*: Video: (?!.*attached pic).*(\n {4,}(?!Stream).*)*/gm) ?? [];
}

/** Cropped, with square pixels, and upright. ffmpeg reports and applies a container's crop from 7.1. */
function shownSize(header: Map<string, string>, stream: string, degrees: number): Size {
  const [storedWidth = 0, storedHeight = 0] = (header.get('dimensions 0') ?? '').split('x').map(Number);
  const crop = /Frame cropping: ([\d/]+)/i.exec(stream)?.[1] ?? '';
  const [left = 0, right = 0, top = 0, bottom = 0] = crop.split('/').map(Number);
  const [kept, height] = [Math.max(0, storedWidth - left - right), Math.max(0, storedHeight - top - bottom)];
  const [sar, codecSar] = [ratioOf(header.get('sar 0')), ratioOf(/\[SAR (\d+:\d+)/.exec(stream)?.[1])];
  // mkvmerge leaves the display size as it was before the crop, which would stretch what is kept to the old shape.
  const hasOldShape = crop && Math.abs((kept * sar * storedHeight) / (height * storedWidth * codecSar) - 1) < 0.005;
  const width = Math.round(kept * (hasOldShape ? codecSar : sar));
  return Math.abs(degrees) % 180 === 90 ? { width: height, height: width } : { width, height };
}

/** Where times start late, the stated duration may count from zero. It cannot if it is less than the start. */
function statedSeconds(log: string): number {
  const [, clock = '0', start = '0'] = /^ {2}Duration: ([\d:.]+)(?:, start: ([\d.]+))?/m.exec(log) ?? [];
  const duration = clock.split(':').reduce((sum, field) => 60 * sum + Number(field), 0);
  return duration > Number(start) ? duration - Number(start) : duration;
}

function cicpOf(stream: string): Cicp {
  return {
    primaries: /bt2020(?![nc])/.test(stream) ? 9 : stream.includes('smpte432') ? 12 : 1,
    transfer: stream.includes('smpte2084') ? 16 : stream.includes('arib-std-b67') ? 18 : 1,
  };
}
