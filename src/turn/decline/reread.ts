// Among several passages, a small model mixes up what they say. Asked about one, it quotes it, and is nearly as sure of
// a wrong passage as of the right one. So each is asked about alone, and the quoted sentences decide among the answers.
import type { Reply, Usage } from '../../models/adapter.ts';
import { textOf, textPart } from '../../models/conversation.ts';
import { similaritiesTo } from '../../search/meaning.ts';
import { shareOfTerms } from '../../search/terms.ts';
import { maskerFor } from '../masking.ts';
import { askBriefly } from '../request/ask-briefly.ts';
import type { Turn } from '../state.ts';
import { quoteOf } from '../strategy/passages.ts';
import { LEAST_CONFIDENCE } from './confidence.ts';
import { figuresIn, notIn } from './figures.ts';
import { readsAsTable, SENTENCE_END, sentencesQuoted } from './support.ts';

/** The model reads a shorter text well as a whole. */
const MIN_CHARACTERS = 1200;
const PASSAGE_CHARACTERS = { least: 80, most: 800 };
const MAX_PASSAGES = 6;
const MAX_ANSWER_TOKENS = 48;
/** A logistic regression, fitted on 20 model-labelled questions. An answer needs a sum above 0. */
const WEIGHTS = { bias: -4, confidence: 0.2, nearness: 8.5 };
/** In a sentence's nearness to the question, the part of its meaning. The rest is that of its words. */
const MEANING_SHARE = 2 / 3;

export interface Rereading {
  /** The answer that its sentence bears out best, if any is borne out. */
  best?: Reply;
  /** The first answer is quoted from the prose, so it stands or falls with its sentence. */
  isQuoted: boolean;
  usages: Usage[];
}

/** Nothing where the text is short, or is no prose. */
export async function reread(first: Reply, text: string, question: string, turn: Turn): Promise<Rereading | undefined> {
  const passages = text.length < MIN_CHARACTERS ? [] : proseIn(text).slice(0, MAX_PASSAGES);
  if (!passages.length) return undefined;
  const ofFirst = await scoreOf(first, passages, question, turn);
  const candidates = [{ reply: first, score: ofFirst }];
  // The first answer had all the passages to choose from, so one that is sure and borne out stands.
  const stands = ofFirst > 0 && (first.confidence?.[''] ?? 0) >= LEAST_CONFIDENCE.first;
  for (const passage of stands ? [] : passages) {
    const reply = await askAbout(passage, question, turn);
    candidates.push({ reply, score: await scoreOf(reply, [passage], question, turn) });
  }
  return {
    best: candidates.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.reply,
    isQuoted: Number.isFinite(ofFirst),
    usages: candidates.slice(1).map(({ reply }) => reply.usage),
  };
}

/** The paragraphs, with long ones cut between sentences into even parts. For a table, the model needs the picture. */
export function proseIn(text: string): string[] {
  const passages = text.split(/\n{2,}/).flatMap((paragraph) => {
    const size = paragraph.length / Math.ceil(paragraph.length / PASSAGE_CHARACTERS.most);
    const parts: string[] = [];
    for (const sentence of paragraph.split(SENTENCE_END)) {
      const isOpen = (parts.at(-1)?.length ?? size) < size;
      parts.push(isOpen ? parts.pop() + sentence : sentence);
    }
    return parts.map((part) => part.trim());
  });
  return passages.filter((it) => it.length >= PASSAGE_CHARACTERS.least && !readsAsTable(it));
}

async function askAbout(passage: string, question: string, turn: Turn): Promise<Reply> {
  const masker = await maskerFor(turn.model);
  const parts = [quoteOf(passage), question].map((text) => textPart(masker?.text(text) ?? text));
  return askBriefly(parts, question, turn, { maxTokens: MAX_ANSWER_TOKENS });
}

/** Minus infinity for an answer that no sentence holds, or that was cut off. */
async function scoreOf(reply: Reply, passages: string[], question: string, turn: Turn): Promise<number> {
  const answer = reply.stop === 'end' ? textOf(reply.parts, '') : '';
  const sentences = passages
    .flatMap((passage) => sentencesQuoted(answer, question, passage))
    .filter((sentence) => !notIn(`${question}\n${sentence}`, figuresIn(answer)).length);
  const similarities = await similaritiesTo(question, sentences, turn);
  const nearness = sentences.map(shareOfTerms(question)).map((share, i) => {
    return MEANING_SHARE * (similarities?.[i] ?? share) + (1 - MEANING_SHARE) * share;
  });
  const confidence = Math.min(Math.max(reply.confidence?.[''] ?? 0, 1e-6), 0.99);
  const logOdds = Math.log(confidence / (1 - confidence));
  return WEIGHTS.bias + WEIGHTS.confidence * logOdds + WEIGHTS.nearness * Math.max(...nearness);
}
