// How likely the model found what it said.
import { likeliest } from './generate.ts';

/** Less likely tokens are not worth decoding. */
const NEGLIGIBLE = 0.01;
/** One letter starts too many other words. */
const TOO_SHORT = /^\s*\p{L}?$/u;

export interface Candidate {
  text: string;
  probability: number;
}

/** The tokens that could come next, the likeliest first. */
export function candidatesOf(logits: Float32Array, decode: (token: number) => string): Candidate[] {
  const top = logits[likeliest(logits)] ?? 0;
  const weights = logits.map((logit) => Math.exp(logit - top));
  const sum = weights.reduce((all, weight) => all + weight, 0);
  const candidates: Candidate[] = [];
  weights.forEach((weight, token) => {
    if (weight === 1 || weight / sum > NEGLIGIBLE) candidates.push({ text: decode(token), probability: weight / sum });
  });
  return candidates.sort((a, b) => b.probability - a.probability);
}

/**
 * The probability of an answer's least likely token, leaving out a closing full stop. A token that starts the same
 * words in another case counts with it: to waver between "five" and "Five" is no doubt.
 */
export function leastProbability(steps: Candidate[][]): number {
  const tokens = steps.map(([chosen]) => chosen?.text.toLowerCase() ?? '');
  const words = steps.length > 1 && tokens.at(-1) === '.' ? steps.slice(0, -1) : steps;
  const probabilities = words.map((candidates, i) => {
    const rest = tokens.slice(i).join('');
    const isAlike = ({ text }: Candidate, rank: number): boolean =>
      rank === 0 || (!TOO_SHORT.test(text) && rest.startsWith(text.toLowerCase()));
    return candidates.filter(isAlike).reduce((sum, { probability }) => sum + probability, 0);
  });
  return Math.min(1, ...probabilities);
}
