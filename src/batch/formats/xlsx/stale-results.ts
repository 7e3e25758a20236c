// A workbook stores the result of each formula, and a copy of each chart's data. LibreOffice and previews show those
// as they are. We calculate nothing, so the ones that our changes may affect are taken out, to be calculated on opening.
import type { Book } from './book.ts';
import { namesIn, rangeOf, referencesIn } from './formula.ts';
import type { Cell } from './row.ts';
import type { FormulaCell, Worksheet } from './worksheet.ts';
import { addChild, child, children, descendants, localName, parentOf, remove } from './xml.ts';

/** Functions whose result depends on more than their arguments show. */
const OPAQUE_FUNCTIONS = ['indirect', 'offset', 'cell', 'row'];
const CHART_CACHES = ['numCache', 'strCache', 'multiLvlStrCache', 'lvl'];
/** The children of `workbook` that come before `calcPr`. */
const BEFORE_CALCULATION =
  /^(fileVersion|fileSharing|workbookPr|AlternateContent|revisionPtr|workbookProtection|bookViews|sheets|functionGroups|externalReferences|definedNames)$/;

export function dropStaleResults(book: Book, edited: Worksheet[]): void {
  const affected = new Affected(book, edited);
  const stale = affected.formulas;
  for (const { sheet, ...formula } of stale) {
    for (const cell of resultCells(sheet, formula)) {
      const { t: _type, vm: _metadata, ...attributes } = cell.attributes;
      Object.assign(cell, { attributes, value: undefined, text: undefined, rest: undefined });
    }
    sheet.isChanged = true;
  }
  if (stale.length) calculateOnLoad(book);
  // calcChain lists the formulas' addresses. Excel reports a stale chain as damage, and rebuilds a missing one.
  book.archive.delete(book.path, 'calcChain');

  for (const chart of book.charts) {
    for (const source of descendants(chart.root).filter((it) => localName(it) === 'f' && affected.reaches(it.text))) {
      for (const cache of children(parentOf(source)).filter((it) => CHART_CACHES.includes(localName(it)))) {
        remove(cache);
        chart.isChanged = true;
      }
    }
  }
  for (const cache of book.pivotCaches) {
    const { sheet, name = '' } = child(child(cache.root, 'cacheSource'), 'worksheetSource')?.attributes ?? {};
    if (!affected.reaches(name || 'A1', sheet?.toLowerCase()) || cache.root.attributes.refreshOnLoad === '1') continue;
    cache.root.attributes.refreshOnLoad = '1';
    cache.isChanged = true;
  }
}

/** What depends on the edited worksheets, also through other worksheets, tables and defined names. */
class Affected {
  readonly formulas: (FormulaCell & { sheet: Worksheet })[] = [];
  readonly #sheets = new Set<string>();
  readonly #names = new Set(OPAQUE_FUNCTIONS);

  constructor(book: Book, edited: Worksheet[]) {
    for (const sheet of edited) this.#add(sheet);
    const definitions = children(child(book.main.root, 'definedNames'));
    const rest = new Set(book.worksheets.flatMap((sheet) => Array.from(sheet.formulas(), (it) => ({ ...it, sheet }))));
    for (let known = 0; known < this.#sheets.size + this.#names.size; ) {
      known = this.#sheets.size + this.#names.size;
      for (const { attributes, text } of definitions) if (this.reaches(text)) this.#addName(attributes.name);
      for (const it of rest) {
        const isDataTable = it.formula.attributes.t === 'dataTable';
        if (!isDataTable && !this.reaches(it.formula.text, it.sheet.key)) continue;
        rest.delete(it);
        this.formulas.push(it);
        this.#add(it.sheet);
      }
    }
  }

  reaches(formula: string, home = ''): boolean {
    // A title with a colon is a span of worksheets, as in `Jan:Dec!D2`.
    const isAffected = (sheet: string): boolean => this.#sheets.has(sheet) || sheet.includes(':');
    return (
      referencesIn(formula).some(({ sheet = home }) => isAffected(sheet)) ||
      namesIn(formula).some((name) => (name === '[' ? isAffected(home) : this.#names.has(name)))
    );
  }

  #add(sheet: Worksheet): void {
    this.#sheets.add(sheet.key);
    for (const { root } of sheet.tables) this.#addName(root.attributes.displayName);
  }

  #addName(name: string | undefined): void {
    if (name) this.#names.add(name.toLowerCase());
  }
}

/** An array formula has its results in a range of cells, of which only the first holds the formula. */
function resultCells(sheet: Worksheet, { cell, formula }: FormulaCell): Cell[] {
  const range = formula.attributes.t === 'shared' ? undefined : rangeOf(formula.attributes.ref);
  const cells = [cell];
  for (let row = range?.top ?? 1; range && row <= range.bottom; row++) {
    for (const [column, it] of sheet.rows.get(row)?.cells ?? [])
      if (range.left <= column && column <= range.right) cells.push(it);
  }
  return cells;
}

function calculateOnLoad({ main }: Book): void {
  const settings =
    child(main.root, 'calcPr') ?? addChild(main.root, 'calcPr', {}, (it) => !BEFORE_CALCULATION.test(localName(it)));
  if (settings.attributes.fullCalcOnLoad === '1') return;
  settings.attributes.fullCalcOnLoad = '1';
  main.isChanged = true;
}
