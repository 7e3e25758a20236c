// The user's words without the names of files, for a model that would answer from a name.
import type { Content, TextPart } from '../../models/conversation.ts';
import type { TurnState } from '../state.ts';
import type { RequestPart, TurnRequest } from '../types.ts';
import { keyOf, type NamedFile } from './named-files.ts';

const MAX_QUESTION_CHARACTERS = 2000;

export function wordsOfQuestion({ messages: [question] }: Pick<TurnState, 'messages'>): string {
  const texts = question?.parts.flatMap((part) => (part.type === 'text' ? (part.nameless ?? part.text) : [])) ?? [];
  return texts.join('\n').trim().slice(0, MAX_QUESTION_CHARACTERS);
}

/** What the user typed, without attached text files. */
export function typedWords({ messages: [question] }: TurnState, { parts }: TurnRequest): string {
  const typed = question?.parts.flatMap((part, i) => (part.type === 'text' && isTyped(parts[i]) ? part : [])) ?? [];
  return typed.map(({ nameless, text }) => nameless ?? text).join('\n');
}

/** Keeps a declined question from a small model, which would answer it in place of the next. Its files stay. */
export function withoutTypedWords(state: TurnState, request: TurnRequest): TurnState {
  const [question, ...rest] = state.messages;
  if (question?.role !== 'user') return state;
  const parts = question.parts.map((part, i) => (isTyped(request.parts[i]) ? { ...part, nameless: '' } : part));
  return { ...state, messages: [{ ...question, parts }, ...rest] };
}

export function isTyped(part: RequestPart | undefined): part is TextPart {
  return part?.type === 'text';
}

/** Gives each text a form with "the file" or "picture 2" in place of names. Attached pictures are counted first. */
export function withNamelessText(parts: Content[], namedByPart: NamedFile[][]): Content[] {
  const attachments = parts.filter(({ type }) => type === 'picture').length;
  const sent = [...new Set(namedByPart.flat().filter(isSent).map(keyOf))];
  const inPlaceOf = (named: NamedFile): string => {
    if (named.is === 'file' || named.is === 'svg') return 'the file';
    if (named.is !== 'attached' && !isSent(named)) return 'another picture';
    const index = named.is === 'attached' ? named.index : attachments + sent.indexOf(keyOf(named));
    return attachments + sent.length > 1 ? `picture ${index + 1}` : 'the picture';
  };
  return parts.map((part, i) => {
    const names = namedByPart[i] ?? [];
    if (part.type !== 'text' || !names.length) return part;
    const pieces = names.map(
      (named, n) => part.text.slice(names[n - 1]?.span.end ?? 0, named.span.start) + inPlaceOf(named),
    );
    return { ...part, nameless: pieces.join('') + part.text.slice(names.at(-1)?.span.end) };
  });
}

function isSent(named: NamedFile): boolean {
  return named.is === 'earlier' || (named.is === 'picture' && named.place.found);
}
