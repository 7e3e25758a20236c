// The one change that we make to a workbook's styles: a date needs a format, or it shows as a number.
import type { XmlElement } from '@rgrove/parse-xml';
import type { XmlPart } from './package.ts';
import { addChild, child, children, descendants, serialize } from './xml.ts';

const DATE_FORMAT = 'yyyy-mm-dd';
/** The built-in formats "General" and "Text". */
const PLAIN_FORMATS = ['0', '49'];
const FIRST_CUSTOM_FORMAT = 164;

export class Styles {
  readonly #part: XmlPart;
  readonly #dated = new Map<string, string>();

  constructor(part: XmlPart) {
    this.#part = part;
  }

  /** The style itself if it has a number format, else one like it that shows a date. Styles go by their index. */
  forDate(style = '0'): string {
    const dated = this.#dated.get(style) ?? this.#derive(style);
    this.#dated.set(style, dated);
    return dated;
  }

  #derive(style: string): string {
    const list = child(this.#part.root, 'cellXfs');
    const base = children(list)[Number(style)];
    if (!list || !base || !this.#isPlain(base.attributes.numFmtId ?? '0')) return style;
    const added = addChild(list, 'xf', { ...base.attributes, numFmtId: this.#dateFormat(), applyNumberFormat: '1' });
    added.children = base.children;
    const index = children(list).map(serialize).indexOf(serialize(added));
    if (children(list)[index] !== added) list.children.pop();
    else this.#count(list);
    return String(index);
  }

  /** LibreOffice saves "General" as a custom format. */
  #isPlain(id: string): boolean {
    const code = this.#formats().find(({ attributes }) => attributes.numFmtId === id)?.attributes.formatCode;
    return code === undefined ? PLAIN_FORMATS.includes(id) : /^(general|@)$/i.test(code);
  }

  #dateFormat(): string {
    const known = this.#formats().find(({ attributes }) => attributes.formatCode?.replaceAll('\\', '') === DATE_FORMAT);
    if (known?.attributes.numFmtId) return known.attributes.numFmtId;
    const { root } = this.#part;
    // The formats of conditional rules share these numbers.
    const taken = descendants(root).map(({ attributes }) => Number(attributes.numFmtId ?? 0));
    const numFmtId = String(taken.reduce((next, id) => Math.max(next, id + 1), FIRST_CUSTOM_FORMAT));
    const list = child(root, 'numFmts') ?? addChild(root, 'numFmts', {}, () => true);
    addChild(list, 'numFmt', { numFmtId, formatCode: DATE_FORMAT });
    this.#count(list);
    return numFmtId;
  }

  #formats(): XmlElement[] {
    return children(child(this.#part.root, 'numFmts'));
  }

  #count(list: XmlElement): void {
    list.attributes.count = String(children(list).length);
    this.#part.isChanged = true;
  }
}
