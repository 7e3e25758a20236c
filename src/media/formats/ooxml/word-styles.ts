// What Word's styles and numbering say of a paragraph or a run.
import { BULLET, type Emphasis, type ParagraphStyle } from '../flow.ts';
import { numeral } from '../numerals.ts';
import type { Element } from '../xml.ts';

/** Styles may be based on each other in a circle. */
const MAX_BASES = 20;
const LEVELS = 9;
const MAX_MARKER_LENGTH = 100;
const NUMERALS: Record<string, string> = {
  decimalZero: '01',
  lowerLetter: 'a',
  upperLetter: 'A',
  lowerRoman: 'i',
  upperRoman: 'I',
};

export interface RunStyle extends Emphasis {
  isHidden: boolean;
  font?: string;
}

/** Most of Word's properties are an element with one attribute. */
export const property = (parent: Element | undefined, name: string): string | undefined =>
  parent?.child(name)?.get('val');
export const integerProperty = (parent: Element | undefined, name: string): number | undefined =>
  parent?.child(name)?.integer('val');
/** A switch is on by being there, unless it says otherwise. */
export const isOn = (element: Element | undefined): boolean => Boolean(element && (element.flag('val') ?? true));

const byAttribute = (elements: Element[] = [], name: string): Map<string | undefined, Element> =>
  new Map(elements.map((element) => [element.get(name), element]));

export class WordStyles {
  readonly #styles: Map<string | undefined, Element>;
  readonly #lists: Map<string | undefined, Element>;
  readonly #definitions: Map<string | undefined, Element>;
  readonly #chains = new Map<string | undefined, Element[]>();
  /** The last number at each level. Lists with one definition count on from each other. */
  readonly #counters = new Map<Element, (number | undefined)[]>();
  readonly #started = new Set<Element>();

  constructor(styles: Element | undefined, numbering: Element | undefined) {
    this.#styles = byAttribute(styles?.children('style'), 'styleId');
    this.#lists = byAttribute(numbering?.children('num'), 'numId');
    this.#definitions = byAttribute(numbering?.children('abstractNum'), 'abstractNumId');
  }

  /** Counts the paragraph in its list, so it is called once for each, in their order. */
  paragraph(own: Element | undefined): ParagraphStyle {
    const id = property(own, 'pStyle');
    const chain = this.#chain(id);
    const layers = [own, ...chain.map((style) => style.child('pPr'))];
    const outline = first(layers, (it) => integerProperty(it, 'outlineLvl'));
    const name = /^(?:heading ?([1-9])|title)$/i.exec(property(chain[0], 'name') ?? id ?? '');
    const byOutline = outline !== undefined && outline >= 0 && outline < LEVELS ? outline + 1 : undefined;
    const heading = name ? Number(name[1] ?? 1) : byOutline;

    const list = this.#lists.get(first(layers, (it) => property(it?.child('numPr'), 'numId')) ?? '');
    const definition = list && this.#definitionOf(list);
    if (!list || !definition) return { heading };
    const ofStyle = definition.children('lvl').find((it) => id && property(it, 'pStyle') === id);
    const stated = first(layers, (it) => integerProperty(it?.child('numPr'), 'ilvl')) ?? ofStyle?.integer('ilvl') ?? 0;
    const level = Math.min(Math.max(stated, 0), LEVELS - 1);
    return { heading, level, marker: this.#nextMarker(list, definition, level) };
  }

  run(own: Element | undefined, paragraph: Element | undefined): RunStyle {
    const styles = [...this.#chain(property(own, 'rStyle')), ...this.#chain(property(paragraph, 'pStyle'))];
    const layers = [own, ...styles.map((style) => style.child('rPr'))];
    const setting = (name: string): Element | undefined => first(layers, (it) => it?.child(name));
    return {
      isHidden: isOn(setting('vanish')),
      isStruck: isOn(setting('strike')) || isOn(setting('dstrike')),
      isRaised: setting('vertAlign')?.get('val') === 'superscript',
      font: setting('rFonts')?.get('ascii'),
    };
  }

  /** A style, and those that it is based on. */
  #chain(id: string | undefined): Element[] {
    const known = this.#chains.get(id);
    if (known) return known;
    const chain: Element[] = [];
    for (let style = this.#styles.get(id ?? ''); style && chain.length < MAX_BASES; ) {
      chain.push(style);
      style = this.#styles.get(property(style, 'basedOn') ?? '');
    }
    this.#chains.set(id, chain);
    return chain;
  }

  #definitionOf(list: Element): Element | undefined {
    const own = this.#definitions.get(property(list, 'abstractNumId'));
    const style = this.#styles.get(property(own, 'numStyleLink') ?? '');
    const linked = this.#lists.get(property(style?.child('pPr', 'numPr'), 'numId') ?? '');
    return linked ? this.#definitions.get(property(linked, 'abstractNumId')) : own;
  }

  #nextMarker(list: Element, definition: Element, level: number): string | undefined {
    const at = (elements: Element[], index: number): Element | undefined =>
      elements.find((it) => it.integer('ilvl') === index);
    const override = (index: number): Element | undefined => at(list.children('lvlOverride'), index);
    const format = (index: number): Element | undefined =>
      override(index)?.child('lvl') ?? at(definition.children('lvl'), index);
    const start = (index: number): number =>
      integerProperty(override(index), 'startOverride') ?? integerProperty(format(index), 'start') ?? 0;

    const counters = this.#counters.get(definition) ?? [];
    const restart = override(level)?.child('startOverride');
    const last = restart && !this.#started.has(restart) ? undefined : counters[level];
    if (restart) this.#started.add(restart);
    const next = Array.from({ length: LEVELS }, (_, index) => {
      if (index < level) return counters[index] ?? start(index);
      if (index === level) return last === undefined ? start(index) : last + 1;
      return counters[index] !== undefined && integerProperty(format(index), 'lvlRestart') === 0
        ? counters[index]
        : undefined;
    });
    this.#counters.set(definition, next);

    const own = format(level);
    if (property(own, 'numFmt') === 'bullet') return BULLET;
    const pattern = property(own, 'lvlText')?.slice(0, MAX_MARKER_LENGTH);
    return pattern?.trim().replace(/%([1-9])/g, (_, digit: string) => {
      const index = Number(digit) - 1;
      const style = property(format(index), 'numFmt') ?? '';
      if (style === 'none') return '';
      return numeral(next[index] ?? start(index), isOn(own?.child('isLgl')) ? '1' : NUMERALS[style]);
    });
  }
}

function first<Layer, Value>(layers: Layer[], read: (layer: Layer) => Value | undefined): Value | undefined {
  for (const layer of layers) {
    const value = read(layer);
    if (value !== undefined) return value;
  }
  return undefined;
}
