// Choosing some pages of a document, or a region of one.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../base/format.ts';
import type { Region } from '../../../image/geometry.ts';
import { formatRanges, PAGES_FORM, pagesWithin, parsePages, rangesOf } from '../../../media/page-ranges.ts';
import type { OpenAttachment } from './attachment-dialog.tsx';
import { ChoiceField, ChoiceForm } from './choice-form.tsx';
import { PageRail } from './page-rail.tsx';
import { RegionFields } from './region-fields.tsx';
import { RegionPane } from './region-pane.tsx';

export function PagesChoice({ attachment, sha256, pages, zoom }: OpenAttachment): JSX.Element {
  const [selection, setSelection] = useState(attachment.view ?? {});
  const [typed, setTyped] = useState(formatRanges(selection.pages ?? []));
  const { page, size } = pages;
  const chosen = selection.pages ? pagesWithin(pages.count, selection.pages) : [];
  const region = (selection.page ?? 1) === page ? selection.region : undefined;
  // With nothing ticked, typed or dragged, "this" is the page that is open.
  const meant =
    selection.pages || selection.region ? selection : { page: pages.count > 1 || page > 1 ? page : undefined };
  const slip = typed.trim() && !chosen.length ? `${PAGES_FORM} There are ${count(pages.count, 'page')}.` : '';
  const drag = matchMedia('(pointer: coarse)').matches ? 'Hold and drag' : 'Drag';
  const hint = `${drag} for a region${pages.count > 1 ? ', or tick pages' : ''}.`;

  const choosePages = (written: string): void => {
    const ranges = parsePages(written);
    setTyped(written);
    setSelection(ranges ? { pages: rangesOf(pagesWithin(pages.count, ranges)) } : {});
  };
  const typePages = (written: string): void => {
    choosePages(written);
    const [first] = pagesWithin(pages.count, parsePages(written)?.slice(-1) ?? []);
    if (first) pages.turnTo(first);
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

  return (
    <>
      <div class="stage">
        {pages.count > 1 && <PageRail sha256={sha256} pages={pages} chosen={chosen} onToggle={toggle} />}
        <RegionPane sha256={sha256} pages={pages} zoom={zoom} region={region} onChange={chooseRegion} />
      </div>
      <ChoiceForm
        attachment={attachment}
        selection={meant}
        slip={slip}
        hint={selection.pages || selection.region ? '' : hint}
      >
        {pages.count > 1 && (
          <ChoiceField
            label="Pages"
            typed={typed}
            placeholder={String(page)}
            isInvalid={Boolean(slip)}
            onType={typePages}
          />
        )}
        {size && <RegionFields size={size} region={region} onChange={chooseRegion} />}
      </ChoiceForm>
    </>
  );
}
