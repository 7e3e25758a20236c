// The text of a DrawingML shape or table cell.
import type { Block } from '../../contents.ts';
import { BULLET, Flow, type ParagraphStyle } from '../flow.ts';
import { numeral } from '../numerals.ts';
import type { Element } from '../xml.ts';
import { equationText } from './math.ts';
import type { Part } from './part.ts';
import { inFont } from './symbols.ts';

const MAX_LEVEL = 8;
const NUMERALS = { alphaLc: 'a', alphaUc: 'A', romanLc: 'i', romanUc: 'I' };

export interface BodyStyle {
  heading?: number;
  /** The list styles of the placeholders that the shape inherits from, the nearest first. */
  listStyles?: (Element | undefined)[];
}

export function bodyBlocks(
  body: Element | undefined,
  part: Part,
  { heading, listStyles = [] }: BodyStyle = {},
): Block[] {
  const flow = new Flow();
  const counts: number[] = [];
  for (const paragraph of body?.children('p') ?? []) {
    if (!paragraph.text.trim()) continue;
    const own = paragraph.child('pPr');
    const level = Math.min(Math.max(own?.integer('lvl') ?? 0, 0), MAX_LEVEL);
    const inherited = [body?.child('lstStyle'), ...listStyles].map((style) => style?.child(`lvl${level + 1}pPr`));
    const bullet = [own, ...inherited]
      .flatMap((properties) => properties?.children() ?? [])
      .find(({ name }) => /^bu(None|AutoNum|Char|Blip)$/.test(name));
    counts.length = level + 1;
    counts[level] = bullet?.name === 'buAutoNum' ? (counts[level] ?? 0) + 1 : 0;
    flow.start({ heading, level, marker: markerOf(bullet, counts[level]) });
    for (const run of paragraph.children()) writeRun(run, flow, part);
  }
  return flow.finish();
}

function markerOf(bullet: Element | undefined, count: number): ParagraphStyle['marker'] {
  if (!bullet || bullet.name === 'buNone') return undefined;
  if (bullet.name !== 'buAutoNum') return BULLET;
  const scheme = bullet.get('type') ?? '';
  const style = Object.entries(NUMERALS).find(([start]) => scheme.startsWith(start))?.[1];
  const number = numeral((bullet.integer('startAt') ?? 1) + count - 1, style);
  if (scheme.endsWith('ParenBoth')) return `(${number})`;
  return scheme.endsWith('ParenR') ? `${number})` : `${number}.`;
}

function writeRun(run: Element, flow: Flow, part: Part): void {
  if (run.name === 'br') flow.breakLine();
  else if (run.name === 'm') flow.write(run.children().map(equationText).join(''));
  else if (run.name === 'r' || run.name === 'fld') {
    const properties = run.child('rPr');
    const font = properties?.child('sym')?.get('typeface');
    const text = (run.child('t')?.text ?? '').replace(/[\uf020-\uf0ff]/g, (symbol) => inFont(symbol, font));
    flow.link(part.relationship(properties?.child('hlinkClick')?.get('id'))?.target);
    flow.write(text, {
      isStruck: /^(sng|dbl)/.test(properties?.get('strike') ?? ''),
      isRaised: (properties?.integer('baseline') ?? 0) > 0,
    });
  }
}
