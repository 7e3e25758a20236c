// A mail's HTML as paragraphs, tables and pictures.
import { Parser } from 'htmlparser2';
import type { Block } from '../contents.ts';
import { BULLET, type Emphasis, Flow, labelled } from './flow.ts';
import { numeral } from './numerals.ts';
import { Table } from './table.ts';
import type { Tally } from './tally.ts';
import { Element, MAX_DEPTH, tooComplex } from './xml.ts';

const UNSHOWN = /^(title|style|script|template|xml)$/;
const BLOCK =
  /^(p|div|li|dt|dd|tr|td|th|hr|pre|form|main|nav|aside|figure|center|header|footer|section|article|address|caption|figcaption|fieldset|blockquote)$/;
const HIDDEN_STYLE = /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden|opacity\s*:\s*0\s*(;|!|$))/i;
const BACKGROUND_STYLE = /background[^;:]{0,20}:[^;(]{0,100}url\(\s*['"]?([^'")]+)/i;
/** Newsletters pad their previews with these. */
const INVISIBLE = /\u034f|[\u00ad\u200b\ufeff]|(?<=\s)\u200c/g;
/** Mail programs leave tags open, so trees get deep. Past this they are refused, since the parser slows down. */
const MAX_OPEN_TAGS = 5000;

export interface HtmlScope {
  leftOut: Tally;
  /** What stands in the place of a picture. */
  picture(address: string): Block[];
}

interface Inherited extends Emphasis {
  isPreformatted?: boolean;
  listLevel: number;
}

export function htmlBlocks(html: string, scope: HtmlScope): Block[] {
  return new HtmlReader(scope).blocks(parseHtml(html), { listLevel: 0 });
}

function parseHtml(html: string): Element {
  const root = new Element('');
  const open = [root];
  const current = (): Element => open[Math.min(open.length - 1, MAX_DEPTH)] ?? root;
  new Parser({
    onopentag(name, attributes) {
      if (open.length > MAX_OPEN_TAGS) throw tooComplex();
      const element = new Element(name, attributes);
      if (open.length <= MAX_DEPTH || name === 'img' || name === 'br') current().nodes.push(element);
      else if (BLOCK.test(name)) current().nodes.push(new Element('br'));
      open.push(element);
    },
    ontext: (text) => current().nodes.push(text),
    onclosetag: () => open.pop(),
  }).end(html);
  return root;
}

class HtmlReader {
  readonly #scope: HtmlScope;

  constructor(scope: HtmlScope) {
    this.#scope = scope;
  }

  blocks(element: Element, inherited: Inherited): Block[] {
    const flow = new Flow();
    this.#inside(element, flow, inherited);
    return flow.finish();
  }

  #inside({ nodes }: Element, flow: Flow, inherited: Inherited): void {
    for (const node of nodes) {
      if (typeof node !== 'string') this.#element(node, flow, inherited);
      else if (inherited.isPreformatted) flow.write(node.replaceAll('\r', ''), inherited);
      else {
        const text = node.replace(INVISIBLE, '').replace(/\s+/g, ' ');
        flow.write(flow.lastCharacter.trim() ? text : text.trimStart(), inherited);
      }
    }
  }

  #element(element: Element, flow: Flow, outer: Inherited): void {
    const { name } = element;
    if (UNSHOWN.test(name) || !this.#isShown(element)) return;
    const style = element.get('style') ?? '';
    const background = element.get('background') ?? BACKGROUND_STYLE.exec(style)?.[1];
    if (background) flow.float(this.#scope.picture(background));
    const inherited = {
      ...outer,
      isStruck: outer.isStruck || /^(s|del|strike)$/.test(name) || style.includes('line-through'),
      isRaised: outer.isRaised || name === 'sup',
      isPreformatted: outer.isPreformatted || name === 'pre' || /white-space\s*:\s*pre/.test(style),
    };

    if (name === 'br') flow.breakLine();
    else if (name === 'img') flow.add(this.#scope.picture(element.get('src') ?? ''));
    else if (name === 'svg') this.#scope.leftOut.add('shapes');
    else if (name === 'video' || name === 'audio') this.#scope.leftOut.add('media');
    else if (name === 'ul' || name === 'ol') this.#list(element, flow, inherited);
    else if (name === 'table' && holdsData(element)) flow.add(this.#table(element, inherited));
    else if (name === 'blockquote' && element.get('type') === 'cite') flow.add(quoted(this.blocks(element, inherited)));
    else if (name === 'a') {
      flow.link(element.get('href')?.trim());
      this.#inside(element, flow, inherited);
      flow.link();
    } else if (BLOCK.test(name) || /^h[1-6]$/.test(name)) {
      flow.start({ heading: Number(name.slice(1)) || undefined });
      this.#inside(element, flow, inherited);
      flow.start();
    } else this.#inside(element, flow, inherited);
  }

  #isShown(element: Element): boolean {
    if (element.get('hidden') === undefined && !HIDDEN_STYLE.test(element.get('style') ?? '')) return true;
    if (element.text.trim()) this.#scope.leftOut.add('hidden-text');
    this.#scope.leftOut.add('hidden-shapes', { count: element.descendants('img').length });
    return false;
  }

  #list(list: Element, flow: Flow, outer: Inherited): void {
    const inherited = { ...outer, listLevel: outer.listLevel + 1 };
    let next = list.integer('start') ?? 1;
    for (const item of list.nodes) {
      if (typeof item === 'string') flow.write(item.trim());
      else if (item.name !== 'li') this.#element(item, flow, inherited);
      else if (this.#isShown(item)) {
        const number = item.integer('value') ?? next;
        const marker = list.name === 'ol' ? `${numeral(number, list.get('type'))}.` : BULLET;
        flow.start();
        flow.add(labelled('  '.repeat(outer.listLevel) + marker, this.blocks(item, inherited)));
        next = number + 1;
      }
    }
  }

  #table(element: Element, inherited: Inherited): Block[] {
    const table = new Table();
    /** For each column, the first row that no cell from above reaches into. */
    const freeFrom: number[] = [];
    const rows = element.descendants('tr').filter((row) => this.#isShown(row));
    for (const [index, row] of rows.entries()) {
      table.startRow();
      for (const cell of cellsOf(row).filter((it) => this.#isShown(it))) {
        while ((freeFrom[table.column] ?? 0) > index) table.addCell([]);
        const from = table.column;
        table.addCell(this.blocks(cell, inherited), Math.max(1, cell.integer('colspan') ?? 1));
        for (let column = from; column < table.column; column++)
          freeFrom[column] = index + (cell.integer('rowspan') ?? 1);
      }
    }
    return [...element.children('caption').flatMap((it) => this.blocks(it, inherited)), ...table.finish()];
  }
}

const cellsOf = (row: Element): Element[] => row.children().filter(({ name }) => name === 'td' || name === 'th');

/** Most tables in mail only arrange the page. One of data has text side by side, all in cells, and no table inside. */
function holdsData(table: Element): boolean {
  if (table.descendants('table').length) return false;
  const rows = table.descendants('tr').map(cellsOf);
  if (!rows.some((cells) => cells.filter(({ text }) => text.trim()).length > 1)) return false;
  const letters = (parts: Element[]): number =>
    parts.reduce((sum, { text }) => sum + text.replace(/\s/g, '').length, 0);
  return letters([...rows.flat(), ...table.children('caption')]) === letters([table]);
}

/** An earlier mail in a reply, marked as plain text marks it. */
function quoted(blocks: Block[]): Block[] {
  return blocks.map((block) =>
    block.type === 'paragraph' ? { ...block, text: block.text.replace(/^/gm, '> ') } : block,
  );
}
