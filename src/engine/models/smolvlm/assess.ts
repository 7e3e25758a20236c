// A short answer, and how likely it is to be right. The model's doubt shows only in a short one: in a sentence, an
// unlikely token is mostly a choice of wording. Its short answers are also right more often.
import type { Interview, Statement } from './interview.ts';

/** A logistic regression on the log-odds of two signals, fitted by `npm run fit-confidence`. */
const WEIGHTS = { bias: -0.78, wording: 1.21, shown: 0.37 };
/** Keeps a signal that is all but certain from outweighing the other. */
const MARGIN = 0.01;
const NEUTRAL = 0.5;

export interface Signals {
  /** The probability of the answer's least likely token. */
  wording: number;
  /** The probability of yes, when the model is asked whether the picture shows the answer. */
  shown: number;
}

export interface Assessed extends Statement {
  signals: Signals;
  confidence: number;
}

export async function assess(interview: Interview, question: string): Promise<Assessed> {
  const answer = await interview.ask(`${question}\nGive a very brief answer.`);
  // The model takes a thing that is rightly absent for an answer that is not shown.
  const isMoot = !interview.hasPicture || /^no\b/i.test(answer.text);
  const shown = isMoot
    ? NEUTRAL
    : await interview.askWhether(`Does the image show the answer to the question "${question}"?`);
  const signals = { wording: answer.probability, shown };
  return { ...answer, signals, confidence: answer.finishReason === 'stop' ? confidenceOf(signals) : 0 };
}

export function confidenceOf({ wording, shown }: Signals): number {
  const sum = WEIGHTS.bias + WEIGHTS.wording * logOdds(wording) + WEIGHTS.shown * logOdds(shown);
  return 1 / (1 + Math.exp(-sum));
}

/** For yes or no, or one of a schema's choices, where nothing more is asked. */
export function confidenceOfChoice(probability: number): number {
  return confidenceOf({ wording: probability, shown: NEUTRAL });
}

export function logOdds(probability: number): number {
  const bounded = Math.min(Math.max(probability, MARGIN), 1 - MARGIN);
  return Math.log(bounded / (1 - bounded));
}
