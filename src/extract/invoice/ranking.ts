// Weighs candidates by their features, with the weights that `npm run fit-bills` fitted on labelled bills.
import type { ParsedDocument } from '../document.ts';

export type Features = Record<string, number | boolean>;
export type Weights = Record<string, number>;

export interface Option<Item> {
  item: Item;
  /** What tells it from the other options. */
  features: Features;
  /** What tells, once it has won, whether it is right. */
  checks: Features;
}

export interface Ranked<Item> extends Option<Item> {
  score: number;
  /** Its probability among the options. What they leave of 1 is that of the bill having no such value. */
  share: number;
}

export interface Fitted {
  rank: Weights;
  check: Weights;
  /** A winner that is less likely to be right is worth a look. */
  threshold: number;
}

/** One kind of value. The fitting script reads the same options as the proposer. */
export interface Ranker<Item> {
  optionsOf(document: ParsedDocument): Option<Item>[];
  /** Whether two options say the same, as a name does with its legal form and without. */
  agree?(a: Item, b: Item): boolean;
  /** May put another option before the one with the best score. */
  winnerOf?(best: Ranked<Item>, ranked: Ranked<Item>[]): Ranked<Item>;
  /** More checks, from the options that do not agree with the winner. */
  rivalsOf?(winner: Ranked<Item>, rivals: Ranked<Item>[]): Features;
}

/** Keeps a share that is all but certain from outweighing the checks. */
const MARGIN = 0.002;

/** The likeliest first. "No such value" scores 0. */
export function rank<Item>(options: Option<Item>[], weights: Weights, { winnerOf }: Ranker<Item>): Ranked<Item>[] {
  const scored = options.map((option) => ({ ...option, score: scoreOf(option.features, weights) }));
  const sum = scored.reduce((all, { score }) => all + Math.exp(score), 1);
  const ranked = scored.map((it) => ({ ...it, share: Math.exp(it.score) / sum })).sort((a, b) => b.score - a.score);
  const winner = ranked[0] && winnerOf?.(ranked[0], ranked);
  return winner ? [winner, ...ranked.filter((it) => it !== winner)] : ranked;
}

/** The winner's checks, with its score and the share of all options that agree with it. */
export function checksOf<Item>(ranked: Ranked<Item>[], { agree, rivalsOf }: Ranker<Item>): Features {
  const [best] = ranked;
  if (!best) return {};
  const agrees = (it: Ranked<Item>): boolean => it === best || Boolean(agree?.(best.item, it.item));
  const share = ranked.filter(agrees).reduce((sum, it) => sum + it.share, 0);
  const bounded = Math.min(Math.max(share, MARGIN), 1 - MARGIN);
  const rivals = ranked.filter((it) => !agrees(it));
  return {
    ...best.checks,
    ...rivalsOf?.(best, rivals),
    bias: 1,
    score: best.score / 4,
    share: Math.log(bounded / (1 - bounded)),
  };
}

export function isSure(checks: Features, { check, threshold }: Fitted): boolean {
  return probabilityOf(checks, check) >= threshold;
}

export function probabilityOf(features: Features, weights: Weights): number {
  return 1 / (1 + Math.exp(-scoreOf(features, weights)));
}

function scoreOf(features: Features, weights: Weights): number {
  return Object.entries(features).reduce((sum, [name, value]) => sum + Number(value) * (weights[name] ?? 0), 0);
}
