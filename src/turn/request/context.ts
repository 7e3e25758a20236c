// How much fits into a model's context. No tokeniser is asked: these are estimates from bytes.

import { countToDrop } from '../../media/budget.ts';
import { answerTokens, imageTokens, type Traits } from '../../models/capabilities/providers.ts';
import { type Message, picturesOf } from '../../models/conversation.ts';
import { MAX_TEXT_BYTES } from '../../tools/text-file.ts';

/** Fewer than any tokeniser takes for prose, so that estimates err on the safe side. */
const BYTES_A_TOKEN = 3;
/** The JSON around one image with its caption, or a note in its place. */
export const FRAMING_BYTES = 400;

export interface Conversation {
  traits: Traits;
  /** The messages of each earlier turn, and of this one. */
  history: Message[][];
  current: Message[];
  /** How many turns came before those, too long ago to fit. */
  unread?: number;
  /** The size of the system prompt and the tools. */
  fixedBytes: number;
}

/** What files and results may take of the context between them: half. */
export function textRoom({ contextWindow }: Traits): number {
  return Math.min(MAX_TEXT_BYTES, Math.floor((contextWindow * BYTES_A_TOKEN) / 2));
}

/** The context whose `textRoom` this is. */
export function contextFor(textBytes: number): number {
  return Math.floor((2 * textBytes) / BYTES_A_TOKEN);
}

interface KeptTurns {
  kept: Message[][];
  /** The size of all the request's text, and of that without the earlier turns. */
  bytes: number;
  ownBytes: number;
}

/** The last turns that there is room for beside the current one, `most` at most. */
export function keptTurns(conversation: Conversation, most = Number.POSITIVE_INFINITY): KeptTurns {
  const { history, current, traits, fixedBytes, unread = 0 } = conversation;
  const { contextWindow, maxTokens = answerTokens(traits), maxImages, maxEdge, maxRequestBytes } = traits;
  const own = weightOf(current);
  const pictures = history.reduce((sum, turn) => sum + cachedWeightOf(turn).pictures, own.pictures);
  const largest = imageTokens(traits, { width: maxEdge, height: maxEdge });
  const reserved = Math.min(maxTokens + Math.min(pictures, maxImages) * largest, contextWindow / 2);
  let room = Math.min((contextWindow - reserved) * BYTES_A_TOKEN, maxRequestBytes / 2) - fixedBytes - own.bytes;
  const lastTooMany = history.findLastIndex((turn) => {
    room -= cachedWeightOf(turn).bytes;
    return room < 0;
  });
  const fitting = Math.min(history.length - 1 - lastTooMany, most);
  const kept = history.slice(countToDrop(unread + history.length, fitting) - unread);
  const ownBytes = fixedBytes + own.bytes;
  return { kept, ownBytes, bytes: kept.reduce((sum, turn) => sum + cachedWeightOf(turn).bytes, ownBytes) };
}

interface Weight {
  bytes: number;
  pictures: number;
}

const weights = new WeakMap<Message[], Weight>();

/** Earlier turns never change, so each is weighed once. */
function cachedWeightOf(turn: Message[]): Weight {
  const weight = weights.get(turn) ?? weightOf(turn);
  weights.set(turn, weight);
  return weight;
}

function weightOf(turn: Message[]): Weight {
  const pictures = turn
    .flatMap(picturesOf)
    .reduce(
      (sum, { document, maxFrames, contents }) => sum + (contents ? 0 : (document?.shown.length ?? maxFrames ?? 1)),
      0,
    );
  // Any picture may turn into a note.
  return { bytes: Buffer.byteLength(JSON.stringify(turn)) + pictures * FRAMING_BYTES, pictures };
}
