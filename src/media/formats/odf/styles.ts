// OpenDocument's styles, and the numbers of its lists.
import { BULLET } from '../flow.ts';
import { numeral } from '../numerals.ts';
import type { Element } from '../xml.ts';

/** Styles may be based on each other in a circle. */
const MAX_BASES = 20;
export const LIST_LEVELS = 10;

export class Styles {
  readonly #byName = new Map<string, Element>();
  readonly #outer?: Styles;

  /** content.xml and styles.xml each have automatic styles of their own, over the common ones. */
  constructor(outer?: Styles) {
    this.#outer = outer;
  }

  add(list: Element | undefined): this {
    for (const style of list?.children() ?? []) {
      const name = style.name === 'outline-style' ? '' : style.get('name');
      this.#byName.set(`${style.get('family') ?? style.name} ${name}`, style);
    }
    return this;
  }

  /** `family` is that of a style, or an element's name such as `list-style`. */
  find(family: string, name: string | undefined): Element | undefined {
    return name === undefined ? undefined : (this.#byName.get(`${family} ${name}`) ?? this.#outer?.find(family, name));
  }

  /** A style, and those that it is based on. */
  chain(family: string, name: string | undefined): Element[] {
    const chain: Element[] = [];
    for (let style = this.find(family, name); style && chain.length < MAX_BASES; ) {
      chain.push(style);
      style = this.find(family, style.get('parent-style-name'));
    }
    return chain;
  }

  /** The picture that fills a slide or a shape with this style. */
  fillPicture(chain: Element[], group: string): string | undefined {
    if (propertyOf(chain, group, 'fill') !== 'bitmap') return undefined;
    return this.find('fill-image', propertyOf(chain, group, 'fill-image-name'))?.get('href');
  }
}

export function propertyOf(chain: Element[], group: string, name: string): string | undefined {
  return chain.map((style) => style.child(`${group}-properties`)?.get(name)).find((value) => value !== undefined);
}

/** The count of one list with the lists inside it, or of a document's headings. */
export class Counter {
  readonly #numbers: (number | undefined)[] = [];

  /** The marker of the next item. `level` counts from 0. */
  next(style: Element | undefined, level: number, restart?: number): string | undefined {
    const formatAt = (index: number): Element | undefined =>
      style?.children().find((it) => it.integer('level') === index + 1);
    const numberAt = (index: number): number => this.#numbers[index] ?? formatAt(index)?.integer('start-value') ?? 1;
    const current = restart ?? numberAt(level) + Number(this.#numbers[level] !== undefined);
    for (let index = 0; index < level; index++) this.#numbers[index] = numberAt(index);
    this.#numbers.splice(level, LIST_LEVELS, current);

    const format = formatAt(level);
    if (!format || /bullet|image/.test(format.name)) return style?.name === 'outline-style' ? undefined : BULLET;
    const levels = Array.from({ length: level + 1 }, (_, index) => index).slice(
      -(format.integer('display-levels') ?? 1),
    );
    const numbers = levels.flatMap((index) => {
      const written = formatAt(index)?.get('num-format');
      return written ? numeral(numberAt(index), written) : [];
    });
    return `${format.get('num-prefix') ?? ''}${numbers.join('.')}${format.get('num-suffix') ?? ''}`.trim();
  }
}
