// Choosing the part of an attachment to ask about: some pages, or a region of one.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { baseName, count } from '../../../base/format.ts';
import type { Region } from '../../../vision/geometry.ts';
import {
  firstPageOf,
  formatRanges,
  PAGES_FORM,
  pagesWithin,
  parsePages,
  rangesOf,
} from '../../../vision/page-ranges.ts';
import type { Selection } from '../../../vision/picture.ts';
import { postOriginal } from '../server/calls.ts';
import { type Attachment, fileOf } from '../state/attachments.ts';
import { putAttachment } from '../state/draft.ts';
import { agentName, closeOverlay } from '../state/place.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { Failure } from '../widgets/failure.tsx';
import { useLoaded } from '../widgets/use-loaded.ts';
import { Original } from './original.tsx';
import { PageRail } from './page-rail.tsx';
import { Pager } from './pager.tsx';
import { Pane } from './pane.tsx';
import { RegionDrag } from './region-drag.tsx';
import { RegionFields } from './region-fields.tsx';
import { describeSelection } from './selection.ts';
import { usePages } from './use-pages.ts';
import { Zoom } from './zoom.tsx';

export function Picker({ attachment, firstPage }: { attachment: Attachment; firstPage?: number }): JSX.Element {
  const { view = {} } = attachment;
  const upload = useLoaded(
    async () => attachment.sha256 ?? postOriginal(agentName.value, await fileOf(attachment)),
    [],
  );
  const sha256 = upload.value;
  const pages = usePages(sha256, firstPage ?? view.page ?? (view.pages && firstPageOf(view.pages)));
  const [zoom, setZoom] = useState(1);
  const [selection, setSelection] = useState(view);
  const [typed, setTyped] = useState(formatRanges(view.pages ?? []));
  const { page, size } = pages;
  const chosen = selection.pages ? pagesWithin(pages.count, selection.pages) : [];
  const region = (selection.page ?? 1) === page ? selection.region : undefined;
  const slip = typed.trim() && !chosen.length ? `${PAGES_FORM} There are ${count(pages.count, 'page')}.` : '';

  const choosePages = (written: string): void => {
    const ranges = parsePages(written);
    setTyped(written);
    setSelection(ranges ? { pages: rangesOf(pagesWithin(pages.count, ranges)) } : {});
  };
  const toggle = (one: number): void =>
    choosePages(
      formatRanges(rangesOf(chosen.includes(one) ? chosen.filter((other) => other !== one) : [...chosen, one])),
    );
  const chooseRegion = (next?: Region): void => {
    if (!next && !region) return;
    setTyped('');
    setSelection(next ? { page: pages.count > 1 ? page : undefined, region: next } : {});
  };
  const finish = (event: Event, result: Selection): void => {
    event.preventDefault();
    putAttachment({ ...attachment, view: describeSelection(result) ? result : undefined });
    closeOverlay();
  };

  const tools = (
    <div class="tools">
      <Pager pages={pages} />
      <Zoom zoom={zoom} onZoom={setZoom} />
    </div>
  );
  return (
    <Dialog title={baseName(attachment.name)} size="full" tools={tools} onKeyDown={pages.onKeyDown}>
      <div class="stage">
        {sha256 && pages.count > 1 && <PageRail sha256={sha256} pages={pages} chosen={chosen} onToggle={toggle} />}
        <Pane label="Drag to choose a region" zoom={zoom}>
          <Failure text={upload.fault ?? pages.fault} />
          {sha256 && size && (
            <Original key={page} sha256={sha256} page={page} size={size}>
              <RegionDrag size={size} region={region} onChange={chooseRegion} />
            </Original>
          )}
        </Pane>
      </div>
      <form class="choice" onSubmit={(event) => (slip ? event.preventDefault() : finish(event, selection))}>
        {pages.count > 1 && (
          <label>
            Pages
            <input
              value={typed}
              placeholder="All"
              aria-invalid={Boolean(slip)}
              onInput={(event) => choosePages(event.currentTarget.value)}
            />
          </label>
        )}
        {size && <RegionFields size={size} region={region} onChange={chooseRegion} />}
        <p role="status" class={slip ? 'note' : 'muted'}>
          {slip || describeSelection(selection) || `${pages.count > 1 ? 'Tick pages, or drag' : 'Drag'} over a region.`}
        </p>
        <div class="row">
          <button type="button" class="framed" onClick={(event) => finish(event, {})}>
            All of it
          </button>
          <button type="submit" class="primary">
            Ask about this
          </button>
        </div>
      </form>
    </Dialog>
  );
}
