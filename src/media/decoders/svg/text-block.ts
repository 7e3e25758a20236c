// Sets HTML labels and Inkscape's flowed text as plain lines. librsvg skips both, which leaves a diagram's boxes empty.
import type { Region } from '../../../image/geometry.ts';
import { fontSizeOf, pixelsIn, widthOf } from './metrics.ts';
import { type Element, element, elementsOf, inherited, isElement, own, withChildren } from './tree.ts';
import { currentColour } from './values.ts';

interface MeasuredWord {
  text: string;
  holder: Element;
  width: number;
}

const BLOCKS = /^(div|p|li|tr|h[1-6]|pre|hr|blockquote|section|dt|dd|flowPara|flowDiv)$/;
const UNSEEN = /^(style|script|head|title|desc|annotation|flowRegion)$/;
const FONT = ['font', 'font-family', 'font-weight', 'font-style', 'text-decoration'];
const TAG_STYLES: [RegExp, string, string][] = [
  [/^(b|strong|th|h[1-6])$/, 'font-weight', 'bold'],
  [/^(i|em)$/, 'font-style', 'italic'],
  [/^(s|del|strike)$/, 'text-decoration', 'line-through'],
  [/^u$/, 'text-decoration', 'underline'],
  [/^su[bp]$/, 'font-size', '75%'],
  [/^(pre|code)$/, 'font-family', 'monospace'],
  [/^pre$/, 'white-space', 'pre'],
];
/** Widths are estimates, so a line may run this far over before it is broken. */
const SLACK = 1.05;

/** Turns a `foreignObject` into a group of its words. */
export function setHtml(foreign: Element, page: Region): void {
  const all = elementsOf(foreign);
  for (const one of all) {
    for (const [tags, property, value] of TAG_STYLES) {
      if (tags.test(one.name) && !one.style.has(property)) one.style.set(property, value);
    }
  }
  const box = boxOf(foreign, page);
  // draw.io spreads each label over the whole page, and places it by the padding of a flex box.
  const flex = all.slice(1, 3).find(({ style }) => style.get('display')?.endsWith('flex'));
  const length = (property: string, whole: number): number | undefined => pixelsIn(flex?.style.get(property), whole);
  const placed = {
    x: box.x + (length('margin-left', box.width) ?? 0),
    y: box.y + (length('padding-top', box.width) ?? 0),
    width: length('width', box.width) ?? box.width,
    height: length('height', box.height) ?? box.height,
  };
  const [across, down] = [flex?.style.get('justify-content'), flex?.style.get('align-items')];
  set(foreign, placed, { across, down }, currentColour);
}

/** Turns a `flowRoot` into a group of its words. False when its frame is no rectangle. */
export function setFlowedText(flow: Element, page: Region): boolean {
  const frame = elementsOf(flow).find(({ name, parent }) => name === 'rect' && parent?.name === 'flowRegion');
  if (frame) set(flow, boxOf(frame, page), {}, (holder) => inherited(holder, 'fill') ?? 'black');
  return Boolean(frame);
}

function boxOf(frame: Element, page: Region): Region {
  const length = (name: string, whole: number): number => pixelsIn(own(frame, name), whole) ?? 0;
  const { width, height } = page;
  return {
    x: length('x', width),
    y: length('y', height),
    width: length('width', width),
    height: length('height', height),
  };
}

function set(
  block: Element,
  box: Region,
  { across, down }: { across?: string; down?: string },
  colourOf: (holder: Element) => string,
): void {
  const lines = linesOf(block, box.width).map((words) => {
    const size = words.reduce((most, { holder }) => Math.max(most, fontSizeOf(holder)), 0);
    const { holder } = words[0] as MeasuredWord;
    const spacing = inherited(holder, 'line-height') ?? 'normal';
    return { words, holder, size, height: Number(spacing) * size || pixelsIn(spacing, size) || 1.2 * size };
  });
  let top = box.y + shareOf(down) * (box.height - lines.reduce((sum, { height }) => sum + height, 0));
  const drawn = lines.flatMap(({ words, holder, size, height }) => {
    const share = shareOf(across ?? inherited(holder, 'text-align'));
    const width = words.reduce((sum, word) => sum + word.width, 0);
    const x = box.x + share * box.width;
    const ground = element('rect', { x: x - share * width, y: top, width, height, stroke: 'none' });
    const fill = backgroundOf(holder, block);
    const anchor = ['start', 'middle', 'end'][2 * share] ?? 'start';
    const place = { x, y: top + height / 2 + 0.35 * size, 'text-anchor': anchor, 'dominant-baseline': 'auto' };
    const text = element('text', { ...place, stroke: 'none', 'xml:space': 'preserve' }, spansOf(words, colourOf));
    top += height;
    if (fill) ground.style.set('fill', fill);
    return fill ? [ground, text] : [text];
  });
  block.name = 'g';
  withChildren(block, drawn);
}

function shareOf(alignment = ''): number {
  if (alignment.includes('center')) return 0.5;
  return /end|right/.test(alignment) ? 1 : 0;
}

function backgroundOf(from: Element | undefined, block: Element): string | undefined {
  if (!from || from === block) return undefined;
  const colour = from.style.get('background-color') ?? from.style.get('background');
  // Any other value would be drawn black.
  const isColour = colour && /^(#\w+|(rgb|hsl)a?\([^()]*\)|(?!none|inherit|initial|unset)[a-z]+)$/i.test(colour);
  return isColour ? colour : backgroundOf(from.parent, block);
}

function spansOf(words: MeasuredWord[], colourOf: (holder: Element) => string): Element[] {
  return words.map(({ text, holder }) => {
    const span = element('tspan', {}, [text]);
    for (const property of FONT) {
      const value = inherited(holder, property);
      if (value) span.style.set(property, value);
    }
    span.style.set('font-size', `${fontSizeOf(holder)}px`).set('fill', colourOf(holder));
    if (/^su[bp]$/.test(holder.name)) span.style.set('baseline-shift', holder.name === 'sup' ? 'super' : 'sub');
    return span;
  });
}

/** No line is empty. Neighbouring words of one element are joined, so that their letters are shaped together. */
function linesOf(block: Element, limit: number): MeasuredWord[][] {
  const lines: MeasuredWord[][] = [];
  let line: MeasuredWord[] = [];
  let used = 0;
  let gap = '';
  const end = (): void => {
    if (line.length) lines.push(line);
    [line, used, gap] = [[], 0, ''];
  };
  const add = (word: string, holder: Element, wraps: boolean): void => {
    if (wraps && gap && used + widthOf(gap + word, holder) > limit * SLACK) end();
    const text = line.length ? gap + word : word;
    const width = widthOf(text, holder);
    const last = line.at(-1);
    if (last?.holder === holder) Object.assign(last, { text: last.text + text, width: last.width + width });
    else line.push({ text, holder, width });
    used += width;
    gap = '';
  };
  const visit = (holder: Element): void => {
    if (UNSEEN.test(holder.name) || own(holder, 'display') === 'none') return;
    const spaces = inherited(holder, 'white-space') ?? '';
    if (BLOCKS.test(holder.name) || holder.name === 'br') end();
    if (/^t[dh]$/.test(holder.name)) gap = '   ';
    for (const child of holder.children) {
      if (isElement(child)) visit(child);
      else {
        for (const [piece] of child.matchAll(/\n|[ \t\r]+|[^ \t\r\n]+/g)) {
          if (piece === '\n' && /^(pre|break)/.test(spaces)) end();
          else if (/^[ \t\r\n]/.test(piece)) gap ||= ' ';
          else add(piece, holder, limit > 1 && spaces !== 'nowrap' && spaces !== 'pre');
        }
      }
    }
    if (BLOCKS.test(holder.name)) end();
  };
  visit(block);
  end();
  return lines;
}
