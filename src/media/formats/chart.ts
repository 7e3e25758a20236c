import type { Block } from '../contents.ts';
import { paragraph } from './flow.ts';
import type { Tally } from './tally.ts';

export interface Chart {
  title?: string;
  /** Their titles. */
  axes: string[];
  tables: Block[];
}

/** A chart is given as a line that names it, and its data. */
export function chartBlocks({ title, axes, tables }: Chart, leftOut: Tally): Block[] {
  leftOut.add(tables.length ? 'charts' : 'empty-charts');
  const named = axes.filter(Boolean);
  const caption = ['[Chart]', title, named.length ? `(axes: ${named.join('; ')})` : ''].filter(Boolean).join(' ');
  return [paragraph(caption), ...tables];
}
