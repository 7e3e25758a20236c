// The files of an OpenDocument: its content, styles, pictures, and the charts and formulas in it.
import { posix } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { Unshowable, undecodable } from '../../../image/unshowable.ts';
import type { Block } from '../../contents.ts';
import type { Archive } from '../archive.ts';
import { chartBlocks } from '../chart.ts';
import { paragraph } from '../flow.ts';
import { safeName } from '../names.ts';
import { CellBudget } from '../sheet.ts';
import { Table } from '../table.ts';
import { Tally } from '../tally.ts';
import { type Element, parseXml, type Take } from '../xml.ts';
import { Styles } from './styles.ts';

export class Package {
  /** Of the whole file. */
  readonly leftOut = new Tally();
  /** Of content.xml. Complete by the time that its body is read. */
  readonly styles: Styles;
  /** Of the master pages. */
  readonly masterStyles: Styles;
  /** All pages lie in one part and are held at once, so they share a budget. */
  readonly budget = new CellBudget();
  readonly #common = new Styles();
  readonly #archive: Archive;
  /** By their folders. */
  readonly #objects = new Map<string, Element>();
  #masters: Element[] = [];

  private constructor(archive: Archive) {
    this.#archive = archive;
    this.styles = new Styles(this.#common);
    this.masterStyles = new Styles(this.#common);
  }

  static async open(archive: Archive): Promise<Package> {
    const opened = new Package(archive);
    const { leftOut } = opened;
    leftOut.add('layout');
    const optional = async (path: string): Promise<Element | undefined> => {
      const member = archive.get(path);
      return member && leftOut.attempt(path, () => parseXml(member));
    };
    const entries = (await optional('META-INF/manifest.xml'))?.children('file-entry') ?? [];
    if (entries.some((entry) => entry.child('encryption-data'))) {
      throw new Unshowable(
        'unsupported',
        'It is protected by a password. Save a copy without the password, and give that.',
      );
    }
    const styles = await optional('styles.xml');
    opened.#common.add(styles?.child('styles'));
    opened.masterStyles.add(styles?.child('automatic-styles'));
    opened.#masters = styles?.child('master-styles')?.children('master-page') ?? [];
    const objects = entries.filter((entry) => /\.(chart|formula)$/.test(entry.get('media-type') ?? ''));
    for (const folder of new Set(objects.map((entry) => normalised(entry.get('full-path'))))) {
      const body = await optional(`${folder}/content.xml`);
      if (body) opened.#objects.set(folder, body);
    }
    return opened;
  }

  /** The first, if there is none of that name. */
  master(name?: string): Element | undefined {
    return this.#masters.find((it) => it.get('name') === name) ?? this.#masters[0];
  }

  /** `take` is offered the elements inside the text, presentation or spreadsheet, with their ancestors below that. */
  async readBody(take: Take): Promise<void> {
    const content = this.#archive.get('content.xml');
    if (!content) throw undecodable('file', 'content.xml is missing');
    const root = await parseXml(content, (element, open) => {
      if (open.length === 1 && element.name === 'automatic-styles') this.styles.add(element);
      return open[1]?.name === 'body' && open.length > 2 && take(element, open.slice(3));
    });
    if (!root.child('body')) throw undecodable('file', 'content.xml has no body');
  }

  picture(address: string | undefined, leftOut: Tally): Block[] {
    const path = normalised(address);
    const member = this.#archive.get(path) ?? this.#archive.get(percentDecoded(path));
    if (member) return [{ type: 'file', name: safeName(member.name), role: 'embedded', read: () => member.read() }];
    leftOut.add(/^(\w+:|\.\.\/|\/)/.test(path) ? 'linked-pictures' : 'missing-pictures', { name: address });
    return [];
  }

  /** A chart or a formula, once. `undefined` for any other object. */
  object(address: string | undefined, leftOut: Tally): Block[] | undefined {
    const root = this.#objects.get(normalised(address));
    this.#objects.delete(normalised(address));
    if (root?.name === 'math') return [paragraph(formulaText(root))];
    const chart = root?.child('body', 'chart', 'chart');
    return chart && readChart(chart, leftOut);
  }
}

function readChart(chart: Element, leftOut: Tally): Block[] {
  const textOf = (element: Element): string =>
    element
      .children('p')
      .map(({ text }) => text)
      .join(' ');
  const table = new Table();
  for (const row of chart.child('table')?.descendants('table-row') ?? []) {
    table.startRow();
    for (const cell of row.children('table-cell')) {
      const text = textOf(cell) || (cell.get('value') ?? '');
      table.addCell(text === 'NaN' ? [] : [paragraph(text)], cell.integer('number-columns-repeated'));
    }
  }
  const title = [...chart.children('title'), ...chart.children('subtitle')].map(textOf).join(': ');
  const axes = chart.child('plot-area')?.descendants('title').map(textOf) ?? [];
  return chartBlocks({ title, axes, tables: table.finish() }, leftOut);
}

const normalised = (address = ''): string =>
  /^\w+:/.test(address) ? address : posix.normalize(address.replace(/^#/, '')).replace(/\/$/, '');

/** MathML comes with the line that its author typed. */
const formulaText = (math: Element): string =>
  (math.descendants('annotation')[0] ?? math).text.replace(/\s+/g, ' ').trim();
