// A chart's titles, and the copy of its data that it keeps.

import type { Block } from '../../contents.ts';
import { chartBlocks } from '../chart.ts';
import { MAX_CELLS } from '../table.ts';
import type { Tally } from '../tally.ts';
import { type Element, tooComplex } from '../xml.ts';
import { numberFormat } from './number-format.ts';

/** By their index. A gap in the data has none. */
type Points = Map<number, string>;

interface Series {
  name: string;
  categories: Points;
  values: Points;
}

export function readChart(space: Element, leftOut: Tally): Block[] {
  const is1904 = space.child('date1904')?.flag('val');
  const points = (source: Element | undefined): Points => pointsOf(source, is1904);
  const classic = space.descendants('ser').flatMap((series, index) => {
    const name = nameOf(series, index);
    const categories = points(series.child('cat') ?? series.child('xVal'));
    const values = points(series.child('val') ?? series.child('yVal'));
    const sizes = points(series.child('bubbleSize'));
    return [
      { name, categories, values },
      ...(sizes.size ? [{ name: `${name} (size)`, categories, values: sizes }] : []),
    ];
  });
  // Waterfalls, tree maps and the other charts since Office 2016 keep their data apart from their series.
  const data = new Map(space.descendants('data').map((it) => [it.get('id'), it]));
  const newer = space.descendants('series').map((series, index) => {
    const own = data.get(series.child('dataId')?.get('val'));
    return {
      name: nameOf(series, index),
      categories: points(own?.child('strDim')),
      values: points(own?.child('numDim')),
    };
  });

  const title = space.child('chart', 'title');
  const axes = space.child('chart', 'plotArea')?.descendants('title') ?? [];
  const series = [...classic, ...newer].filter(({ values }) => values.size);
  return chartBlocks({ title: title && titleOf(title), axes: axes.map(titleOf), tables: tablesOf(series) }, leftOut);
}

function titleOf(title: Element): string {
  const lines = title.child('tx')?.descendants('p') ?? [];
  const texts = lines.length ? lines.map((line) => line.descendants('t')) : title.descendants('v').map((it) => [it]);
  return texts.map((runs) => runs.map(({ text }) => text).join('')).join(' ');
}

const nameOf = (series: Element, index: number): string =>
  (series.child('tx')?.descendants('v') ?? []).map(({ text }) => text).join(' ') || `Series ${index + 1}`;

function pointsOf(source: Element | undefined, is1904: boolean | undefined): Points {
  const points: Points = new Map();
  if (!source) return points;
  const levels = source.descendants('lvl');
  const isNumeric = source.name === 'numDim' || Boolean(source.child('numRef') ?? source.child('numLit'));
  const format = numberFormat(source.descendants('formatCode')[0]?.text ?? levels[0]?.get('formatCode'), is1904);
  // Of categories in several levels, the innermost is stored first.
  for (const level of levels.length ? levels : [source]) {
    for (const point of level.descendants('pt')) {
      const [index, stored] = [point.integer('idx') ?? 0, point.text.trim()];
      const text = isNumeric && stored && Number.isFinite(Number(stored)) ? format(Number(stored)) : stored;
      points.set(index, `${text} ${points.get(index) ?? ''}`.trim());
    }
  }
  return points;
}

/** Series with the same categories share a table, in which each is a column. */
function tablesOf(all: Series[]): Block[] {
  const groups = new Map<string, Series[]>();
  let key = '';
  for (const series of all) {
    if (series.categories.size) key = JSON.stringify([...series.categories]);
    const group = groups.get(key) ?? [];
    group.push(series);
    groups.set(key, group);
  }
  return [...groups.values()].map((group) => {
    const categories: Points = group[0]?.categories ?? new Map();
    const indexes = new Set([...categories.keys(), ...group.flatMap(({ values }) => [...values.keys()])]);
    if (indexes.size * group.length > MAX_CELLS) throw tooComplex();
    const rows = [...indexes]
      .sort((a, b) => a - b)
      .map((index) => [
        categories.get(index) ?? String(index + 1),
        ...group.map(({ values }) => values.get(index) ?? ''),
      ]);
    return { type: 'table', rows: [['', ...group.map(({ name }) => name)], ...rows] };
  });
}
