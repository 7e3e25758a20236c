// Looks up what an answer states in the files that it is about, with no model call.
import { boxOf, type DocumentPage, documentOf, type ParsedDocument, textAt } from '../../extract/document.ts';
import type { Doubt } from '../../extract/doubt.ts';
import { locate, type Match, type Wanted } from '../../extract/locate/locate.ts';
import type { Region } from '../../image/geometry.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { FOUND, isWithheld, type View } from '../../media/picture.ts';
import { fitLimitsOf } from '../../models/capabilities/providers.ts';
import { imageRefsIn } from '../../models/conversation.ts';
import type { FoundPage } from '../../search/collection.ts';
import type { AnswerSource } from '../../search/result.ts';
import { termSplitter } from '../../search/terms.ts';
import { readPage } from '../../text/read-page.ts';
import { withDigits, wordFor } from '../decline/number-words.ts';
import { lastWithPictures } from '../input/history.ts';
import { typedWords } from '../input/nameless.ts';
import type { Notice } from '../report/notice.ts';
import { type Turn, type TurnState, withNotices } from '../state.ts';
import { claimsOf } from './claims.ts';
import { foundDocuments } from './found-documents.ts';

/** With one of these, what is printed is another value. */
const OTHER_VALUE: Doubt['kind'][] = ['part-of-longer', 'other-reading', 'differs'];
const YEAR = /^(?:19|20)\d\d$/;
/** A shorter figure stands somewhere in any folder, so to find it in a file that the model never got proves nothing. */
const MIN_TELLING_LENGTH = 5;
/** A value such as 1 is on every page of a long document. This many are enough to find it. */
const PAGES_A_CLAIM = 20;

export async function withSources(state: TurnState, turn: Turn): Promise<TurnState> {
  const { answer } = state;
  if (!answer) return state;
  const { sources, notices } = await findSources(answer.text, state, turn);
  return { ...withNotices(state, notices), answer: { ...answer, sources } };
}

/** Tries the pages that a search gave the model, then its pictures and their files, then the rest of the folder. */
export async function findSources(
  answer: string,
  state: TurnState,
  turn: Turn,
): Promise<{ sources: AnswerSource[]; notices: Notice[] }> {
  const question = typedWords(state, turn.request);
  const claims = claimsOf(answer, question);
  const lookup = new Lookup(`${question}\n${answer}`, state, turn);
  const found = new Map<Wanted, AnswerSource | undefined>();
  const missing = (): Wanted[] => claims.filter((claim) => !found.get(claim));

  const given = state.searches.flatMap(({ pages }) => pages);
  for (const claim of claims) found.set(claim, await lookup.inPages(claim, given));

  const pictures = missing().length
    ? await (await import('../input/picture-text.ts')).readPictureText(state, turn, { matters: holdsAny(missing()) })
    : undefined;
  for (const claim of missing())
    found.set(claim, lookup.inPictures(claim, pictures ? [...pictures.documents, ...pictures.codes] : []));

  const read = new Set([
    ...given.map(({ path }) => path),
    ...state.messages.flatMap((message) => (message.role === 'tool' && message.paths) || []),
  ]);
  for (const claim of missing()) {
    const isWanted = (path: string): boolean => read.has(path) || claim.text.length >= MIN_TELLING_LENGTH;
    const pages = state.searches.flatMap(({ collection }) => collection.pagesWith(claim.text, isWanted));
    found.set(claim, await lookup.inPages(claim, pages));
  }
  const sources = claims.map((claim): AnswerSource => found.get(claim) ?? { text: claim.text, status: 'not-found' });
  return { sources, notices: pictures?.notices ?? [] };
}

function holdsAny(claims: Wanted[]): (page: DocumentPage) => boolean {
  const pagesWith = new Map<Wanted, number>();
  return (page) => {
    const document = documentOf([page]);
    const held = claims.filter((claim) => matchesOf(claim, document).length);
    for (const claim of held) pagesWith.set(claim, (pagesWith.get(claim) ?? 0) + 1);
    return held.some((claim) => (pagesWith.get(claim) ?? 0) <= PAGES_A_CLAIM);
  };
}

function matchesOf(claim: Wanted, document: ParsedDocument): Match[] {
  // A year is printed as a part of a date.
  const isYear = YEAR.test(claim.text);
  const word = wordFor(claim.text);
  const spelled = word ? locate({ text: word }, document).filter(({ place }) => spellsOut(place, claim.text)) : [];
  return [...locate(claim, document), ...spelled].filter(
    ({ place, doubts }) =>
      (isYear && textAt(place) === claim.text) || !doubts.some(({ kind }) => OTHER_VALUE.includes(kind)),
  );
}

/** Whether its line has the word as a number of its own, and not in "twenty-five". */
function spellsOut({ page, pieces: [{ line }] }: Match['place'], digits: string): boolean {
  return (
    withDigits(page.lines[line]?.text.replace(/\d/g, '') ?? '')
      .match(/\d+/g)
      ?.includes(digits) ?? false
  );
}

class Lookup {
  readonly #termsOf = termSplitter();
  readonly #context: Set<string>;
  readonly #state: TurnState;
  readonly #turn: Turn;
  readonly #parsed = new WeakMap<FoundPage[], ParsedDocument[]>();

  /** `context` is the question and the answer. */
  constructor(context: string, state: TurnState, turn: Turn) {
    this.#context = new Set(this.#termsOf(context));
    this.#state = state;
    this.#turn = turn;
  }

  async inPages(claim: Wanted, pages: FoundPage[]): Promise<AnswerSource | undefined> {
    const documents = this.#parsed.get(pages) ?? foundDocuments(pages, this.#turn.request.options?.dateOrder);
    this.#parsed.set(pages, documents);
    const match = this.#best(claim, documents);
    const { image: file, page: number } = match?.place.page ?? {};
    const found = pages.find((it) => it.file === file && it.page === number);
    if (!match || !found) return undefined;
    const { page, at, isDrawn } = found;
    const box = isDrawn ? ((await this.#exactBox(claim, found)) ?? boxOf(match.place)) : undefined;
    const sha256 = isDrawn ? await this.#stored(found) : undefined;
    return { text: claim.text, status: 'found', file, page, at, box, sha256 };
  }

  inPictures(claim: Wanted, documents: ParsedDocument[]): AnswerSource | undefined {
    const match = this.#best(claim, documents);
    if (!match) return undefined;
    const { image, page, at } = match.place.page;
    const picture = imageRefsIn(lastWithPictures(this.#state, this.#turn)).find(({ id }) => id === image);
    const box = picture?.original.width ? boxOf(match.place) : undefined;
    const sha256 = box && this.#turn.opensNamedFiles ? picture?.sha256 : undefined;
    return { text: claim.text, status: 'found', file: picture?.name, page, at, box, sha256 };
  }

  /** Of several places, the one whose line and label share most words with the question and the answer. */
  #best(claim: Wanted, documents: ParsedDocument[]): Match | undefined {
    const fit = ({ place: { page, pieces }, label }: Match): number => {
      const terms = new Set(this.#termsOf(`${label.text} ${page.lines[pieces[0].line]?.text}`));
      return [...terms].filter((term) => this.#context.has(term)).length;
    };
    const matches = documents.flatMap((document) => matchesOf(claim, document));
    return matches.map((match) => ({ match, fit: fit(match) })).sort((a, b) => b.fit - a.fit)[0]?.match;
  }

  /** An agent keeps the file with the turn, so that the place can be shown after the file has changed or moved. */
  async #stored({ file: name, path, page, at }: FoundPage): Promise<string | undefined> {
    const { files, loader, model, opensNamedFiles } = this.#turn;
    if (!opensNamedFiles) return undefined;
    const view: View = at === undefined ? { page } : { at: [at, at] };
    const limits = fitLimitsOf(model.capabilities.traits);
    const picture = await loader.admit(
      async () => files.open(await files.locate(path)),
      { source: FOUND, name },
      limits,
      view,
      this.#turn,
    );
    return isWithheld(picture) ? undefined : picture.sha256;
  }

  /** The index has the boxes of lines alone, so the page is read again for those of its words. */
  async #exactBox(claim: Wanted, { file, path, page, at }: FoundPage): Promise<Region | undefined> {
    const { files, loader, signal, request } = this.#turn;
    if (at !== undefined) return undefined;
    try {
      const source = await loader.open(async () => files.open(await files.locate(path)), signal);
      const { lines, by } = await readPage(source, page, { signal });
      const read = { image: file, page, lines, fromPixels: by !== 'file' };
      const match = this.#best(claim, [documentOf([read], request.options?.dateOrder)]);
      return match && boxOf(match.place);
    } catch (error) {
      if (error instanceof Unshowable) return undefined;
      throw error;
    }
  }
}
