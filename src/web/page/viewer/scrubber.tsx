import type { JSX } from 'preact';
import { formatMoment, type TimeRange } from '../../../media/video/time-range.ts';
import { IconButton } from '../widgets/icon-button.tsx';
import type { Pages } from './use-pages.ts';

const STEP_SECONDS = 0.1;

interface Props {
  pages: Pages;
  /** The times of the frames that the model got. The buttons then go from one to the next. */
  stops?: number[];
  /** The stretch that is chosen. */
  span?: TimeRange;
  onSeek?(at: number): void;
}

/** Nothing, for a file that is no video. */
export function Scrubber({ pages: { at, seconds, seek }, stops, span, onSeek = seek }: Props): JSX.Element | null {
  if (at === undefined || !seconds) return null;
  const near = stops ?? [at - STEP_SECONDS, at + STEP_SECONDS].filter((time) => time > -0.001 && time <= seconds);
  const [earlier, later] = [near.findLast((time) => time < at), near.find((time) => time > at)];
  const share = (time: number): string => `${(100 * Math.min(time, seconds)) / seconds}%`;
  const marks = stops?.map((time): TimeRange => [time, time]) ?? (span ? [span] : []);
  return (
    <div class="scrubber">
      <IconButton
        class="small"
        icon="previous"
        label={stops ? 'Previous frame that was sent' : 'A little earlier'}
        isOff={earlier === undefined}
        onClick={() => onSeek(earlier ?? at)}
      />
      <div class="track">
        <input
          type="range"
          aria-label="Moment"
          aria-valuetext={formatMoment(at)}
          min={0}
          max={seconds}
          step={STEP_SECONDS}
          value={at}
          onInput={(event) => onSeek(event.currentTarget.valueAsNumber)}
        />
        <div>
          {marks.map(([from, to]) => (
            <i key={from} style={{ left: share(from), right: `calc(100% - ${share(to)})` }} />
          ))}
        </div>
      </div>
      <IconButton
        class="small"
        icon="next"
        label={stops ? 'Next frame that was sent' : 'A little later'}
        isOff={later === undefined}
        onClick={() => onSeek(later ?? at)}
      />
      <small>
        {formatMoment(at)} of {formatMoment(Math.round(seconds * 10) / 10)}
      </small>
    </div>
  );
}
