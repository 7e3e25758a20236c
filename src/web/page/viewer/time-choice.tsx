// Choosing a moment or a stretch of a video, and a region of it.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatMoment, formatSpan, parseSpan, SPAN_FORM, type TimeRange } from '../../../media/video/time-range.ts';
import type { OpenAttachment } from './attachment-dialog.tsx';
import { ChoiceField, ChoiceForm } from './choice-form.tsx';
import { RegionFields } from './region-fields.tsx';
import { RegionPane } from './region-pane.tsx';
import { Scrubber } from './scrubber.tsx';

export function TimeChoice({ attachment, sha256, pages, zoom }: OpenAttachment): JSX.Element {
  const { view = {} } = attachment;
  const [typed, setTyped] = useState(view.at ? formatSpan(view.at) : '');
  const [region, setRegion] = useState(view.region);
  const { at = 0, seconds = 0, size } = pages;
  const span = parseSpan(typed);
  const stretch = span && span[0] < span[1] ? span : undefined;
  const slip = typed.trim() && !(span && span[0] <= seconds) ? `${SPAN_FORM} It is ${formatMoment(seconds)} long.` : '';

  const choose = (next: TimeRange): void => setTyped(formatSpan(next));
  const [from, to] = stretch ?? [0, seconds];
  // Scrubbing leaves a stretch as it is, so that its other end can be looked for.
  const scrub = (next: number): void => {
    pages.seek(next);
    if (!stretch) choose([next, next]);
  };
  const type = (written: string): void => {
    setTyped(written);
    pages.seek(parseSpan(written)?.[0] ?? at);
  };

  return (
    <>
      <div class="stage">
        <RegionPane sha256={sha256} pages={pages} zoom={zoom} region={region} onChange={setRegion} />
      </div>
      <Scrubber pages={pages} span={stretch} onSeek={scrub} />
      <ChoiceForm
        attachment={attachment}
        selection={{ at: span, region }}
        slip={slip}
        hint={span || region ? '' : 'Scrub to a moment.'}
      >
        <ChoiceField label="Time" typed={typed} placeholder="All" isInvalid={Boolean(slip)} onType={type} />
        <div class="ends">
          <button type="button" class="framed" onClick={() => choose([at, to > at ? to : seconds])}>
            From here
          </button>
          <button type="button" class="framed" onClick={() => choose([from < at ? from : 0, at])}>
            To here
          </button>
        </div>
        {size && <RegionFields size={size} region={region} onChange={setRegion} />}
      </ChoiceForm>
    </>
  );
}
