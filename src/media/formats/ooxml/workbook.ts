// An Excel file's contents: a page for each visible sheet.
import type { Block, Contents } from '../../contents.ts';
import type { Archive } from '../archive.ts';
import { comment, paragraph } from '../flow.ts';
import { type LazyPage, manyPages } from '../pages.ts';
import { MAX_COLUMNS, type Place, placeOf, type Row, Sheet } from '../sheet.ts';
import { cellText } from '../table.ts';
import { Tally } from '../tally.ts';
import type { Element } from '../xml.ts';
import { Cells, stringOf, unescaped } from './cells.ts';
import { Drawings } from './drawing.ts';
import { Part } from './part.ts';

interface Shared {
  cells: Cells;
  /** The authors of comments, by id. */
  people: Map<string | undefined, string | undefined>;
}

export async function openWorkbook(archive: Archive): Promise<Contents> {
  const workbook = await Part.main(archive, 'xl/workbook.xml');
  const leftOut = new Tally();
  leftOut.add('layout');
  const root = await workbook.xml();
  const people = (await workbook.optional('person', leftOut))?.children() ?? [];
  const shared = {
    cells: await Cells.of(workbook, root.child('workbookPr')?.flag('date1904') ?? false, leftOut),
    people: new Map(people.map((it) => [it.get('id'), it.get('displayName')])),
  };
  // WPS Office keeps the pictures in cells in a part of its own.
  leftOut.add('objects', { count: workbook.relationships('cellImage').length });

  const pages = new Map<string, LazyPage>();
  for (const entry of root.child('sheets')?.children('sheet') ?? []) {
    const [name, relationship] = [entry.get('name') ?? '', workbook.relationship(entry.prefixed('id'))];
    const read: LazyPage['read'] = async (onPage) =>
      new Worksheet(name, await workbook.follow(relationship), shared, onPage).read();
    if (/hidden/i.test(entry.get('state') ?? '')) leftOut.add('hidden-sheets', { name });
    else pages.set(relationship?.target ?? name, { name, read });
  }
  return manyPages([...pages.values()], leftOut);
}

class Worksheet {
  readonly #sheet: Sheet;
  readonly #part: Part;
  readonly #shared: Shared;
  readonly #leftOut: Tally;
  readonly #hiddenRows = new Set<number>();
  #row = -1;

  constructor(name: string, part: Part, shared: Shared, leftOut: Tally) {
    this.#sheet = new Sheet(name, leftOut);
    this.#part = part;
    this.#shared = shared;
    this.#leftOut = leftOut;
  }

  async read(): Promise<Block[]> {
    const [sheet, part, leftOut] = [this.#sheet, this.#part, this.#leftOut];
    const root = await part.xml((element, ancestors) => ancestors.length === 2 && this.#take(element));
    leftOut.add('objects', { count: root.descendants('control').length });
    for (const object of root.descendants('oleObject')) {
      leftOut.add('objects', { name: object.get('progId') });
      const preview = object.child('objectPr');
      if (preview?.get('id'))
        sheet.addDrawing(part.picture(preview.get('id'), leftOut), cornerOf(preview.child('anchor', 'from')));
    }
    const background = root.child('picture');
    if (background) sheet.addDrawing(part.picture(background.get('id'), leftOut));
    await leftOut.attempt('drawings', () => this.#readDrawings());
    await this.#readComments();
    await leftOut.attempt('a header or footer', () => this.#readMargins(root));
    return sheet.finish();
  }

  /** The header and footer of the printed sheet. */
  async #readMargins(root: Element): Promise<void> {
    const lines = (root.child('headerFooter')?.children() ?? []).map(({ text }) => marginText(text));
    for (const line of new Set(lines)) if (line) this.#sheet.addMargin([paragraph(line)]);
    const relationship = this.#part.relationship(root.child('legacyDrawingHF')?.get('id'));
    if (!relationship) return;
    const pictures = await this.#part.follow(relationship);
    for (const { id } of pictures.relationships('image')) this.#sheet.addRemark(pictures.picture(id, this.#leftOut));
  }

  #take(element: Element): boolean {
    const { name } = element;
    if (name === 'row') this.#addRow(element);
    else if (name === 'col') {
      if (element.flag('hidden') || Number(element.get('width')) === 0)
        this.#sheet.hideColumns((element.integer('min') ?? 1) - 1, (element.integer('max') ?? 0) - 1);
    } else if (name === 'mergeCell') {
      const [from, to] = (element.get('ref') ?? '').split(':').map(placeOf);
      if (from && to) this.#sheet.merge(from, to);
    } else if (name === 'hyperlink') {
      const [address, target] = [element.get('ref'), this.#part.relationship(element.prefixed('id'))?.target];
      if (target && this.#isShown(address)) this.#sheet.addRemark([paragraph(`[Link in ${address}] ${target}`)]);
    } else return false;
    return true;
  }

  #isShown(address: string | undefined): boolean {
    const place = placeOf(address);
    return !place || !(this.#hiddenRows.has(place.row) || this.#sheet.isHiddenColumn(place.column));
  }

  #addRow(element: Element): void {
    const { cells } = this.#shared;
    // Rows and cells may leave out their addresses, and then follow the one before.
    this.#row = (element.integer('r') ?? this.#row + 2) - 1;
    const isHidden = element.flag('hidden');
    if (isHidden) this.#hiddenRows.add(this.#row);
    const row: Row = [];
    let column = -1;
    for (const cell of element.children('c')) {
      column = placeOf(cell.get('r'))?.column ?? column + 1;
      const picture = cells.picture(cell, this.#leftOut);
      const text = picture ? cellText(picture) : cells.text(cell, this.#leftOut);
      if (text && column < MAX_COLUMNS) row[column] = text;
      if (picture && !isHidden && !this.#sheet.isHiddenColumn(column))
        this.#sheet.addDrawing(picture, { row: this.#row, column });
    }
    this.#sheet.addRow(this.#row, row, { isHidden });
  }

  async #readDrawings(): Promise<void> {
    const part = await this.#part.related('drawing');
    if (!part) return;
    const drawings = await Drawings.of(part, this.#leftOut);
    await part.xml((anchor, ancestors) => {
      if (ancestors.length !== 1) return false;
      const [from, to] = [cornerOf(anchor.child('from')), cornerOf(anchor.child('to'))];
      const isInHiddenRow = from && this.#hiddenRows.has(from.row) && (!to || to.row <= from.row + 1);
      if (isInHiddenRow) this.#leftOut.add('hidden-shapes');
      else this.#sheet.addDrawing(drawings.read(anchor), from);
      return true;
    });
  }

  /** A threaded comment is also stored as a note, for older programs. */
  async #readComments(): Promise<void> {
    const threads = (await this.#part.optional('threadedComment', this.#leftOut))?.children('threadedComment') ?? [];
    const notes = await this.#part.optional('comments', this.#leftOut);
    const authors = notes?.child('authors')?.children() ?? [];
    const add = (element: Element, author: string | undefined): void => {
      const [address, body] = [element.get('ref'), element.child('text')];
      const text = (body && element.name === 'comment' ? stringOf(body) : body?.text)?.trim();
      if (text && this.#isShown(address)) this.#sheet.addRemark(comment([paragraph(text)], author, address));
    };
    for (const thread of threads) add(thread, this.#shared.people.get(thread.get('personId')));
    const threaded = new Set(threads.map((thread) => thread.get('ref')));
    for (const note of notes?.descendants('comment') ?? []) {
      if (!threaded.has(note.get('ref'))) add(note, authors[note.integer('authorId') ?? 0]?.text);
    }
  }
}

/** Without its codes for fonts and colours, and without the sections that only number the page. */
function marginText(coded: string): string {
  const sections = coded
    .replaceAll('&&', '\0')
    .split(/&[LCR]/)
    .filter((section) => !section.includes('&P'));
  const words = sections.map((section) =>
    section
      .replace(/&("[^"]*"|K.{6}|\d+|.)/g, '')
      .replaceAll('\0', '&')
      .trim(),
  );
  return unescaped(words.filter(Boolean).join(' | '));
}

function cornerOf(marker: Element | undefined): Place | undefined {
  const index = (name: string): number => Number.parseInt(marker?.child(name)?.text ?? '', 10) || 0;
  return marker && { row: index('row'), column: index('col') };
}
