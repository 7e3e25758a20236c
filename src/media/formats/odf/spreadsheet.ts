// An OpenDocument spreadsheet's contents: a page for each visible sheet. Its cells are stored as they are shown.
import type { Block, Contents } from '../../contents.ts';
import type { Archive } from '../archive.ts';
import { type LazyPage, manyPages, readPage } from '../pages.ts';
import { addressOf, MAX_COLUMNS, type Row, Sheet } from '../sheet.ts';
import { cellText } from '../table.ts';
import { Tally } from '../tally.ts';
import type { Element } from '../xml.ts';
import { Package } from './package.ts';
import { isShape, Story, timesOf } from './story.ts';
import { propertyOf } from './styles.ts';

const VALUES = ['string-value', 'date-value', 'time-value', 'boolean-value', 'value'];

export async function openSpreadsheet(archive: Archive): Promise<Contents> {
  const file = await Package.open(archive);
  const pages: LazyPage[] = [];
  let reader: SheetReader | undefined;
  await file.readBody((element, ancestors) => {
    const table = ancestors[0] ?? element;
    if (table.name !== 'table') return !ancestors.length;
    const isOwn = ancestors.every(({ name }) => !/cell$|^shapes$/.test(name));
    if (!isOwn || !/^(table|table-row|table-column|shapes)$/.test(element.name)) return false;

    const style = file.styles.chain('table', table.get('style-name'));
    if (propertyOf(style, 'table', 'display') === 'false') {
      if (element === table) file.leftOut.add('hidden-sheets', { name: table.get('name') });
      return true;
    }
    reader ??= new SheetReader(table.get('name') ?? '', file);
    reader.take(element);
    if (element === table) {
      pages.push(reader.finish(file.master(style[0]?.get('master-page-name'))));
      reader = undefined;
    }
    return true;
  });
  return manyPages(pages, file.leftOut);
}

const isHidden = (element: Element): boolean => (element.get('visibility') ?? 'visible') !== 'visible';

class SheetReader {
  readonly #leftOut = new Tally();
  readonly #sheet: Sheet;
  readonly #story: Story;
  readonly #file: Package;
  #rows = 0;
  #columns = 0;

  constructor(name: string, file: Package) {
    this.#sheet = new Sheet(name, this.#leftOut, file.budget);
    this.#story = new Story(file, file.styles, this.#leftOut);
    this.#file = file;
  }

  take(element: Element): void {
    if (element.name === 'table-row') this.#addRow(element);
    else if (element.name === 'shapes') this.#sheet.addDrawing(this.#story.shapes(element.children()));
    else if (element.name === 'table-column') {
      const first = this.#columns;
      this.#columns += timesOf(element, 'columns');
      if (isHidden(element)) this.#sheet.hideColumns(first, this.#columns - 1);
    }
  }

  finish(master: Element | undefined): LazyPage {
    // Every new sheet has its own name and "Page 1" there, which say nothing.
    const isOwn = (line: Element): boolean =>
      !line.descendants('sheet-name').length && !line.descendants('page-number').length;
    const story = new Story(this.#file, this.#file.masterStyles, this.#leftOut);
    for (const margin of master?.children().filter((it) => it.flag('display') !== false) ?? []) {
      this.#sheet.addMargin(story.blocks(margin.descendants('p').filter(isOwn)));
    }
    let blocks: Block[] | undefined;
    return readPage(this.#sheet.name, () => (blocks ??= this.#sheet.finish()), this.#leftOut);
  }

  #addRow(element: Element): void {
    if (this.#sheet.isOverBudget) return;
    const cells: Row = [];
    let column = 0;
    for (const cell of element.children()) {
      const end = Math.min(column + timesOf(cell, 'columns'), MAX_COLUMNS);
      const text = cell.name === 'table-cell' ? this.#textOf(cell) : '';
      if (text && isHidden(element)) cells[0] = text;
      else if (text) for (let at = column; at < end; at++) cells[at] = text;
      if (!isHidden(element) && !this.#sheet.isHiddenColumn(column)) this.#addExtras(cell, column);
      column = end;
    }
    const times = timesOf(element, 'rows');
    this.#sheet.addRow(this.#rows, cells, { isHidden: isHidden(element), times });
    this.#rows += times;
  }

  #textOf(cell: Element): string {
    const lines = cell.children().filter(({ name }) => name === 'p' || name === 'h' || name === 'list');
    if (lines.length) {
      const text = cellText(this.#story.blocks(lines));
      const style = this.#file.styles.chain('table-cell', cell.get('style-name'));
      const isStruck = (propertyOf(style, 'text', 'text-line-through-style') ?? 'none') !== 'none';
      return text && isStruck && !text.includes('~~') ? `~~${text}~~` : text;
    }
    // Scripts write values and formulas without the text that a spreadsheet program would add.
    const value = VALUES.map((name) => cell.get(name)).find((it) => it !== undefined);
    const formula = value === undefined ? cell.get('formula') : undefined;
    if (formula) this.#leftOut.add('formulas');
    return value ?? formula?.replace(/^\w+:/, '') ?? '';
  }

  #addExtras(cell: Element, column: number): void {
    const place = { row: this.#rows, column };
    for (const child of cell.children()) {
      if (child.name === 'annotation') this.#sheet.addRemark(this.#story.comment(child, addressOf(place)));
      else if (isShape(child) || child.name === 'a') this.#sheet.addDrawing(this.#story.shapes([child]), place);
    }
  }
}
