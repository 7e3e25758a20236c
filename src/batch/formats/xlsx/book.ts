// A workbook's parts, found by their relationships, since each program names them differently.
import { Package, type XmlPart } from './package.ts';
import { stringOf } from './row.ts';
import { Styles } from './styles.ts';
import { Worksheet } from './worksheet.ts';
import { child, children, extract, isTrue, parse } from './xml.ts';

const DAY_MS = 86_400_000;

export class Book {
  readonly archive: Package;
  readonly path: string;
  /** `workbook.xml`. */
  readonly main: XmlPart;
  /** Without the tabs that hold only a chart. */
  readonly worksheets: Worksheet[];
  readonly charts: XmlPart[];
  readonly pivotCaches: XmlPart[];
  /** A workbook need not have any. */
  readonly styles?: Styles;
  /** The XML of each shared string. */
  readonly #strings: string[];
  readonly #parsedStrings = new Map<number, string>();
  /** The time of day 0. */
  readonly #epoch: number;

  constructor(bytes: Uint8Array) {
    const archive = new Package(bytes);
    this.archive = archive;
    this.path = archive.relationships('', 'officeDocument')[0]?.path ?? 'xl/workbook.xml';
    this.main = archive.xml(this.path);
    const related = archive.relationships(this.path);
    const tabs = children(child(this.main.root, 'sheets')).map(({ attributes }) => {
      const id = Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1];
      const part = related.find((it) => it.id === id);
      if (id && !part) throw new Error(`The tab ${attributes.name} has no part.`);
      return { title: attributes.name ?? '', path: part?.path ?? '', type: part?.type };
    });
    if (!tabs.length) throw new Error('The workbook has no tabs.');
    this.worksheets = tabs
      .filter(({ type }) => type === 'worksheet')
      .map((it) => new Worksheet(archive, it.path, it.title));
    this.charts = tabs
      .flatMap(({ path }) => archive.relationships(path, 'drawing'))
      .flatMap(({ path }) => archive.relationships(path))
      .flatMap(({ type, path }) => (type === 'chart' || type === 'chartEx' ? archive.xml(path) : []));
    this.pivotCaches = related.flatMap(({ type, path }) => (type === 'pivotCacheDefinition' ? archive.xml(path) : []));

    const [styles, strings] = ['styles', 'sharedStrings'].map((type) => related.find((it) => it.type === type));
    this.styles = styles && new Styles(archive.xml(styles.path));
    this.#strings = strings ? extract(archive.text(strings.path), 'si').items : [];
    const is1904 = isTrue(child(this.main.root, 'workbookPr')?.attributes.date1904);
    this.#epoch = Date.parse(is1904 ? '1904-01-01' : '1899-12-30');
  }

  sharedString(index: number): string {
    const text = this.#parsedStrings.get(index) ?? stringOf(parse(this.#strings[index] ?? '<si/>'));
    this.#parsedStrings.set(index, text);
    return text;
  }

  /** A cell holds a date as a count of days. */
  serialOf(date: string): number {
    return (Date.parse(date) - this.#epoch) / DAY_MS;
  }

  /** As `YYYY-MM-DD`. */
  dateOf(serial: number): string | undefined {
    return new Date(this.#epoch + serial * DAY_MS).toJSON()?.slice(0, 10);
  }

  save(): Uint8Array {
    for (const sheet of this.worksheets)
      if (sheet.isChanged) this.archive.write(sheet.path, Buffer.from(sheet.toXml()));
    return this.archive.save();
  }
}
