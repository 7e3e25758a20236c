// Makes a trigger of any source of frames: each visit is an event.
import sharp from 'sharp';
import type { WatchEntry } from '../../agent/watch-entry.ts';
import { formatTime } from '../../base/format.ts';
import { formatSize, intersection, parseRegion, type Region, type Size } from '../../image/geometry.ts';
import { MAX_FRAME_PIXELS } from '../../image/limits.ts';
import { kindOf, sniff } from '../../media/file-type.ts';
import { sampleSizeFor, thumbnailOf } from '../../media/video/change.ts';
import type { Occurrence, Trigger } from '../trigger.ts';
import type { Sample } from './foreground.ts';
import type { Timing } from './pace.ts';
import { type Visit, Visits } from './visits.ts';

const MAX_FRAMES = 4;
const STARVED =
  "The camera's frames came too slowly, or not at all. The camera, the network or this machine may be overloaded.";

export interface Shot {
  /** May be the same buffer again, for a scene that has not changed. */
  bytes: Buffer;
  timing: Timing;
}

/** Throws when the camera fails. */
export type Frames = (signal: AbortSignal) => AsyncIterable<Shot>;

export function cameraTrigger({ id, region: written }: WatchEntry, frames: Frames): Trigger {
  const sampler = new Sampler(written ? parseRegion(written) : undefined);
  // It outlives a fault, so that what changed during the gap is an event.
  const visits = new Visits();
  return {
    async probe(signal) {
      for await (const { bytes } of frames(signal)) return sampler.sample(bytes).then(() => bytes);
      return undefined;
    },
    async *events({ signal, onWatching, onFault, maxPictures }) {
      const occurrences = (visit?: Visit): Occurrence[] =>
        visit ? [occurrenceOf(id, visit, Math.min(MAX_FRAMES, maxPictures))] : [];
      let last: { bytes: Buffer; sample: Sample } | undefined;
      try {
        for await (const { bytes, timing } of frames(signal)) {
          const isRepeat = bytes === last?.bytes;
          if (!last || !isRepeat) last = { bytes, sample: await sampler.sample(bytes) };
          if (timing === 'in-time') onWatching(visits.pendingSince);
          else if (timing === 'starved') onFault(STARVED);
          if (!isRepeat || visits.isUnderWay)
            yield* occurrences(visits.see({ ...last, at: new Date(), ms: performance.now() }));
        }
      } catch (error) {
        // A visitor who covers or unplugs the camera must not be lost with it.
        yield* occurrences(visits.interrupt());
        throw error;
      }
      yield* occurrences(visits.interrupt());
    },
  };
}

function occurrenceOf(watch: string, visit: Visit, most: number): Occurrence {
  const files = visit.best(most).map(({ at, bytes }) => {
    const time = `${formatTime(at.toISOString())}:${String(at.getSeconds()).padStart(2, '0')}`.replaceAll(':', '.');
    return { type: 'attachment' as const, name: `${watch} ${time}.${sniff(bytes)?.extensions?.[0]}`, content: bytes };
  });
  return { at: visit.at, files };
}

class Sampler {
  readonly #region?: Region;
  /** The size of the first frame. If the camera changes its size, the region keeps to the same part of the scene. */
  #firstSize?: Size;

  constructor(region?: Region) {
    this.#region = region;
  }

  async sample(bytes: Buffer): Promise<Sample> {
    const type = sniff(bytes);
    if (kindOf(type)?.shownAs !== 'picture' || type?.mimeType.includes('svg')) {
      const isPage = /^\s*</.test(bytes.toString('utf8', 0, 64));
      throw new Error(`The camera sent ${isPage ? 'a web page' : 'something else'} in place of a picture.`);
    }
    const damaged = (): never => {
      throw new Error('The camera sent a damaged picture.');
    };
    const picture = sharp(bytes, { limitInputPixels: MAX_FRAME_PIXELS, failOn: 'truncated', autoOrient: true });
    const frame = (await picture.metadata().catch(damaged)).autoOrient;
    const size = sampleSizeFor(frame);
    const small = picture
      .resize({ ...size, fit: 'fill' })
      .removeAlpha()
      .toColourspace('srgb');
    const rgb = await small.raw().toBuffer().catch(damaged);
    return { ...thumbnailOf(rgb, size), ...size, region: this.#regionIn(size, frame) };
  }

  #regionIn(sample: Size, frame: Size): Region | undefined {
    if (!this.#region) return undefined;
    const whole = this.#firstSize ?? frame;
    const inside = intersection(this.#region, { x: 0, y: 0, ...whole });
    if (!inside?.width || !inside.height) {
      throw new Error(`The region lies outside the camera's picture, which is ${formatSize(whole)}.`);
    }
    this.#firstSize = whole;
    const [across, down] = [sample.width / whole.width, sample.height / whole.height];
    return { x: inside.x * across, y: inside.y * down, width: inside.width * across, height: inside.height * down };
  }
}
