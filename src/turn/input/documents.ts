// Documents are asked about whole. This ranks their pages for the question; the plan then takes as many as fit.
import { isObject } from '../../base/json-schema.ts';
import { MEDIA_TYPES } from '../../media/file-type.ts';
import { firstPageOf, pagesWithin } from '../../media/page-ranges.ts';
import { isWithheld, type Origin, withholdFor } from '../../media/picture.ts';
import { WHOLE } from '../../media/video/time-range.ts';
import { fitLimitsOf, pagesInContext, type Traits } from '../../models/capabilities/providers.ts';
import {
  type DocumentPart,
  documentsIn,
  mapPictures,
  type PicturePart,
  picturePart,
  picturesOf,
} from '../../models/conversation.ts';
import { namedPages } from '../../search/named-pages.ts';
import type { PlainPage } from '../../search/ranking.ts';
import { type Turn, type TurnState, withNotices, withUserParts } from '../state.ts';
import type { Attachment } from '../types.ts';
import { withNamedFrames } from './named-moments.ts';
import { wordsOfQuestion } from './nameless.ts';

/** A follow-up gets a few pages, so that it does not push all the earlier pictures out of the request. */
const FOLLOW_UP = { pictures: 4, texts: 12 };

/**
 * Admits the first page that is asked for. If the file is a document, the part stands for all that are.
 * An animation is taken as a video, unless one frame is asked for.
 */
export async function admitWhole(
  { content, view = {} }: Pick<Attachment, 'content' | 'view'>,
  origin: Origin,
  turn: Turn,
): Promise<PicturePart> {
  const { loader, model } = turn;
  const { pages, region, page = pages && firstPageOf(pages), at = page ? undefined : WHOLE } = view;
  const picture = await loader.admit(
    content,
    origin,
    fitLimitsOf(model.capabilities.traits),
    { page, region, at },
    turn,
  );
  if (isWithheld(picture)) return picturePart(picture);
  if (picture.keyFrames) return picturePart(withNamedFrames(picture, turn));
  const isDocument = MEDIA_TYPES.find(({ mimeType }) => mimeType === picture.original.mimeType)?.isDocument;
  const hasSeveral = pages?.some(([first, last]) => first !== page || last !== page);
  if (!hasSeveral && (!isDocument || region)) return picturePart(picture);

  const count = await (await loader.sourceOf(picture)).pageCount();
  const ranges = pages ?? (page ? [[page, page]] : undefined);
  return { ...picturePart(picture), document: { count, ranges, shown: [page ?? 1], texts: [], isUnranked: true } };
}

/** Ranks the pages of the documents that have just come. */
export async function rankDocuments(start: TurnState, turn: Turn, traits: Traits): Promise<TurnState> {
  const documents = documentsIn(start.messages).filter(({ document }) => document.isUnranked);
  const allFit =
    documents.reduce((sum, part) => sum + wantedPages(part).length - 1, picturesIn(start)) <= pagesInContext(traits);
  const readsScans = !getsOnlyText(turn, traits) && (!allFit || turn.strategy.readsScans);
  let state = start;
  for (const part of documents) {
    const ranking = await rank(part, wantedPages(part), readsScans, state, turn);
    const most = allFit ? ranking.pages.length : Math.min(pagesInContext(traits), turn.strategy.maxRankedPages);
    const ranked = withPages(part, ranking.pages, most, state, turn, traits);
    state = { ...ranking.state, messages: mapPictures(state.messages, (it) => (it === part ? ranked : it)) };
  }
  return state;
}

/** For a question that brings no picture: adds the pages that match it, of the documents that came last. */
export async function withMatchingPages(start: TurnState, turn: Turn, traits: Traits): Promise<TurnState> {
  if (picturesIn(start) || start.unopened.some(({ is }) => is === 'picture')) return start;
  const earlier = turn.history.filter(({ excluded }) => !excluded).flatMap(({ messages }) => messages);
  const isAttached = ({ document }: PicturePart): boolean => !document?.isFollowUp;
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

    const ranking = await rank(part, wanted, !onlyText, state, turn);
    const matching = ranking.pages.slice(0, Math.min(ranking.matches, FOLLOW_UP.texts));
    const most = Math.min(FOLLOW_UP.pictures, pagesInContext(traits), turn.strategy.maxRankedPages);
    state = ranking.state;
    if (matching.slice(0, most).every(({ page }) => lastShown.includes(page))) continue;
    const again = { ...picturePart(part.picture), document: { ...part.document, isFollowUp: true } } as DocumentPart;
    state = withUserParts(state, [withPages(again, matching, most, state, turn, traits)]);
  }
  return state;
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
  readsScans: boolean,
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

  const ranked = rankPages(text.pages, queryOf(state, turn));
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
  const texts = turn.strategy.documentText(withText, queryOf(state, turn), traits);
  return { ...part, document: { ...part.document, shown, texts, isUnranked: undefined } };
}

function wantedPages({ document }: DocumentPart): number[] {
  return pagesWithin(document.count, document.ranges);
}

function picturesIn({ messages }: TurnState): number {
  return messages.flatMap(picturesOf).length;
}

export function queryOf(state: TurnState, { request }: Turn): string {
  return [wordsOfQuestion(state), ...fieldWordsIn(request.format?.schema)].join('\n');
}

/** The names and descriptions of a schema's fields. */
function fieldWordsIn(schema: unknown): string[] {
  if (!isObject(schema)) return [];
  const fields = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return [
    ...(typeof schema.description === 'string' ? [schema.description] : []),
    ...fields.flatMap(([name, field]) => [name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '), ...fieldWordsIn(field)]),
    ...fieldWordsIn(schema.items),
  ];
}
