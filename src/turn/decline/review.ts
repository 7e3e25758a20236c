// Decides whether an answer of the built-in model is given, asked for again, or declined.

import { textOfLines } from '../../media/lines/line.ts';
import { isWithheld } from '../../media/picture.ts';
import type { Reply } from '../../models/adapter.ts';
import {
  type Content,
  documentsIn,
  type PicturePart,
  picturesOf,
  textOf,
  textsOf,
  withChildren,
} from '../../models/conversation.ts';
import { folded } from '../../text/folded.ts';
import { lastWithPictures } from '../input/history.ts';
import { typedWords, withoutTypedWords } from '../input/nameless.ts';
import { readPictureText } from '../input/picture-text.ts';
import type { Notice } from '../report/notice.ts';
import { wantsSources } from '../sources/wanted.ts';
import type { Review, SecondLook, Turn, TurnState } from '../state.ts';
import { passagesFor } from '../strategy/passages.ts';
import { SMALL_EDGE } from '../strategy/read-for-model.ts';
import { LEAST_CONFIDENCE } from './confidence.ts';
import { figuresIn, notIn } from './figures.ts';
import { asksForWriting } from './intent.ts';
import { intentOfTurn, isAboutVideo } from './prompt.ts';
import type { DeclineReason } from './reasons.ts';
import { proseIn, type Rereading, reread } from './reread.ts';
import { isQuotedFromBestSentence, sentencesQuoted } from './support.ts';

const MARK: Notice = { kind: 'small-model' };
const YES_OR_NO = /^\s*(?:yes|no)\b/i;
/** In a bill or a form, an answer stands by a label, and no sentence bears it out. */
const MAX_PAGES_OF_A_BILL = 4;
const COUNTED = /^\d\d?$/;

export async function reviewAnswer(reply: Reply, state: TurnState, turn: Turn): Promise<Review> {
  const rereading = await rereadIfLong(reply, state, turn);
  if (!rereading) return reviewAsItStands(reply, state, turn);
  const { best, isQuoted, usages } = rereading;
  if (best && !(await lacksSource(textOf(best.parts, ''), state, turn))) {
    return { is: 'given', notices: [MARK], better: best, usages };
  }
  return { ...(isQuoted ? { is: 'declined', reason: 'unsure' } : await reviewAsItStands(reply, state, turn)), usages };
}

/** For a question with one answer, about the passages of one file. */
async function rereadIfLong(reply: Reply, state: TurnState, turn: Turn): Promise<Rereading | undefined> {
  const [text, ...others] = state.messages.flatMap((it) => (it.role === 'user' ? it.parts.flatMap(excerptsOf) : []));
  if (!text || others.length || !['fact', 'count'].includes(intentOfTurn(state, turn))) return undefined;
  const [answer, question] = [textOf(reply.parts, ''), typedWords(state, turn.request)];
  const isIn = (it: string): boolean => sentencesQuoted(answer, question, it).length > 0;
  const isFromTable = isSureOf(reply, state) && isIn(text) && !proseIn(text).some(isIn);
  return isFromTable || YES_OR_NO.test(answer) ? undefined : reread(reply, text, question, turn);
}

function excerptsOf(part: Content): string[] {
  if (part.type === 'picture' && part.document && part.document.count <= MAX_PAGES_OF_A_BILL) return [];
  const texts = part.type === 'text' ? [part.excerpt] : part.print === undefined ? textsOf(part) : [];
  return [texts.join('\n\n')].filter(Boolean);
}

function isSureOf({ confidence }: Reply, { secondLook }: TurnState): boolean {
  return (confidence?.[''] ?? 0) >= LEAST_CONFIDENCE[secondLook ? 'second' : 'first'];
}

async function reviewAsItStands(reply: Reply, state: TurnState, turn: Turn): Promise<Review> {
  const intent = intentOfTurn(state, turn);
  const answer = textOf(reply.parts, '');
  if (intent === 'action' || intent === 'advice') return { is: 'declined', reason: intent };
  if (intent === 'sound' && !(await isWritten(answer, state, turn))) return { is: 'declined', reason: intent };
  if (await lacksSource(answer, state, turn)) return { is: 'declined', reason: 'not-in-text' };
  if (intent === 'open') {
    const { figures, notices } = await missingFromText(figuresIn(answer), state, turn);
    return {
      is: 'given',
      notices: [...notices, ...(figures.length ? [{ kind: 'not-printed', figures } as const] : []), MARK],
    };
  }

  const doubt = async (reason: DeclineReason): Promise<Review> => {
    // A second count is wrong as often as it is right.
    const secondLook = state.secondLook || intent === 'count' ? undefined : await secondLookAt(state, turn);
    return secondLook ? { is: 'asked-again', secondLook } : { is: 'declined', reason };
  };
  const question = typedWords(state, turn.request);
  if (!isSureOf(reply, state) && !isQuotedFromBestSentence(answer, question, givenText(state, turn)))
    return doubt('unsure');
  // A count from the passages of a long text is read there, and not counted in a picture.
  const isFromPassages = hasPassages(state);
  const read = figuresIn(answer).filter((figure) => isFromPassages || intent !== 'count' || !COUNTED.test(figure));
  // Somewhere in a long document, nearly every number is printed.
  if (isFromPassages && notIn(await textInView(state, turn), read).length) return doubt('not-in-text');
  const { figures, notices } = await missingFromText(read, state, turn);
  return figures.length ? doubt('not-in-text') : { is: 'given', notices: [...notices, MARK] };
}

async function lacksSource(answer: string, state: TurnState, turn: Turn): Promise<boolean> {
  if (!wantsSources(state, turn)) return false;
  const { sources } = await (await import('../sources/sources.ts')).findSources(answer, state, turn);
  return sources.some(({ status }) => status === 'not-found');
}

function hasPassages({ messages }: TurnState): boolean {
  return messages
    .flatMap(picturesOf)
    .some(({ document }) => document && document.count > 1 && document.texts.some(({ isPart }) => isPart));
}

/** The question, the text that the model was given, and that of the pages that it was shown. */
async function textInView(state: TurnState, turn: Turn): Promise<string> {
  const texts = [typedWords(state, turn.request), givenText(state, turn)];
  const { readPlainPages } = await import('../../search/plain-pages.ts');
  for (const { picture, document } of documentsIn(state.messages)) {
    const source = await turn.loader.sourceOf(picture, turn.signal);
    const { pages } = await readPlainPages(source, document.shown, { depth: 'scans', signal: turn.signal });
    texts.push(...pages.map(({ text }) => text));
  }
  return texts.join('\n');
}

/** Runs OCR only for a figure that the prompt lacks. Where that fails, the user is told and no figure is doubted. */
async function missingFromText(
  figures: string[],
  state: TurnState,
  turn: Turn,
): Promise<{ figures: string[]; notices: Notice[] }> {
  const rest = notIn(`${typedWords(state, turn.request)}\n${givenText(state, turn)}`, figures);
  if (!rest.length) return { figures: [], notices: [] };
  const { text, notices } = await textInPictures(state, turn);
  return { figures: notices.length ? [] : notIn(text, rest), notices };
}

/** In a letter or a screenshot of a chat, people "say" things too. A video's captions may not be what is said. */
async function isWritten(answer: string, state: TurnState, turn: Turn): Promise<boolean> {
  if (isAboutVideo(state, turn)) return false;
  const wordsIn = (text: string): string[] => folded(text).match(/[\p{L}\d]+/gu) ?? [];
  const written = new Set(wordsIn(`${givenText(state, turn)}\n${(await textInPictures(state, turn)).text}`));
  return wordsIn(answer).every((word) => written.has(word));
}

/** Nothing when the model would get the same as before. */
async function secondLookAt(state: TurnState, turn: Turn): Promise<SecondLook | undefined> {
  const pictures = lastPictures(state, turn);
  if (!pictures.length || pictures.some(({ print, document, contents }) => print || document || contents))
    return undefined;
  const question = typedWords(state, turn.request);
  // Given words that the question is not about, the model answers with them, and is sure.
  const all = asksForWriting(question) ? (await textInPictures(state, turn)).text : '';
  const [passage] = passagesFor([{ page: 1, text: all }], question);
  const text = passage?.text.trim() ?? '';
  return text || pictures.some(isSmallStill) ? { text } : undefined;
}

function isSmallStill({ picture }: PicturePart): boolean {
  if (isWithheld(picture) || picture.keyFrames) return false;
  return Math.max(picture.original.width, picture.original.height) <= SMALL_EDGE;
}

function lastPictures(state: TurnState, turn: Turn): PicturePart[] {
  return lastWithPictures(state, turn)
    .flatMap(picturesOf)
    .filter(({ picture }) => !isWithheld(picture));
}

async function textInPictures(state: TurnState, turn: Turn): Promise<{ text: string; notices: Notice[] }> {
  const { documents, notices } = await readPictureText(state, turn);
  return { text: documents.flatMap(({ pages }) => pages.map(({ lines }) => textOfLines(lines))).join('\n'), notices };
}

/** All the text that the model was given, but for this question. Its own earlier answers prove nothing. */
function givenText(state: TurnState, { history, request }: Turn): string {
  const given = (part: Content): string[] =>
    part.type === 'text' ? [part.excerpt ?? part.nameless ?? part.text] : withChildren(part).flatMap(textsOf);
  return [...history, withoutTypedWords(state, request)]
    .flatMap(({ messages }) => messages.flatMap((it) => (it.role === 'user' ? it.parts.flatMap(given) : [])))
    .join('\n');
}
