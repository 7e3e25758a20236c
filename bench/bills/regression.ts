// Fits the weights of a choice among options. A logistic regression is the case of one option.
import type { Features, Weights } from '../../src/extract/invoice/ranking.ts';

/** Without a right option, the right choice is none, which scores 0. */
export type Choice = { features: Features; isRight: boolean }[];

const [STEPS, RATE, MOMENTUM] = [150, 0.1, 0.9];

/** Maximises the probability of all right options together, with weights that decay towards `priors`. AdaGrad, since some features are rare. */
export function fitChoices(choices: Choice[], decay: number, priors: Weights = {}): Weights {
  const names = [...new Set(choices.flat().flatMap(({ features }) => Object.keys(features)))];
  const sparse = (features: Features): [number, number][] =>
    names.flatMap((name, i): [number, number][] => (Number(features[name] ?? 0) ? [[i, Number(features[name])]] : []));
  const samples = choices.map((options) =>
    options.map(({ features, isRight }) => ({ terms: sparse(features), isRight })),
  );
  const [weights, squares, speeds] = [0, 1e-6, 0].map((start) => names.map(() => start));
  for (let step = 0; step < STEPS; step++) {
    const slopes = weights.map(
      (weight, i) => (names[i] === 'bias' ? 0.1 : 1) * decay * (weight - (priors[names[i]] ?? 0)),
    );
    for (const options of samples) {
      const odds = options.map(({ terms }) => Math.exp(terms.reduce((sum, [i, value]) => sum + weights[i] * value, 0)));
      const all = odds.reduce((sum, it) => sum + it, 1);
      const right = odds.reduce((sum, it, n) => sum + (options[n].isRight ? it : 0), 0);
      for (const [n, { terms, isRight }] of options.entries()) {
        const error = odds[n] / all - (isRight ? odds[n] / right : 0);
        for (const [i, value] of terms) slopes[i] += error * value;
      }
    }
    for (const [i, slope] of slopes.entries()) {
      squares[i] += slope ** 2;
      speeds[i] = MOMENTUM * speeds[i] + (RATE * slope) / Math.sqrt(squares[i]);
      weights[i] -= speeds[i];
    }
  }
  return Object.fromEntries(names.map((name, i) => [name, Number(weights[i].toFixed(2))]));
}
