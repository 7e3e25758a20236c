// What the model got beside the original, page by page.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { baseName } from '../../../base/format.ts';
import type { View } from '../../../media/picture.ts';
import { formatMoment, WHOLE } from '../../../media/video/time-range.ts';
import type { Shown } from '../../../turn/types.ts';
import { storedAttachment } from '../state/attachments.ts';
import { openOverlay } from '../state/route.ts';
import { pictures } from '../state/thread.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { Failure } from '../widgets/failure.tsx';
import { Icon } from '../widgets/icon.tsx';
import { changesOf, factsOf } from './facts.ts';
import { Original } from './original.tsx';
import { Pager } from './pager.tsx';
import { Pane } from './pane.tsx';
import { Scrubber } from './scrubber.tsx';
import { SentPicture } from './sent-picture.tsx';
import { firstSpotOf, usePages } from './use-pages.ts';
import { Zoom } from './zoom.tsx';
import { type ZoomBox, ZoomBoxes } from './zoom-boxes.tsx';

export function Viewer({ shown }: { shown: Shown }): JSX.Element | null {
  const { receipt, sha256 = '', view } = shown;
  const ownPage = view?.page ?? 1;
  const pages = usePages(sha256, firstSpotOf(shown));
  const [zoom, setZoom] = useState(1);
  if (receipt.status === 'withheld') return null;

  const { page, at, size } = pages;
  const times = receipt.sent.flatMap((image) => image.at ?? []);
  // A frame stands for all that follows it, until the next.
  const frame = times.findLast((time) => time <= (at ?? 0)) ?? times[0];
  const sent = receipt.sent.filter((image) => (image.page ?? ownPage) === page && image.at === frame);
  const boxes = zoomsInto(sha256, page, at);
  const got = `What ${receipt.describedBy ?? 'the model'} got`;
  const ask = (): void => {
    const attachment = storedAttachment(receipt.name, sha256, at === undefined ? undefined : { at: [at, at] });
    openOverlay({ kind: 'picker', attachment, page: at === undefined ? page : undefined });
  };
  const tools = (
    <div class="tools">
      <Pager pages={pages} />
      <Zoom zoom={zoom} onZoom={setZoom} />
      <button type="button" class="framed" onClick={ask}>
        <Icon name="crop" />
        Ask about a part
      </button>
    </div>
  );
  return (
    <Dialog title={baseName(receipt.name)} size="full" tools={tools} onKeyDown={pages.onKeyDown}>
      <div class="pair">
        <figure>
          <figcaption>
            <strong>{got}</strong>
            {sent.length > 0 && (
              <small>
                {frame !== undefined &&
                  `Frame ${times.indexOf(frame) + 1} of ${times.length}, at ${formatMoment(frame)} · `}
                {sent.length > 1 ? `${sent.length} tiles` : sent.map(factsOf)} · {changesOf(receipt)}
              </small>
            )}
          </figcaption>
          <Pane label={got} zoom={zoom}>
            {sent.map((image, i) => (
              <SentPicture key={image.sha256} sent={image} alt={`What was sent, ${i + 1} of ${sent.length}`} />
            ))}
            {!sent.length && (
              <p class="notice">
                {receipt.pages?.text.includes(page)
                  ? 'It got the text of this page, and no picture of it.'
                  : 'It got no picture of this page here.'}
              </p>
            )}
          </Pane>
        </figure>
        <figure>
          <figcaption>
            <strong>The original</strong>
            <small>
              {factsOf({ ...receipt.original, ...size })}
              {boxes.length > 0 && ' · the boxes are where it zoomed in'}
            </small>
          </figcaption>
          <Pane label="Original" zoom={zoom}>
            <Failure text={pages.fault} />
            {size && (
              <Original key={page} sha256={sha256} page={page} at={at} size={size}>
                <ZoomBoxes boxes={boxes} chosen={receipt.id} size={size} zoom={zoom} />
              </Original>
            )}
          </Pane>
        </figure>
      </div>
      <Scrubber pages={pages} stops={times} />
    </Dialog>
  );
}

function zoomsInto(sha256: string, page: number, at = 0): ZoomBox[] {
  const isHere = ({ page: own = 1, at: [from, to] = WHOLE }: View = {}): boolean =>
    own === page && from <= at && at <= to;
  const seen = pictures.value.filter(
    (other) => other.sha256 === sha256 && isHere(other.view) && other.receipt.status !== 'withheld',
  );
  const distinct = new Map(seen.map((shown) => [shown.receipt.id, shown]));
  return [...distinct.values()].flatMap((shown) => (shown.view?.region ? { shown, region: shown.view.region } : []));
}
