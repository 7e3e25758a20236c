// One of the texts that make up a Word file: its body, a header, its footnotes or its comments.
import type { Block } from '../../contents.ts';
import { Flow } from '../flow.ts';
import { Table } from '../table.ts';
import type { Tally } from '../tally.ts';
import type { Element } from '../xml.ts';
import { Drawings } from './drawing.ts';
import { equationText } from './math.ts';
import type { Part } from './part.ts';
import { inFont } from './symbols.ts';
import { integerProperty, isOn, property, type RunStyle, type WordStyles } from './word-styles.ts';

const CHARACTERS = new Map([
  ['tab', '\t'],
  ['ptab', '\t'],
  ['noBreakHyphen', '-'],
]);
const DRAWN = /^(drawing|pict|object)$/;
const VML_SHAPE = /^(shape|rect|roundrect|oval|line|polyline|arc|curve)$/;

export interface StoryScope {
  styles: WordStyles;
  leftOut: Tally;
  /** Is given each reference to a footnote, an endnote or a comment. */
  onReference?(reference: Element, flow: Flow): void;
  onSection?(properties: Element): void;
}

/** A field's code comes first, and its result follows. A field within another's code is not shown at all. */
interface Field {
  code: string;
  isInResult: boolean;
}

export class Story {
  readonly #part: Part;
  readonly #scope: StoryScope;
  readonly #fields: Field[] = [];
  #drawings: Drawings;
  /** The paragraph before has a deleted mark at its end, so the next one continues it. */
  #isJoining = false;

  private constructor(part: Part, scope: StoryScope) {
    this.#part = part;
    this.#scope = scope;
    this.#drawings = new Drawings(part, scope.leftOut);
  }

  static async of(part: Part, scope: StoryScope): Promise<Story> {
    const story = new Story(part, scope);
    story.#drawings = await Drawings.of(part, scope.leftOut, { textBox: (content) => story.blocks(content) });
    return story;
  }

  blocks(container: Element): Block[] {
    const flow = new Flow();
    this.#isJoining = false;
    for (const child of container.children()) this.read(child, flow);
    this.#isJoining = false;
    return flow.finish();
  }

  /** `paragraph` has the properties of the paragraph that `element` is in. */
  read(element: Element, flow: Flow, paragraph?: Element): void {
    const { name } = element;
    if (name === 'p') this.#paragraph(element, flow);
    else if (name === 'r') this.#run(element, flow, paragraph);
    else if (name === 'tbl') this.endTable(element, new Table(), flow);
    else if (name === 'del' || name === 'moveFrom') this.#scope.leftOut.add('deletions');
    else if (name === 'oMath' || name === 'oMathPara') flow.write(equationText(element));
    else if (name === 'sectPr') this.#scope.onSection?.(element);
    else if (name === 'altChunk') flow.after(this.#part.picture(element.prefixed('id'), this.#scope.leftOut));
    else if (!name.endsWith('Pr')) {
      const address = this.#part.relationship(element.prefixed('id'))?.target ?? linkIn(element.get('instr'));
      if (address) flow.link(address);
      for (const child of element.children()) this.read(child, flow, paragraph);
      if (address) flow.link();
    }
  }

  addRow(row: Element, table: Table): void {
    const properties = row.child('trPr');
    if (properties?.child('del')) this.#scope.leftOut.add('deletions');
    else if (isOn(properties?.child('hidden'))) this.#scope.leftOut.add('hidden-rows');
    else {
      table.startRow();
      table.addCell([], integerProperty(properties, 'gridBefore') ?? 0);
      for (const cell of row.descendants('tc')) {
        const layout = cell.child('tcPr');
        const isCovered = ['vMerge', 'hMerge'].some(
          (name) => layout?.child(name) && property(layout, name) !== 'restart',
        );
        table.addCell(isCovered ? [] : this.blocks(cell), Math.max(1, integerProperty(layout, 'gridSpan') ?? 1));
      }
    }
  }

  /** Adds the rows that `element` still has to `table`, and that to `flow`. */
  endTable(element: Element, table: Table, flow: Flow): void {
    for (const row of element.descendants('tr')) this.addRow(row, table);
    flow.start();
    flow.add(table.finish());
  }

  #paragraph(element: Element, flow: Flow): void {
    const { styles, onSection } = this.#scope;
    const properties = element.child('pPr');
    const mark = properties?.child('rPr');
    const isMarkGone = Boolean(mark?.child('del') ?? mark?.child('moveFrom')) || styles.run(mark, properties).isHidden;
    const isShown = (run: Element): boolean => !styles.run(run.child('rPr'), properties).isHidden;
    // A paragraph that is deleted or hidden as a whole takes no number from its list.
    const isGone = isMarkGone && !element.children('r').some(isShown) && !element.child('ins');
    if (!this.#isJoining) flow.start(isGone ? {} : styles.paragraph(properties));
    const wasJoining = this.#isJoining;
    this.#isJoining = false;
    for (const child of element.children()) this.read(child, flow, properties);
    this.#isJoining = isGone ? wasJoining : isMarkGone && Boolean(mark?.child('del'));
    // A field that never ends must not hide the results of all later ones.
    while (this.#fields.at(-1)?.isInResult === false) this.#fields.pop();
    const section = properties?.child('sectPr');
    if (section) onSection?.(section);
  }

  #run(run: Element, flow: Flow, paragraph: Element | undefined): void {
    const style = this.#scope.styles.run(run.child('rPr'), paragraph);
    for (const item of run.children()) {
      const field = this.#fields.at(-1);
      if (item.name === 'fldChar') this.#fieldMark(item, flow);
      else if (item.name === 'instrText' && field) field.code += item.text;
      else if (this.#fields.at(-2)?.isInResult === false) continue;
      else if (!style.isHidden || item.name === 'commentReference') this.#runItem(item, flow, style, paragraph);
      else if (item.name === 't' && item.text.trim()) this.#scope.leftOut.add('hidden-text');
      else if (DRAWN.test(item.name)) this.#scope.leftOut.add('hidden-shapes');
    }
  }

  #runItem(item: Element, flow: Flow, style: RunStyle, paragraph: Element | undefined): void {
    const { name } = item;
    if (name === 't') flow.write(inFont(item.text, style.font), style);
    else if (name === 'sym') flow.write(symbolOf(item), style);
    else if (name === 'br' || name === 'cr') flow.breakLine();
    else if (name === 'ruby') for (const base of item.children('rubyBase')) this.read(base, flow, paragraph);
    else if (name === 'contentPart') this.#scope.leftOut.add('shapes');
    else if (name.endsWith('Reference')) this.#scope.onReference?.(item, flow);
    else if (!DRAWN.test(name)) flow.write(CHARACTERS.get(name) ?? '');
    else if (isFloating(item)) flow.float(this.drawn(item));
    else flow.add(this.drawn(item));
  }

  #fieldMark(mark: Element, flow: Flow): void {
    const field = this.#fields.at(-1);
    const type = mark.get('fldCharType');
    if (type === 'begin') {
      this.#fields.push({ code: '', isInResult: false });
      flow.write(formValue(mark.child('ffData')));
    } else if (type === 'separate' && field) {
      field.isInResult = true;
      if (linkIn(field.code)) flow.link(linkIn(field.code));
    } else if (linkIn(this.#fields.pop()?.code)) flow.link();
  }

  /** Besides DrawingML there is VML, in which Word drew until 2007, and still stores watermarks and objects. */
  drawn(element: Element): Block[] {
    const { leftOut } = this.#scope;
    const { name } = element;
    if (name === 'shapetype') return [];
    if (name === 'txbxContent') return this.blocks(element);
    if (name === 'drawing') return this.#drawings.read(element);
    if (/visibility:\s*hidden/.test(element.get('style') ?? '')) {
      leftOut.add('hidden-shapes');
      return [];
    }
    const id = element.prefixed('id') ?? element.get('relid');
    if ((name === 'imagedata' || name === 'fill') && id) {
      if (['left', 'top', 'right', 'bottom'].some((side) => element.get(`crop${side}`))) leftOut.add('crops');
      return this.#part.picture(id, leftOut);
    }
    const words = name === 'textpath' && element.get('string');
    if (words) return [{ type: 'paragraph', text: words }];
    if (name === 'OLEObject' || name === 'control') leftOut.add('objects', { name: element.get('ProgID') });
    if (VML_SHAPE.test(name) && !element.child('imagedata') && !element.child('textbox')) leftOut.add('shapes');
    return element.children().flatMap((child) => this.drawn(child));
  }
}

const isFloating = (drawn: Element): boolean =>
  drawn.children().some((it) => it.name === 'anchor' || /position:\s*absolute/.test(it.get('style') ?? ''));

function symbolOf(symbol: Element): string {
  return inFont(String.fromCharCode(Number.parseInt(symbol.get('char') ?? '', 16) || 0xfffd), symbol.get('font'));
}

const linkIn = (code = ''): string | undefined => /^\s*HYPERLINK\s+"([^"]+)"/.exec(code)?.[1];

/** A form's check box or drop-down list keeps its value here, and has no result. */
function formValue(data: Element | undefined): string {
  const [box, list] = [data?.child('checkBox'), data?.child('ddList')];
  if (box) return isOn(box.child('checked') ?? box.child('default')) ? '☒' : '☐';
  const choice = integerProperty(list, 'result') ?? integerProperty(list, 'default') ?? 0;
  return list?.children('listEntry')[choice]?.get('val') ?? '';
}
