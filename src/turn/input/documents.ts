// Documents are asked about whole. This ranks their pages for the question; the plan then takes as many as fit.

import { Unshowable } from '../../image/unshowable.ts';
import type { PageExcerpt } from '../../media/join-pages.ts';
import { pagesWithin } from '../../media/page-ranges.ts';
import { withholdFor } from '../../media/picture.ts';
import { pagesInContext, type Traits } from '../../models/capabilities/providers.ts';
import {
  type DocumentPart,
  documentsIn,
  type FilePart,
  isFilePart,
  isLeftOut,
  mapPictures,
  type PicturePart,
  picturePart,
  picturesOf,
} from '../../models/conversation.ts';
import { namedPages } from '../../search/named-pages.ts';
import type { PlainPage, Ranked } from '../../search/ranking.ts';
import { type Turn, type TurnState, withNotices, withUserParts } from '../state.ts';
import { wordsOfQuestion } from './nameless.ts';
import { queryFor } from './query.ts';

/** A follow-up gets a few pages, so that it does not push all the earlier pictures out of the request. */
const FOLLOW_UP = { pictures: 4, texts: 12 };

/** Ranks the pages of the documents that have just come. */
export async function rankDocuments(start: TurnState, turn: Turn, traits: Traits): Promise<TurnState> {
  const documents = documentsIn(start.messages).filter(({ document }) => document.isUnranked);
  const allFit =
    documents.reduce((sum, part) => sum + wantedPages(part).length - 1, imagesIn(start)) <= pagesInContext(traits);
  const readsScans = !getsOnlyText(turn, traits) && (!allFit || turn.strategy.readsScans);
  let state = start;
  for (const part of documents) {
    const wanted = wantedPages(part);
    const most = allFit ? wanted.length : Math.min(pagesInContext(traits), turn.strategy.maxRankedPages);
    const ranking = await rank(part, wanted, { readsScans, byMeaning: wanted.length > most }, state, turn);
    const ranked = withPages(part, ranking.pages, most, state, turn, traits);
    state = { ...ranking.state, messages: mapPictures(state.messages, (it) => (it === part ? ranked : it)) };
  }
  return state;
}

/** For a question that brings no picture: adds the pages that match it, of the documents that came last. */
export async function withMatchingPages(start: TurnState, turn: Turn, traits: Traits): Promise<TurnState> {
  if (picturesIn(start) || start.unopened.some(({ is }) => is === 'picture')) return start;
  const earlier = turn.history.filter(({ excluded }) => !excluded).flatMap(({ messages }) => messages);
  const isAttached = ({ document, contents }: PicturePart): boolean => !(document ?? contents)?.isFollowUp;
  const attaching = earlier.findLast((message) => message.role === 'user' && picturesOf(message).some(isAttached));
  const onlyText = getsOnlyText(turn, traits);
  let state = start;
  for (const part of documentsIn(attaching ? [attaching] : []).filter(isAttached)) {
    const sent = documentsIn(earlier).filter(({ picture }) => picture.id === part.picture.id);
    const named = namedPages(wordsOfQuestion(state), part.document.count);
    const wanted = [...new Set([...wantedPages(part), ...named])];
    const last = turn.strategy.readsScans ? undefined : sent.at(-1)?.document;
    const lastShown = (onlyText ? last?.texts.map(({ page }) => page) : last?.shown) ?? [];
    if (wanted.every((page) => lastShown.includes(page))) continue;

    const ranking = await rank(part, wanted, { readsScans: !onlyText, byMeaning: wanted.length > 1 }, state, turn);
    const matching = ranking.pages.slice(0, Math.min(ranking.matches, FOLLOW_UP.texts));
    const most = Math.min(FOLLOW_UP.pictures, pagesInContext(traits), turn.strategy.maxRankedPages);
    state = ranking.state;
    if (matching.slice(0, most).every(({ page }) => lastShown.includes(page))) continue;
    const again = { ...picturePart(part.picture), document: { ...part.document, isFollowUp: true } } as DocumentPart;
    state = withUserParts(state, [withPages(again, matching, most, state, turn, traits)]);
  }
  const files = attaching ? picturesOf(attaching).filter(isFilePart).filter(isAttached) : [];
  for (const file of files.filter(({ contents }) => contents.items.some(isLeftOut))) {
    state = withUserParts(state, await matchingPassages(file, state, turn, traits));
  }
  return state;
}

/** Nothing when the original has gone. The files inside it are in the conversation already. */
async function matchingPassages(
  { picture, contents: { ranges } }: FilePart,
  state: TurnState,
  turn: Turn,
  traits: Traits,
): Promise<PicturePart[]> {
  const { readPassages } = await import('./contents.ts');
  const query = queryOf(state, turn);
  const choose = (passages: Ranked[]): PageExcerpt[] =>
    turn.strategy.documentText(passages.filter(({ score }) => score > 0).slice(0, FOLLOW_UP.texts), query, traits);
  try {
    const contents = await readPassages(await turn.loader.sourceOf(picture), { ranges, query, choose, control: turn });
    const matches = contents.items.some(({ type }) => type === 'passage');
    return matches ? [{ ...picturePart(picture), contents: { ...contents, isFollowUp: true } }] : [];
  } catch (error) {
    if (error instanceof Unshowable) return [];
    throw error;
  }
}

/** Such a model gets the file's own text and no more, since it could not check OCR against the picture. */
function getsOnlyText({ model }: Turn, { sees }: Traits): boolean {
  return !sees && !model.describer;
}

interface Ranking {
  /** The most wanted first. The first `matches` of them bear on the question. */
  pages: PlainPage[];
  matches: number;
  state: TurnState;
}

async function rank(
  { picture, document }: DocumentPart,
  numbers: number[],
  { readsScans, byMeaning }: { readsScans: boolean; byMeaning: boolean },
  state: TurnState,
  turn: Turn,
): Promise<Ranking> {
  const [{ readPlainPages }, { rankPages }] = await Promise.all([
    import('../../search/plain-pages.ts'),
    import('../../search/ranking.ts'),
  ]);
  const source = await turn.loader.sourceOf(picture).catch((error: unknown) => withholdFor(picture, error));
  // The plan tells of an original that has gone.
  if ('reason' in source) return { pages: numbers.map((page) => ({ page, text: '' })), matches: 0, state };
  const { signal, onProgress } = turn;
  const text = await readPlainPages(source, numbers, { depth: readsScans ? 'scans' : 'none', signal, onProgress });

  const query = queryOf(state, turn);
  const weighed = byMeaning
    ? await (await import('../../search/meaning.ts')).withSimilarities(text.pages, source, query, turn)
    : text.pages;
  const ranked = rankPages(weighed, query);
  const best = ranked.filter(({ score }) => score > 0).map(({ page }) => page);
  // Fields such as a sender or a date stand on the first page, mostly without their names.
  if (turn.request.format) best.splice(1, 0, Math.min(...numbers));
  const first = [...new Set([...namedPages(wordsOfQuestion(state), document.count), ...best])];
  const places = new Map(first.map((page, place) => [page, place]));
  const pages = ranked.toSorted((a, b) => (places.get(a.page) ?? first.length) - (places.get(b.page) ?? first.length));
  const notices = text.fault ? [{ kind: 'no-reader', name: picture.name, cause: text.fault } as const] : [];
  return { pages, matches: pages.filter(({ page }) => places.has(page)).length, state: withNotices(state, notices) };
}

function withPages(
  part: DocumentPart,
  pages: PlainPage[],
  mostShown: number,
  state: TurnState,
  turn: Turn,
  traits: Traits,
): DocumentPart {
  const shown = pages.slice(0, mostShown).map(({ page }) => page);
  const withText = part.picture.view.region ? [] : pages.filter(({ text }) => text);
  const excerpts = turn.strategy.documentText(withText, queryOf(state, turn), traits);
  const texts = excerpts.map(({ page, text, isPart }) => ({ page, text, isPart }));
  return { ...part, document: { ...part.document, shown, texts, isUnranked: undefined } };
}

function wantedPages({ document }: DocumentPart): number[] {
  return pagesWithin(document.count, document.ranges);
}

function imagesIn({ messages }: TurnState): number {
  return messages.flatMap(picturesOf).filter(({ contents }) => !contents).length;
}

function picturesIn({ messages }: TurnState): number {
  return messages.flatMap(picturesOf).length;
}

export function queryOf(state: TurnState, { request }: Turn): string {
  return queryFor(wordsOfQuestion(state), request);
}
