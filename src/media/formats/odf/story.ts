// OpenDocument's paragraphs, lists, tables and shapes, which its texts, slides and sheets share.
import type { Block } from '../../contents.ts';
import { comment, type Emphasis, Flow, labelled, type ParagraphStyle } from '../flow.ts';
import { type Frame, inReadingOrder } from '../shape-order.ts';
import { cellText, Table } from '../table.ts';
import type { Tally } from '../tally.ts';
import { type Element, tooComplex } from '../xml.ts';
import type { Package } from './package.ts';
import { Counter, LIST_LEVELS, propertyOf, type Styles } from './styles.ts';

const SHAPE =
  /^(frame|g|custom-shape|rect|ellipse|circle|line|connector|polygon|polyline|regular-polygon|path|caption|measure|control|scene)$/;
/** Templates, declarations and descriptions, whose text is not on the page. */
const UNSHOWN =
  /-source$|-decls$|^(forms|number|ruby-text|desc|script|event-listeners|notes|par|seq|enhanced-geometry)$/;
const METAFILE = /\.(svm|emf|wmf|pdf|eps)$/i;
const MAX_REPEATS = 100;
const MILLIMETRES: Record<string, number> = { mm: 1, cm: 10, in: 25.4, pt: 25.4 / 72, pc: 25.4 / 6 };

interface TextStyle extends Emphasis {
  isHidden?: boolean;
}

interface ListPlace {
  style?: Element;
  counter: Counter;
  level: number;
}

export const isShape = ({ name }: Element): boolean => SHAPE.test(name);
export const timesOf = (element: Element, what: 'rows' | 'columns'): number =>
  Math.max(1, element.integer(`number-${what}-repeated`) ?? 1);

export class Story {
  /** Footnotes and endnotes, in the order in which the text refers to them. */
  readonly notes: Block[][] = [];
  /** The master pages that paragraphs and tables ask for. */
  readonly masters = new Set<string>();
  readonly #package: Package;
  readonly #styles: Styles;
  readonly #leftOut: Tally;
  readonly #headings = new Counter();
  /** By a list's id, and by its style, for the lists that continue it. */
  readonly #counters = new Map<string | Element | undefined, Counter>();
  /** Some programs leave deleted text in its place, between two marks. */
  readonly #deletions = new Set<string | undefined>();
  #isDeleted = false;

  constructor(file: Package, styles: Styles, leftOut: Tally) {
    this.#package = file;
    this.#styles = styles;
    this.#leftOut = leftOut;
  }

  blocks(elements: Element[], heading?: number): Block[] {
    const flow = new Flow();
    for (const element of elements) this.read(element, flow, { heading });
    return flow.finish();
  }

  read(element: Element, flow: Flow, given: ParagraphStyle = {}, list?: ListPlace): void {
    const { name } = element;
    if (name === 'p' || name === 'h') this.#paragraph(element, flow, given, list);
    else if (name === 'list') this.#list(element, flow, given, list);
    else if (name === 'table') this.endTable(element, new Table(), flow);
    else if (name === 'tracked-changes') this.#trackedChanges(element);
    else if (name === 'section' && isHiddenSection(element)) this.#leftOut.add('hidden-text');
    else if (name === 'change-start' || name === 'change-end') this.#inline(element, flow, {});
    else if (isShape(element)) flow.after(this.shape(element));
    else if (!UNSHOWN.test(name)) for (const child of element.children()) this.read(child, flow, given, list);
  }

  addRow(row: Element, table: Table): void {
    if (/collapse|filter/.test(row.get('visibility') ?? '')) {
      this.#leftOut.add('hidden-rows');
      return;
    }
    const cells = row.children().map((cell) => ({
      blocks: cell.name === 'table-cell' ? this.blocks(cell.children()) : [],
      times: Math.min(timesOf(cell, 'columns'), MAX_REPEATS),
    }));
    const rows = Math.min(timesOf(row, 'rows'), MAX_REPEATS);
    for (const { blocks, times } of cells) {
      const copies = rows * times - 1;
      if (copies && !this.#package.budget.spend(copies, copies * cellText(blocks).length)) throw tooComplex();
    }
    for (let copy = 0; copy < rows; copy++) {
      table.startRow();
      for (const { blocks, times } of cells) for (let i = 0; i < times; i++) table.addCell(blocks);
    }
  }

  /** Adds the rows that `element` still has to `table`, and that to `flow`. */
  endTable(element: Element, table: Table, flow: Flow): void {
    this.#noteMaster(this.#styles.chain('table', element.get('style-name')));
    for (const row of element.descendants('table-row')) this.addRow(row, table);
    flow.start();
    flow.add(table.finish());
  }

  /** The shapes of a slide or a group, in reading order. */
  shapes(elements: Element[]): Block[] {
    const shapes = elements.flatMap((it) => (it.name === 'a' ? it.children() : it)).filter(isShape);
    return inReadingOrder(
      shapes.map((it) => ({ blocks: this.shape(it), frame: frameOf(it), isTitle: it.get('class') === 'title' })),
    );
  }

  shape(element: Element): Block[] {
    const { name } = element;
    if (element.flag('placeholder')) return [];
    if (/^(none|printer)$/.test(element.get('display') ?? '')) {
      this.#leftOut.add('hidden-shapes');
      return [];
    }
    if (name === 'g') return this.shapes(element.children());
    const style = this.#styles.chain('graphic', element.get('style-name'));
    const fill = this.#styles.fillPicture(style, 'graphic');
    const picture = fill ? this.#package.picture(fill, this.#leftOut) : [];
    const heading = element.get('class') === 'title' ? 1 : undefined;
    if (name === 'frame') return [...picture, ...this.#frame(element, style, heading)];
    if (!element.get('class')) this.#leftOut.add(name === 'control' ? 'objects' : 'shapes');
    return [...picture, ...this.blocks(element.children(), heading)];
  }

  comment(annotation: Element, place?: string): Block[] {
    return comment(this.blocks(annotation.children()), annotation.child('creator')?.text, place);
  }

  /** A frame's children are forms of one thing, the best first. */
  #frame(frame: Element, style: Element[], heading: number | undefined): Block[] {
    const [box, table, object] = [
      frame.child('text-box'),
      frame.child('table'),
      frame.child('object') ?? frame.child('object-ole'),
    ];
    if (box) return this.blocks(box.children(), heading);
    if (table) return this.blocks([table]);
    const figure = object && this.#package.object(object.get('href'), this.#leftOut);
    if (figure) return figure;
    if (object || frame.child('floating-frame') || frame.child('applet')) this.#leftOut.add('objects');
    if (frame.child('plugin')) this.#leftOut.add('media');

    const images = frame.children('image');
    const image = images.find((it) => !METAFILE.test(it.get('href') ?? '')) ?? images[0];
    if (!image) return [];
    if (/[1-9]/.test(propertyOf(style, 'graphic', 'clip') ?? '')) this.#leftOut.add('crops');
    return [...this.#package.picture(image.get('href'), this.#leftOut), ...this.blocks(image.children())];
  }

  #paragraph(element: Element, flow: Flow, given: ParagraphStyle, list: ListPlace | undefined): void {
    if (element.children('hidden-paragraph').some((it) => it.flag('is-hidden'))) {
      this.#leftOut.add('hidden-text');
      return;
    }
    const chain = this.#styles.chain('paragraph', element.get('style-name'));
    this.#noteMaster(chain);
    const level = Math.min(Math.max(element.integer('outline-level') ?? 1, 1), LIST_LEVELS);
    const isHeading = element.name === 'h';
    const heading = isHeading || chain.some((style) => style.get('name') === 'Title') ? level : given.heading;
    const optsOut = element.flag('is-list-header') || chain.some((style) => style.get('list-style-name') === '');
    const outline = isHeading && !list && !optsOut ? this.#styles.find('outline-style', '') : undefined;
    flow.start({ ...given, heading, marker: outline ? this.#headings.next(outline, level - 1) : given.marker });
    this.#inside(element, flow, styleOf(chain, {}));
  }

  #noteMaster([style]: Element[]): void {
    const master = style?.get('master-page-name');
    if (master) this.masters.add(master);
  }

  #list(element: Element, flow: Flow, { heading }: ParagraphStyle, outer: ListPlace | undefined): void {
    const ofParagraph = (): string | undefined =>
      this.#styles
        .chain('paragraph', element.child('list-item', 'p')?.get('style-name'))
        .map((style) => style.get('list-style-name'))
        .find(Boolean);
    const style =
      this.#styles.find('list-style', element.get('style-name')) ??
      outer?.style ??
      this.#styles.find('list-style', ofParagraph());
    const continued = element.get('continue-list') ?? (element.flag('continue-numbering') ? style : undefined);
    const counter = outer?.counter ?? (continued ? this.#counters.get(continued) : undefined) ?? new Counter();
    this.#counters.set(element.get('id'), counter).set(style, counter);
    const level = Math.min(outer ? outer.level + 1 : 0, LIST_LEVELS - 1);
    for (const item of element.children()) {
      const children = item.children().filter(({ name }) => name !== 'number' && name !== 'soft-page-break');
      for (const [index, child] of children.entries()) {
        const isMarked = index === 0 && item.name === 'list-item' && child.name !== 'list';
        const marker = isMarked ? counter.next(style, level, item.integer('start-value')) : undefined;
        this.read(child, flow, { heading, marker, level }, { style, counter, level });
      }
    }
  }

  #inside({ nodes }: Element, flow: Flow, style: TextStyle): void {
    for (const node of nodes) {
      if (typeof node !== 'string') this.#inline(node, flow, style);
      else if (!style.isHidden && !this.#isDeleted) flow.write(node.replace(/[ \t\r\n]+/g, ' '), style);
      else if (style.isHidden && node.trim()) this.#leftOut.add('hidden-text');
    }
  }

  #inline(element: Element, flow: Flow, style: TextStyle): void {
    const { name } = element;
    const isGone = style.isHidden || this.#isDeleted;
    if (name === 'change-start' || name === 'change-end') {
      if (this.#deletions.has(element.get('change-id'))) this.#isDeleted = name === 'change-start';
    } else if (name === 'span') {
      this.#inside(element, flow, styleOf(this.#styles.chain('text', element.get('style-name')), style));
    } else if (name === 'hidden-text') this.#inside(element, flow, { isHidden: element.flag('is-hidden') });
    else if (name === 'a') {
      flow.link(element.get('href'));
      this.#inside(element, flow, style);
      flow.link();
    } else if (isGone) {
      if (isShape(element) && style.isHidden) this.#leftOut.add('hidden-shapes');
    } else if (name === 's') flow.write(' ');
    else if (name === 'tab') flow.write('\t');
    else if (name === 'line-break') flow.breakLine();
    else if (name === 'note') this.#note(element, flow);
    else if (name === 'annotation') flow.after(this.comment(element));
    else if (isShape(element)) this.#anchored(element, flow);
    // On a slide, a field that is filled in as it is shown holds a hint such as "<number>".
    else if (!UNSHOWN.test(name) && !(name === 'page-number' && element.text.startsWith('<')))
      this.#inside(element, flow, style);
  }

  #anchored(shape: Element, flow: Flow): void {
    const blocks = this.shape(shape);
    const [only, second] = blocks;
    if (shape.get('anchor-type') !== 'as-char') flow.float(blocks);
    else if (shape.child('object') && only?.type === 'paragraph' && !second) flow.write(only.text);
    else flow.add(blocks);
  }

  #note(note: Element, flow: Flow): void {
    const mark = `[${note.child('note-citation')?.text ?? this.notes.length + 1}]`;
    flow.write(mark);
    this.notes.push(labelled(mark, this.blocks(note.child('note-body')?.children() ?? [])));
  }

  #trackedChanges(changes: Element): void {
    for (const region of changes.children().filter((it) => it.child('deletion'))) {
      this.#leftOut.add('deletions');
      this.#deletions.add(region.get('id'));
    }
  }
}

export const isHiddenSection = (section: Element): boolean =>
  section.get('display') === 'none' || Boolean(section.flag('is-hidden'));

function styleOf(chain: Element[], outer: TextStyle): TextStyle {
  const [display, strike, position] = ['display', 'text-line-through-style', 'text-position'].map((name) =>
    propertyOf(chain, 'text', name),
  );
  return {
    isHidden: display ? display === 'none' : outer.isHidden,
    isStruck: strike ? strike !== 'none' : outer.isStruck,
    isRaised: position ? /^(super|[1-9])/.test(position) : outer.isRaised,
  };
}

function frameOf(shape: Element): Frame | undefined {
  const length = (name: string): number => {
    const text = shape.get(name) ?? '';
    return Number.parseFloat(text) * (MILLIMETRES[text.slice(-2)] ?? 1);
  };
  const frame = { x: length('x'), y: length('y'), width: length('width'), height: length('height') };
  return Object.values(frame).every(Number.isFinite) ? frame : undefined;
}
