// A worksheet's part: its rows by their numbers, and the XML around them.
import type { XmlElement } from '@rgrove/parse-xml';
import { rangeOf, rangeText, translate } from './formula.ts';
import type { Package, XmlPart } from './package.ts';
import { type Cell, type Formula, hasContent, Row } from './row.ts';
import {
  addChild,
  child,
  children,
  DECLARATION,
  extract,
  isTrue,
  localName,
  parse,
  prefixOf,
  serialize,
  tag,
} from './xml.ts';

export interface FormulaCell {
  row: number;
  column: number;
  cell: Cell;
  formula: Formula;
}

export class Worksheet implements XmlPart {
  readonly title: string;
  readonly path: string;
  /** The worksheet's XML, with `sheetData` left empty. */
  readonly root: XmlElement;
  readonly tables: XmlPart[];
  /** Only the rows that the file has, in no order. */
  readonly rows = new Map<number, Row>();
  isChanged = false;
  readonly #data: XmlElement;

  constructor(archive: Package, path: string, title: string) {
    this.title = title;
    this.path = path;
    this.tables = archive.relationships(path, 'table').map((table) => archive.xml(table.path));
    // The anchor of a form control has `row` elements too, so only those of `sheetData` are taken out.
    const xml = archive.text(path);
    const [section = ''] = /<((?:[\w.-]+:)?sheetData)\b.*<\/\1\s*>/s.exec(xml) ?? [];
    const { items } = section ? extract(section, 'row') : { items: [] };
    this.root = parse(section ? xml.replace(section, () => section.replace(/\/?>.*/s, '/>')) : xml);
    const data = child(this.root, 'sheetData');
    if (!data) throw new Error(`The part ${path} has no cells.`);
    this.#data = data;

    let number = 0;
    for (const source of items) {
      number = Number(/^[^>]*\sr\s*=\s*["'](\d+)/.exec(source)?.[1] ?? number + 1);
      if (this.rows.has(number)) throw new Error(`The part ${path} has row ${number} twice.`);
      this.rows.set(number, new Row(source));
    }
    this.#spellOutSharedFormulas();
  }

  /** The title as references are matched against it. */
  get key(): string {
    return this.title.toLowerCase();
  }

  get prefix(): string {
    return prefixOf(this.#data);
  }

  cellAt(row: number, column: number): Cell | undefined {
    return this.rows.get(row)?.cells.get(column);
  }

  /** Adds the row if the file lacks it. */
  ensureRow(number: number): Row {
    const row = this.rows.get(number) ?? new Row();
    this.rows.set(number, row);
    return row;
  }

  /** Adds the cell if the file lacks it, in the style that its row or its column showed there. */
  ensureCell(number: number, column: number): Cell {
    const { cells, attributes } = this.ensureRow(number);
    let cell = cells.get(column);
    if (!cell) {
      const style = isTrue(attributes.customFormat) ? attributes.s : this.#columnAt(column)?.attributes.style;
      cell = { attributes: style ? { s: style } : {} };
      cells.set(column, cell);
    }
    return cell;
  }

  /** The columns that hold anything in these rows. Cells with only a format do not count. */
  usedColumns(first = 1, last = Number.POSITIVE_INFINITY): Set<number> {
    const used = new Set<number>();
    for (const [row, { cells }] of this.rows) {
      if (row >= first && row <= last) for (const [column, cell] of cells) if (hasContent(cell)) used.add(column);
    }
    return used;
  }

  *formulas(): Generator<FormulaCell> {
    for (const [row, content] of this.rows) {
      if (!content.hasFormula) continue;
      for (const [column, cell] of content.cells) if (cell.formula) yield { row, column, cell, formula: cell.formula };
    }
  }

  /** A column that has settings already keeps them. */
  setWidth(column: number, width: number): void {
    if (this.#columnAt(column)) return;
    const columns = child(this.root, 'cols') ?? addChild(this.root, 'cols', {}, (it) => localName(it) === 'sheetData');
    const attributes = { min: String(column), max: String(column), width: String(width), customWidth: '1' };
    addChild(columns, 'col', attributes, (it) => Number(it.attributes.min) > column);
  }

  /** Some programs read no further than the `dimension` says. */
  extendDimension(row: number, column: number): void {
    const dimension = child(this.root, 'dimension');
    const range = rangeOf(dimension?.attributes.ref);
    if (!dimension || !range) return;
    const [bottom, right] = [Math.max(range.bottom, row), Math.max(range.right, column)];
    dimension.attributes.ref = rangeText({ ...range, bottom, right });
  }

  toXml(): string {
    const rows = [...this.rows].sort(([a], [b]) => a - b).map(([number, row]) => row.toXml(number, this.prefix));
    const content = this.root.children.map((node) =>
      node === this.#data ? tag(this.#data.name, this.#data.attributes, rows.join('')) : serialize(node),
    );
    return DECLARATION + tag(this.root.name, this.root.attributes, content.join(''));
  }

  #columnAt(column: number): XmlElement | undefined {
    return children(child(this.root, 'cols')).find(
      ({ attributes: { min, max } }) => Number(min) <= column && column <= Number(max),
    );
  }

  /** Excel stores a formula that was filled down only in its first cell. */
  #spellOutSharedFormulas(): void {
    const shared = [...this.formulas()].filter(({ formula }) => formula.attributes.t === 'shared');
    const firsts = new Map(
      shared.filter(({ formula }) => formula.attributes.ref).map((it) => [it.formula.attributes.si, it]),
    );
    for (const { row, column, formula } of shared) {
      const first = firsts.get(formula.attributes.si);
      if (!first) continue;
      first.formula.group ??= { isSplit: false };
      formula.group = first.formula.group;
      formula.text ||= translate(first.formula.text, row - first.row, column - first.column);
    }
  }
}
