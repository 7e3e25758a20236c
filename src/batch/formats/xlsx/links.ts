// Everything in a workbook that points at cells by their addresses, in one form: a text that can be rewritten.
import type { XmlElement } from '@rgrove/parse-xml';
import type { Book } from './book.ts';
import { address, boundsOf, type Reference, rangeOf, rangeText, referencesIn } from './formula.ts';
import type { Package, XmlPart } from './package.ts';
import type { Worksheet } from './worksheet.ts';
import { type Attributes, child, children, descendants, localName, parentOf, setText } from './xml.ts';

export interface Link {
  /**
   * - `formula`: of a cell, a defined name or a hyperlink.
   * - `rule`: a formula for many cells, whose relative references are relative to each of them.
   * - `area`: the cells of a dropdown, a conditional format or a chart's series.
   * - `table`: the cells of a table or a filter, with its header.
   * - `pin`: where a comment, a picture or merged cells lie.
   */
  kind: 'formula' | 'rule' | 'area' | 'table' | 'pin';
  text: string;
  /** The key of the worksheet that a reference without a title means. */
  home?: string;
  /** Where a cell's formula stands. */
  cell?: { row: number; column: number };
  write(text: string): void;
}

/** The attributes that hold addresses, by `element attribute`. */
const ATTRIBUTES: Record<string, Link['kind']> = {
  'autoFilter ref': 'table',
  'cfvo val': 'rule',
  'comment ref': 'pin',
  'conditionalFormatting sqref': 'area',
  'dataValidation sqref': 'area',
  'formControlPr fmlaLink': 'formula',
  'formControlPr fmlaRange': 'formula',
  'hyperlink location': 'formula',
  'hyperlink ref': 'pin',
  'ignoredError sqref': 'area',
  'mergeCell ref': 'pin',
  'protectedRange sqref': 'area',
  'sortCondition ref': 'area',
  'sortState ref': 'area',
  'sp textlink': 'formula',
  'table ref': 'table',
  'threadedComment ref': 'pin',
};
/** The elements whose text holds addresses, by `parent element` or by their name alone. */
const ELEMENTS: Record<string, Link['kind']> = {
  'sparkline f': 'formula',
  'sparkline sqref': 'pin',
  calculatedColumnFormula: 'rule',
  definedName: 'formula',
  f: 'rule',
  formula: 'rule',
  formula1: 'rule',
  formula2: 'rule',
  sqref: 'area',
  totalsRowFormula: 'formula',
};
const WORKSHEET_PARTS = ['table', 'comments', 'threadedComment', 'drawing', 'ctrlProp'];
const SERIES_DATA = ['cat', 'val', 'xVal', 'yVal', 'bubbleSize'];

export function linksOf(book: Book): Link[] {
  const { archive } = book;
  return [
    ...linksIn(book.main),
    ...book.charts.flatMap(chartLinks),
    ...book.pivotCaches.flatMap(pivotLinks),
    ...book.worksheets.flatMap((sheet) => [
      ...formulaLinks(sheet),
      ...linksIn(sheet, sheet.key),
      ...archive.relationships(sheet.path).flatMap(({ type, path }) => {
        if (type === 'vmlDrawing') return commentBoxLinks(archive, path, sheet.key);
        return WORKSHEET_PARTS.includes(type) ? linksIn(archive.xml(path), sheet.key) : [];
      }),
    ]),
  ];
}

export function pointsAt(sheet: Worksheet, link: Link, reference: Reference): boolean {
  return (reference.sheet ?? link.home) === sheet.key;
}

/** Whether anything is about only some of these rows, and so would be about others after they are sorted. */
export function isTiedWithin(book: Book, sheet: Worksheet, first: number, last: number): boolean {
  return linksOf(book).some((link) =>
    referencesIn(link.text).some((reference) => {
      const { top, bottom } = boundsOf(reference);
      if (!pointsAt(sheet, link, reference) || top > last || bottom < first) return false;
      const isOwnRow = link.kind === 'rule' && !reference.start.isRowAbsolute;
      return link.kind === 'pin' || (!isOwnRow && (top > first || bottom < last));
    }),
  );
}

function linkIn(part: XmlPart, { write, ...link }: Link): Link {
  return {
    ...link,
    write(text) {
      write(text);
      part.isChanged = true;
    },
  };
}

function attributeLink(part: XmlPart, attributes: Attributes, name: string, kind: Link['kind'], home?: string): Link {
  const write = (text: string): void => void Object.assign(attributes, { [name]: text });
  return linkIn(part, { kind, home, text: attributes[name] ?? '', write });
}

function textLink(part: XmlPart, element: XmlElement, kind: Link['kind'], home?: string): Link {
  return linkIn(part, { kind, home, text: element.text, write: (text) => setText(element, text) });
}

function linksIn(part: XmlPart, home?: string): Link[] {
  return descendants(part.root).flatMap((element) => {
    const [name, parent] = [localName(element), localName(parentOf(element) ?? element)];
    if (name === 'from') return anchorLink(part, element, home);
    if (name === 'brk' && parent === 'rowBreaks') return pageBreakLink(part, element, home);
    const ofText = ELEMENTS[`${parent} ${name}`] ?? ELEMENTS[name];
    if (ofText && !children(element).length) return textLink(part, element, ofText, home);
    return Object.keys(element.attributes).flatMap((attribute) => {
      const kind = ATTRIBUTES[`${name} ${attribute}`];
      // With a relationship, a hyperlink's location is in another file.
      const isElsewhere = attribute === 'location' && Object.keys(element.attributes).some((it) => it.endsWith(':id'));
      return kind && !isElsewhere ? attributeLink(part, element.attributes, attribute, kind, home) : [];
    });
  });
}

function formulaLinks(sheet: Worksheet): Link[] {
  const home = sheet.key;
  return [...sheet.formulas()].flatMap(({ row, column, formula }) => {
    const write = (text: string): void => {
      formula.text = text;
      if (formula.group) formula.group.isSplit = true;
    };
    // The cells that an array formula fills, and the inputs of a data table.
    const ranges = formula.group ? [] : ['ref', 'r1', 'r2'].filter((name) => formula.attributes[name]);
    return [
      linkIn(sheet, { kind: 'formula', home, text: formula.text, cell: { row, column }, write }),
      ...ranges.map((name) => attributeLink(sheet, formula.attributes, name, 'pin', home)),
    ];
  });
}

function chartLinks(chart: XmlPart): Link[] {
  const all = descendants(chart.root);
  const data = new Set(all.filter((it) => SERIES_DATA.includes(localName(it))).flatMap(descendants));
  // The series of a single row is stored as one cell, which must grow into a range.
  const kindOf = (it: XmlElement): Link['kind'] => (data.has(it) && !it.text.includes(':') ? 'area' : 'formula');
  return all.filter((it) => localName(it) === 'f').map((it) => textLink(chart, it, kindOf(it)));
}

function pivotLinks(cache: XmlPart): Link[] {
  const source = child(child(cache.root, 'cacheSource'), 'worksheetSource')?.attributes;
  const isHere = source?.sheet && !Object.keys(source).some((name) => name.endsWith(':id'));
  return isHere ? [attributeLink(cache, source, 'ref', 'table', source.sheet?.toLowerCase())] : [];
}

/** A picture or a chart moves with its top edge, and keeps its size. Its anchor counts from 0. */
function anchorLink(part: XmlPart, from: XmlElement, home?: string): Link[] {
  const to = child(parentOf(from), 'to');
  const place = (corner: XmlElement, name: string): number => Number(child(corner, name)?.text) + 1;
  const [top, left, right] = [place(from, 'row'), place(from, 'col'), place(to ?? from, 'col')];
  if (Number.isNaN(top + left + right)) return [];
  const write = (text: string): void => {
    const distance = (rangeOf(text)?.top ?? top) - top;
    for (const row of [from, to].flatMap((it) => children(it, 'row')))
      setText(row, String(Number(row.text) + distance));
  };
  return [linkIn(part, { kind: 'pin', home, text: rangeText({ top, bottom: top, left, right }), write })];
}

/** A break's `id` is the row above it. It stays with the row below it. */
function pageBreakLink(part: XmlPart, { attributes }: XmlElement, home?: string): Link {
  const row = Number(attributes.id ?? 0) + 1;
  const write = (text: string): void => void Object.assign(attributes, { id: String(Number.parseInt(text, 10) - 1) });
  return linkIn(part, { kind: 'formula', home, text: `${row}:${row}`, write });
}

/** The boxes of comments are VML, which Excel does not always write as well-formed XML. So it is edited as text. */
function commentBoxLinks(archive: Package, path: string, home: string): Link[] {
  const pieces = archive
    .read(path)
    .toString('latin1')
    .split(/(?=<(?:\w+:)?ClientData\b)/);
  return pieces.flatMap((piece, i): Link[] => {
    const place = (name: string): number => Number(new RegExp(`<(?:\\w+:)?${name}>\\s*(\\d+)`).exec(piece)?.[1]) + 1;
    const [row, column] = [place('Row'), place('Column')];
    if (Number.isNaN(row + column)) return [];
    const write = (text: string): void => {
      const down = (number: string): string => String(Number(number) + (rangeOf(text)?.top ?? row) - row);
      // An anchor is the column, its offset, the row and its offset, for each of two corners.
      const anchor = (numbers: string): string =>
        numbers
          .split(',')
          .map((it, n) => (n % 4 === 2 ? ` ${down(it)}` : it))
          .join();
      pieces[i] = piece.replace(/(?<=<(?:\w+:)?Row>)[^<]+/, down).replace(/(?<=<(?:\w+:)?Anchor>)[^<]+/, anchor);
      archive.write(path, Buffer.from(pieces.join(''), 'latin1'));
    };
    return [{ kind: 'pin', home, text: address(row, column), write }];
  });
}
