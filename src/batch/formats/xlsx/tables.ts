// What "Format as Table" and a filter need beyond a longer range.
import { address, rangeOf, rangeText, translate } from './formula.ts';
import { hasContent } from './row.ts';
import type { Worksheet } from './worksheet.ts';
import { addChild, child, children, descendants, isTrue, localName } from './xml.ts';

/** Gives new rows the formulas of a table's calculated columns, as Excel does. */
export function fillCalculatedColumns(sheet: Worksheet, at: number, count: number, own: Set<number>): void {
  for (const { root } of sheet.tables) {
    const range = rangeOf(root.attributes.ref);
    if (!range || at < range.top || at + count - 1 > range.bottom) continue;
    // The stored formula is that of the table's first row.
    const firstRow = range.top + Number(root.attributes.headerRowCount ?? 1);
    for (const [i, definition] of children(child(root, 'tableColumns')).entries()) {
      const column = range.left + i;
      const formula = child(definition, 'calculatedColumnFormula');
      if (!formula?.text || own.has(column)) continue;
      for (let row = at; row < at + count; row++) {
        const cell = sheet.ensureCell(row, column);
        if (hasContent(cell)) continue;
        cell.formula = {
          text: translate(formula.text, row - firstRow),
          attributes: isTrue(formula.attributes.array) ? { t: 'array', ref: address(row, column) } : {},
        };
      }
    }
  }
}

/** Takes a new column into the table or filter that ends beside it. Sorting would else part it from its rows. */
export function widenTables(sheet: Worksheet, headerRow: number, column: number, heading: string): void {
  for (const part of [sheet, ...sheet.tables]) {
    for (const element of descendants(part.root).filter((it) => ['table', 'autoFilter'].includes(localName(it)))) {
      const range = rangeOf(element.attributes.ref);
      if (range?.top !== headerRow || range.right !== column - 1) continue;
      element.attributes.ref = rangeText({ ...range, right: column });
      part.isChanged = true;
      const columns = child(element, 'tableColumns');
      if (!columns) continue;
      const id = Math.max(...children(columns).map(({ attributes }) => Number(attributes.id))) + 1;
      addChild(columns, 'tableColumn', { id: String(id), name: heading });
      columns.attributes.count = String(children(columns).length);
    }
  }
}
