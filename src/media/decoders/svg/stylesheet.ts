// Reads CSS as a browser does on a light screen, skipping what it cannot parse.
/// <reference path="./css-tree-parser.d.ts" />
import type { CssNode } from 'css-tree';
// The package's main file also loads a database of CSS, from files that a bundle does not have.
import parse from 'css-tree/parser';

export interface Declaration {
  property: string;
  value: string;
  important: boolean;
}

export interface Stylesheet {
  rules: { selector: string; declarations: Declaration[] }[];
  /** The frames of each animation, by its name. `at` runs from 0 to 100. */
  keyframes: Map<string, { at: number; declarations: Declaration[] }[]>;
  /** The families that it brings along or links to, in lower case. */
  fonts: string[];
  imports: string[];
}

const UNPARSED = { parseValue: false, parseRulePrelude: false, parseAtrulePrelude: false };
const OTHER_SCREENS = /print|speech|scheme\s*:\s*dark|:\s*(reduce|active|more|less)\b/;

/** `width` is the picture's, for media queries. */
export function parseStylesheet(css: string, width: number): Stylesheet {
  const sheet: Stylesheet = { rules: [], keyframes: new Map(), fonts: [], imports: [] };
  const read = (block: CssNode | null, outer?: string): void => {
    if (outer) sheet.rules.push({ selector: outer, declarations: declarationsOf(block) });
    for (const node of childrenOf(block)) {
      if (node.type !== 'Rule' && node.type !== 'Atrule') continue;
      const prelude = sourceOf(node.prelude);
      if (node.type === 'Rule') read(node.block, outer ? nested(prelude, outer) : prelude);
      else if (node.name === 'import') sheet.imports.push(prelude);
      else if (node.name === 'font-face') sheet.fonts.push(familyOf(node.block));
      else if (node.name.endsWith('keyframes')) sheet.keyframes.set(prelude, framesOf(node.block));
      else if (applies(node.name, prelude.toLowerCase(), width)) read(node.block, outer);
    }
  };
  read(parse(css, UNPARSED));
  return sheet;
}

export function parseDeclarations(style: string): Declaration[] {
  return declarationsOf(parse(style, { ...UNPARSED, context: 'declarationList' }));
}

function nested(selector: string, outer: string): string {
  return selector.includes('&') ? selector.replaceAll('&', `:is(${outer})`) : `:is(${outer}) :is(${selector})`;
}

function applies(atRule: string, condition: string, width: number): boolean {
  if (atRule === 'supports') return !condition.startsWith('not');
  if (atRule !== 'media') return atRule === 'layer';
  return condition.split(',').some((query) => {
    const bounds = [...query.matchAll(/(min|max)-width\s*:\s*([\d.]+)px/g)];
    const fits = bounds.every(([, bound, px]) => (bound === 'min' ? width >= Number(px) : width <= Number(px)));
    return (fits && !OTHER_SCREENS.test(query)) !== /^\s*not\b/.test(query);
  });
}

function framesOf(block: CssNode | null): { at: number; declarations: Declaration[] }[] {
  const frames = childrenOf(block).flatMap((frame) => {
    if (frame.type !== 'Rule') return [];
    const times = sourceOf(frame.prelude).replace('from', '0').replace('to', '100').split(',');
    return times.map((time) => ({ at: Number.parseFloat(time), declarations: declarationsOf(frame.block) }));
  });
  return frames.sort((a, b) => a.at - b.at);
}

function familyOf(block: CssNode | null): string {
  const family = declarationsOf(block).find(({ property }) => property === 'font-family');
  return firstFamily(family?.value);
}

export function firstFamily(families = ''): string {
  return families
    .replace(/,.*|["']/gs, '')
    .trim()
    .toLowerCase();
}

function declarationsOf(block: CssNode | null): Declaration[] {
  return childrenOf(block)
    .filter((node) => node.type === 'Declaration')
    .map(({ property, value, important }) => ({
      property: property.startsWith('--') ? property : property.toLowerCase(),
      value: sourceOf(value),
      important: Boolean(important),
    }));
}

function childrenOf(node: CssNode | null): CssNode[] {
  return node && 'children' in node && node.children ? node.children.toArray() : [];
}

/** The source of a part that was left unparsed, without its comments. */
function sourceOf(node: CssNode | null): string {
  return node?.type === 'Raw' ? node.value.replace(/\/\*.*?\*\//gs, '').trim() : '';
}
