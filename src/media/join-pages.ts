// The fits of several pages of one document, as one fit with one receipt.
import type { Fit, FittedImage } from './fit.ts';
import type { Omission } from './omissions.ts';

/** A page's text, or with `isPart` some passages of it. */
export interface PageExcerpt {
  page: number;
  text: string;
  isPart?: true;
}

export function joinPages(pages: [Fit, ...Fit[]], count: number, texts: PageExcerpt[]): Fit {
  const [first] = pages.sort((a, b) => pageOf(a) - pageOf(b));
  const numbers = (excerpts: PageExcerpt[]): number[] => excerpts.map(({ page }) => page).sort((a, b) => a - b);
  const coverage = { count, shown: pages.map(pageOf), text: numbers(texts.filter(({ isPart }) => !isPart)) };
  const passages = numbers(texts.filter(({ isPart }) => isPart));
  return {
    ...first,
    text: undefined,
    images: pages.flatMap((fit) => fit.images.map((image): FittedImage => ({ ...image, page: pageOf(fit) }))),
    changes: [...new Set(pages.flatMap(({ changes }) => changes))],
    omissions: [...otherPages(first, { kind: 'some-pages', ...coverage, passages }), ...onPages(pages)],
    document: { ...coverage, pages },
  };
}

export function pageOf({ view }: Fit): number {
  return view.page ?? 1;
}

function otherPages(first: Fit, some: Extract<Omission, { kind: 'some-pages' }>): Omission[] {
  if (some.shown.length === some.count) return [];
  const isOnePage = new Set([...some.shown, ...some.text, ...some.passages]).size === 1;
  return isOnePage ? first.omissions.filter(({ kind }) => kind === 'other-pages') : [some];
}

/** What the pages themselves leave out, each thing once with the pages that it is on. */
function onPages(pages: Fit[]): Omission[] {
  const found = new Map<string, { omission: Omission; pages: number[] }>();
  for (const fit of pages) {
    for (const omission of fit.omissions.filter(({ kind }) => kind !== 'other-pages')) {
      const key = JSON.stringify(omission);
      found.set(key, { omission, pages: [...(found.get(key)?.pages ?? []), pageOf(fit)] });
    }
  }
  return [...found.values()].map((it) => (pages.length > 1 ? { kind: 'on-pages', ...it } : it.omission));
}
