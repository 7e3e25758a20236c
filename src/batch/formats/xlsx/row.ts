// A row of a worksheet and its cells, as the file stores them.
import type { XmlElement } from '@rgrove/parse-xml';
import { address, columnOf } from './formula.ts';
import { type Attributes, child, children, escapeText, localName, parse, serialize, tag } from './xml.ts';

export interface Formula {
  /** In full, also where the file shares it between cells. */
  text: string;
  attributes: Attributes;
  /** The cells that share a formula. When one of them changes or moves, each gets a formula of its own. */
  group?: { isSplit: boolean };
}

export interface Cell {
  /** Without the address. `s` is its style, and `t` its type. */
  attributes: Attributes;
  formula?: Formula;
  value?: string;
  /** The text of an inline string. */
  text?: string;
  /** The XML of an inline string and of extensions. */
  rest?: string;
}

export class Row {
  /** The XML as it was read. It is written back unless the cells have been parsed. */
  #source?: string;
  #attributes: Attributes = {};
  readonly #cells = new Map<number, Cell>();

  constructor(source?: string) {
    this.#source = source;
  }

  /** Without the row's number. */
  get attributes(): Attributes {
    this.#parse();
    return this.#attributes;
  }

  /** The cells, by column. */
  get cells(): Map<number, Cell> {
    this.#parse();
    return this.#cells;
  }

  get hasFormula(): boolean {
    if (this.#source !== undefined) return /<([\w.-]+:)?f[\s/>]/.test(this.#source);
    return [...this.#cells.values()].some(({ formula }) => formula);
  }

  toXml(number: number, prefix: string): string {
    if (this.#source !== undefined) return this.#source;
    const cells = [...this.#cells].sort(([a], [b]) => a - b);
    const content = cells.map(([column, cell]) => cellXml(cell, address(number, column), prefix));
    return tag(`${prefix}row`, { r: String(number), ...this.#attributes }, content.join(''));
  }

  #parse(): void {
    if (this.#source === undefined) return;
    const element = parse(this.#source);
    // `spans` is only a hint, which new cells would make wrong.
    const { r: _number, spans: _spans, ...attributes } = element.attributes;
    this.#attributes = attributes;
    let column = 0;
    for (const cell of children(element, 'c')) {
      column = columnOf(cell.attributes.r ?? '') || column + 1;
      this.#cells.set(column, cellOf(cell));
    }
    this.#source = undefined;
  }
}

export function hasContent(cell: Cell | undefined): boolean {
  return Boolean(cell?.formula || cell?.value || cell?.text);
}

/** The text of a shared or an inline string, without the phonetic guide that Japanese text may have. */
export function stringOf(item: XmlElement): string {
  const runs = [item, ...children(item, 'r')].map((run) => child(run, 't')?.text ?? '');
  return runs
    .join('')
    .replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** The format spells a character that XML forbids as `_xFFFE_`, so text that reads like that is escaped too. */
export function inlineString(text: string, prefix: string): string {
  const spelt = text.replace(
    /_(?=x[\da-f]{4}_)|(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/giu,
    (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
  return tag(
    `${prefix}is`,
    {},
    tag(`${prefix}t`, /^\s|\s$|\n/.test(text) ? { 'xml:space': 'preserve' } : {}, escapeText(spelt)),
  );
}

function cellOf(element: XmlElement): Cell {
  const { r: _address, ...attributes } = element.attributes;
  const cell: Cell = { attributes };
  for (const part of children(element)) {
    const name = localName(part);
    if (name === 'f') cell.formula = { text: part.text, attributes: part.attributes };
    else if (name === 'v') cell.value = part.text;
    else cell.rest = (cell.rest ?? '') + serialize(part);
    if (name === 'is') cell.text = stringOf(part);
  }
  return cell;
}

function cellXml({ attributes, formula, value, rest = '' }: Cell, r: string, prefix: string): string {
  const stored = value === undefined ? '' : tag(`${prefix}v`, {}, escapeText(value));
  return tag(`${prefix}c`, { r, ...attributes }, (formula ? formulaXml(formula, prefix) : '') + stored + rest);
}

function formulaXml({ text, attributes, group }: Formula, prefix: string): string {
  if (!group?.isSplit) return tag(`${prefix}f`, attributes, group && !attributes.ref ? '' : escapeText(text));
  const { t: _type, si: _index, ref: _range, ...others } = attributes;
  return tag(`${prefix}f`, others, escapeText(text));
}
