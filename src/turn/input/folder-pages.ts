// Which pages of a folder go to the model, as text and as pictures.
import type { PageExcerpt } from '../../media/join-pages.ts';
import { pagesInContext, type Traits } from '../../models/capabilities/providers.ts';
import { picturesOf } from '../../models/conversation.ts';
import type { Collection, FoundPage } from '../../search/collection.ts';
import { rankPages } from '../../search/ranking.ts';
import { textRoom } from '../request/context.ts';
import { textsWithin } from '../request/document-shares.ts';
import type { Turn, TurnState } from '../state.ts';
import { passagesFor } from '../strategy/passages.ts';

/** Past the best few, a page is more likely to mislead than to help. A larger context takes more of them. */
const PAGES = { least: 8, most: 40, tokensEach: 1500 };
/** Of a part of a folder, only the best pages are worth their pictures. */
const MAX_PICTURES = 4;
/** One long page leaves room for others. */
const MAX_SHARE_OF_A_PAGE = 1 / 4;

export interface ChosenPage extends FoundPage {
  excerpt?: PageExcerpt;
  /** It goes as a picture. */
  isShown: boolean;
}

interface Choice {
  /** The most wanted first. */
  chosen: ChosenPage[];
  isWhole: boolean;
  whyNoMeaning?: string;
}

export async function choosePages(
  collection: Collection,
  query: string,
  { messages }: TurnState,
  { strategy }: Turn,
  traits: Traits,
): Promise<Choice> {
  const attached = messages.flatMap(picturesOf).length;
  const room = Math.floor(Math.min(textRoom(traits), traits.maxRequestBytes / 4) / (attached ? 2 : 1));
  const slots = traits.sees ? Math.max(0, Math.min(pagesInContext(traits) - attached, strategy.maxRankedPages)) : 0;

  // The strategy takes them for the pages of one document, whose numbers are their places in the list.
  const choose = (pages: FoundPage[], mostShown: number, mostOfAPage: number): ChosenPage[] => {
    const numbered = pages.flatMap(({ text, similarities }, page) => {
      const [cut] = text ? passagesFor([{ page, text, similarities }], query, mostOfAPage) : [];
      return cut ?? [];
    });
    const excerpts = new Map(
      textsWithin(strategy.documentText(numbered, query, traits), room).map((it) => [it.page, it]),
    );
    // A page without text can go in no other way.
    const stills = pages.filter(({ isDrawn, at }) => isDrawn && at === undefined);
    const shown = new Set(stills.toSorted((a, b) => Number(!b.text) - Number(!a.text)).slice(0, mostShown));
    return pages.flatMap((page, place) => {
      const { text, isPart } = excerpts.get(place) ?? {};
      const excerpt = text === undefined ? undefined : { page: page.page, text, isPart };
      return excerpt || shown.has(page) ? { ...page, excerpt, isShown: shown.has(page) } : [];
    });
  };

  const first = collection.isLargerThan(room) ? undefined : collection.firstPages(room);
  if (first?.isWhole) {
    const all = first.pages.filter(({ text, isDrawn }) => text || isDrawn);
    const chosen = choose(rankPages(all, query), slots, room);
    if (chosen.length === all.length && chosen.every(({ text, excerpt }) => text === (excerpt?.text ?? ''))) {
      return { chosen, isWhole: true };
    }
  }

  const limit = Math.min(PAGES.most, Math.max(PAGES.least, Math.floor(traits.contextWindow / PAGES.tokensEach)));
  const { pages, whyNoMeaning } = await collection.rank(limit);
  // A question such as "What is all this?" matches nothing, and gets the start of the folder.
  const matching = pages.length ? pages : (first ?? collection.firstPages(room)).pages;
  const best = matching.filter(({ file }) => strategy.tellsFilesApart || file === matching[0]?.file);
  return {
    chosen: choose(best, Math.min(slots, MAX_PICTURES), room * MAX_SHARE_OF_A_PAGE),
    isWhole: false,
    whyNoMeaning,
  };
}
