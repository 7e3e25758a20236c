// Excel's cells as they are shown, from the strings, formats and pictures that its worksheets share.
import type { Block } from '../../contents.ts';
import type { Tally } from '../tally.ts';
import type { Element } from '../xml.ts';
import { type NumberFormat, numberFormat } from './number-format.ts';
import type { Part } from './part.ts';

/** Excel shows 14 and 22 in the viewer's own order of day and month. ISO's order cannot be misread. */
const BUILT_IN_FORMATS: Record<number, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  14: 'yyyy-mm-dd',
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'yyyy-mm-dd h:mm',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
};

/** The rest depend on the viewer's country: amounts of money, and East Asian dates and times. */
function builtInFormat(id: number): string | undefined {
  if ([5, 6, 37, 38, 41, 42].includes(id)) return '#,##0;(#,##0)';
  if ([7, 8, 39, 40, 43, 44].includes(id)) return '#,##0.00;(#,##0.00)';
  if (id === 32 || id === 33) return BUILT_IN_FORMATS[id - 12];
  return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? BUILT_IN_FORMATS[14] : BUILT_IN_FORMATS[id];
}

const GENERAL = numberFormat();
const MS_A_DAY = 86_400_000;
/** Excel's number for 1 January 1970. */
const UNIX_EPOCH = { 1900: 25_569, 1904: 24_107 };

interface CellStyle {
  format: NumberFormat;
  isStruck: boolean;
}

export class Cells {
  readonly #strings: string[] = [];
  readonly #is1904: boolean;
  #styles: CellStyle[] = [];
  #pictures: { part?: Part; ids: (string | undefined)[] } = { ids: [] };

  private constructor(is1904: boolean) {
    this.#is1904 = is1904;
  }

  /** Without its strings and formats, cells would be wrong, so a fault in those is the whole workbook's. */
  static async of(workbook: Part, is1904: boolean, leftOut: Tally): Promise<Cells> {
    const cells = new Cells(is1904);
    await (await workbook.related('sharedStrings'))?.xml((element) => {
      if (element.name === 'si') cells.#strings.push(stringOf(element));
      return element.name === 'si';
    });
    cells.#styles = stylesOf(await (await workbook.related('styles'))?.xml(), is1904);
    cells.#pictures = await cellPictures(workbook, leftOut);
    return cells;
  }

  text(cell: Element, leftOut: Tally): string {
    const style = this.#styles[cell.integer('s') ?? 0];
    const text = this.#value(cell, style?.format ?? GENERAL, leftOut).trim();
    return text && style?.isStruck && !text.includes('~~') ? `~~${text}~~` : text;
  }

  /** The picture that was placed in a cell, whose stored value is then an error. */
  picture(cell: Element, leftOut: Tally): Block[] | undefined {
    const { part, ids } = this.#pictures;
    const id = part && ids[(cell.integer('vm') ?? 0) - 1];
    return id ? part.picture(id, leftOut) : undefined;
  }

  #value(cell: Element, format: NumberFormat, leftOut: Tally): string {
    const [type, stored] = [cell.get('t'), cell.child('v')?.text];
    const inline = cell.child('is');
    if (inline) return stringOf(inline);
    if (!stored) {
      const formula = cell.child('f');
      if (!formula || (type === 'str' && stored === '')) return '';
      leftOut.add('formulas');
      return `=${formula.text || '…'}`;
    }
    if (type === 's') return this.#strings[Number(stored)] ?? '#REF!';
    if (type === 'b') return stored === '0' ? 'FALSE' : 'TRUE';
    if (type === 'str' || type === 'e') return unescaped(stored);
    const value = type === 'd' ? this.#serialOf(stored) : Number(stored);
    return Number.isFinite(value) ? format(value) : stored;
  }

  #serialOf(iso: string): number {
    return Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso) / MS_A_DAY + UNIX_EPOCH[this.#is1904 ? 1904 : 1900];
  }
}

const isOn = (element: Element | undefined): boolean => Boolean(element && element.flag('val') !== false);

/** Without the pronunciation that Japanese text may carry. */
export function stringOf(item: Element): string {
  const runText = (run: Element): string => {
    const text = run.child('t')?.text ?? '';
    if (isOn(run.child('rPr', 'strike'))) return text.replace(/\S(.*\S)?/s, '~~$&~~');
    return run.child('rPr', 'vertAlign')?.get('val') === 'superscript' ? text.replace(/^[-−]?\d/, '^$&') : text;
  };
  return unescaped([item, ...item.children('r')].map(runText).join(''));
}

/** Excel writes a control character as `_x000D_`. */
export function unescaped(text: string): string {
  return text
    .replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, '\n');
}

function stylesOf(sheet: Element | undefined, is1904: boolean): CellStyle[] {
  const own = new Map(
    sheet
      ?.child('numFmts')
      ?.children()
      .map((it) => [it.integer('numFmtId'), it.get('formatCode')]),
  );
  const fonts = sheet?.child('fonts')?.children() ?? [];
  return (sheet?.child('cellXfs')?.children() ?? []).map((style) => {
    const id = style.integer('numFmtId') ?? 0;
    return {
      format: numberFormat(own.get(id) ?? builtInFormat(id), is1904),
      isStruck: isOn(fonts[style.integer('fontId') ?? 0]?.child('strike')),
    };
  });
}

/** A cell's metadata names a rich value, whose first field names a relationship to the picture. */
async function cellPictures(workbook: Part, leftOut: Tally): Promise<{ part?: Part; ids: (string | undefined)[] }> {
  const part = await leftOut.attempt('richValueRel', () => workbook.related('richValueRel'));
  if (!part) return { ids: [] };
  const list = async (type: string): Promise<Element[]> => (await workbook.optional(type, leftOut))?.children() ?? [];
  const [relations, values, structures] = [
    await list('richValueRel'),
    await list('rdRichValue'),
    await list('rdRichValueStructure'),
  ];
  const metadata = await workbook.optional('sheetMetadata', leftOut);
  const future = metadata
    ?.children('futureMetadata')
    .find((it) => it.get('name') === 'XLRICHVALUE')
    ?.descendants('rvb');
  const ids = (metadata?.child('valueMetadata')?.children() ?? []).map((block) => {
    const value = values[future?.[block.child('rc')?.integer('v') ?? -1]?.integer('i') ?? -1];
    const keys = structures[value?.integer('s') ?? -1]?.children('k') ?? [];
    const field = keys.findIndex((key) => key.get('n') === '_rvRel:LocalImageIdentifier');
    return relations[Number(value?.children('v')[field]?.text)]?.get('id');
  });
  return { part, ids };
}
