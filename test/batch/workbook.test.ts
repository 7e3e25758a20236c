// A workbook changes only in our cells and in the ranges over them.
import { expect, test } from 'vitest';
import { mapReferences, translate } from '../../src/batch/formats/xlsx/formula.ts';
import { edit, format, partsOf, read, SHEET, throughOffice, withParts, withRows } from './books.ts';

/** b.png, c.png and d.png, in rows 2 to 4. */
const THREE = await withRows([], 'bcd');
/** After a person's edit, and a run that adds a.png and e.png. */
const resumed = (statements, options) => withRows(edit(THREE, statements), 'ae', options);
const setCells = (cells) =>
  Object.entries(cells)
    .map(([place, value]) => `s['${place}'] = ${JSON.stringify(value)}`)
    .join('\n');
const rangesIn = (xml) => Array.from(xml.matchAll(/<(?:c:)?f>(.*?)</g), ([, range]) => range);

test('LibreOffice shows new results in a workbook that it saved, and the other results stay stored', async () => {
  const saved = throughOffice(
    edit(
      THREE,
      `table('A1:E4')
       w.create_sheet('Top')['A1'] = '=Sums!A1*2'
       sums = w.create_sheet('Sums')
       define('Totals', 'Files!$D$2:$D$4')
       for f in ['=SUM(Files!D:D)', '=SUM(Bills[total])', '=SUM(Totals)', '=SUM(INDIRECT("Files!D2:D9"))', '=6*7']: sums.append([f])
       sums.add_chart(chart(2, 4), 'C1')`,
    ),
  );
  const bytes = await withRows(saved, 'ae');
  const results = `[cells(w['Top']), cells(w['Sums'])]`;
  expect(read(bytes, results, 'results')).toEqual([{}, { A5: 42 }]);
  expect(read(throughOffice(bytes), results, 'results')).toEqual([
    { A1: 62 },
    { A1: 31, A2: 31, A3: 31, A4: 31, A5: 42 },
  ]);
  const chartOf = (book) => partsOf(book)['xl/charts/chart1.xml'];
  expect([saved, bytes].map((book) => chartOf(book).includes('numCache'))).toEqual([true, false]);
});

test('all other parts are copied as they are, and a second merge changes nothing', async () => {
  const before = edit(
    THREE,
    `hours = w.create_sheet('Hours')
     hours.cell(1, 1, 60.25).number_format = '[h]:mm'
     hours['A2'] = '=A1*2'
     hours['A1'].comment = Comment('Mine', 'Ana')`,
  );
  const after = await withRows(before, 'ae');
  expect({ ...partsOf(after), [SHEET]: '' }).toEqual({ ...partsOf(before), [SHEET]: '' });
  expect(read(after, 'order()')).toBe('abcde');
  expect(await withRows(after, 'ae')).toBe(after);
});

test.for([
  [
    'sums below the rows',
    { D6: '=SUM(D2:D4)', D7: '=SUM(D3:D4)', D8: '=SUM(D2:D3)+D6+SUM(6:6)+SUM(D2:D99)' },
    { D8: '=SUM(D2:D6)', D9: '=SUM(D3:D4)', D10: '=SUM(D2:D3)+D8+SUM(8:8)+SUM(D2:D101)' },
  ],
  ['a sum with room above it', { D9: '=SUM(D2:D5)' }, { D9: '=SUM(D2:D6)' }],
  [
    'shares, running totals and remainders',
    { F3: '=D3/SUM(D$2:D$4)', F4: '=D4/SUM(D$2:D$4)', G3: '=SUM(D$2:D3)', G4: '=SUM(D$2:D4)', H3: '=SUM(D3:D$4)' },
    { F3: '=D3/SUM(D$2:D$6)', F4: '=D4/SUM(D$2:D$6)', G3: '=SUM(D$2:D3)', G4: '=SUM(D$2:D4)', H3: '=SUM(D3:D$6)' },
  ],
  [
    'ranges that must be of one height',
    { M1: '=SUMPRODUCT(D2:D4,K2:K4)', N1: '=SUM(K2:K4)' },
    { M1: '=SUMPRODUCT(D2:D6,K2:K6)', N1: '=SUM(K2:K4)' },
  ],
  ['a total beside the last row', { H4: '=SUM(D2:D4)' }, { H4: '=SUM(D2:D6)' }],
  ['formulas that wait for rows', { F4: '=D4*2', F5: '=D5*2' }, { F4: '=D4*2', F5: '=D5*2', A5: 'a.png' }],
  [
    'a table beside the rows and their sum',
    { D5: '=SUM(D2:D4)*H6', H2: 1, H4: 2, H5: '=SUM(H2:H4)', H6: 3 },
    { D7: '=SUM(D2:D6)*H6', H2: 1, H4: 2, H5: '=SUM(H2:H4)', H6: 3, A2: 'b.png' },
  ],
  ['a note under a heading', { F1: 'notes', F2: 'cash' }, { A3: 'b.png', F3: 'cash' }],
  ['cells without a heading', { F2: 'VAT', G2: 0.19 }, { A2: 'b.png', F2: 'VAT', G2: 0.19 }],
])('%s', async ([, before, after]) => {
  expect(read(await resumed(setCells(before)), 'cells()')).toMatchObject(after);
});

test('a range over a single row grows, unless it runs along that row', async () => {
  const before = edit(await withRows([], 'b'), `${setCells({ H1: '=SUM(D2:D2)+SUM(C2:D2)+D2' })}\ndropdown('B2')`);
  const found = read(await withRows(before, 'c'), `[s['H1'].value, str(s.data_validations.dataValidation[0].sqref)]`);
  expect(found).toEqual(['=SUM(D2:D3)+SUM(C2:D2)+D2', 'B2:B3']);
});

test('a table grows above its totals row, fills its calculated column, and takes in `check`', async () => {
  const bytes = await resumed(
    `${setCells({ F1: 'vat', F2: '=D2*0.2', F3: '=D3*0.2', F4: '=D4*0.2', D5: '=SUBTOTAL(109,Bills[total])' })}
     t = table('A1:F5')
     t.totalsRowCount, t.autoFilter.ref = 1, 'A1:F4'
     t.tableColumns[5].calculatedColumnFormula = TableFormula(attr_text='D2*0.2')`,
    { checkOf: () => '' },
  );
  const found = read(
    bytes,
    `[[t.ref, t.autoFilter.ref, t.column_names[-1], s['F6'].value] for t in s.tables.values()]`,
  );
  expect(found).toEqual([['A1:G7', 'A1:G6', 'check', '=D6*0.2']]);
});

test('charts, a filter, a print area, a link, a comment and a page break follow', async () => {
  const bytes = await resumed(
    `s['D5'] = '=SUM(D2:D4)'
     s['D5'].comment = Comment('Mine', 'Ana')
     s.merge_cells('A5:C5')
     s.auto_filter.ref, s.print_area = 'A1:E4', 'A1:E5'
     s.row_breaks.append(openpyxl.worksheet.pagebreak.Break(id=6))
     s['H1'].hyperlink = openpyxl.worksheet.hyperlink.Hyperlink(ref='H1', location='Files!D5')
     dropdown('B2:B4 B5', '$D$5')
     s.add_chart(chart(3, 4), 'A7')
     w.create_chartsheet('Chart').add_chart(chart(2, 4))`,
  );
  const parts = partsOf(bytes);
  expect([1, 2].flatMap((n) => rangesIn(parts[`xl/charts/chart${n}.xml`]))).toEqual([
    "'Files'!$D$3:$D$4",
    "'Files'!$D$2:$D$6",
  ]);
  expect(parts['xl/workbook.xml']).toContain('$A$1:$E$7');
  expect(parts['xl/drawings/drawing1.xml']).toContain('<row>8</row>');
  expect(Object.entries(parts).find(([name]) => name.endsWith('.vml'))[1]).toMatch(/Row>6</);
  const facts = `[s.auto_filter.ref, s['D7'].comment.text, str(s.merged_cells), s['H1'].hyperlink.location, s.row_breaks.brk[0].id]`;
  expect(read(bytes, facts)).toEqual(['A1:E6', 'Mine', 'A7:C7', 'Files!D7', 8]);
  expect(parts[SHEET]).toMatch(/sqref="(B2:B6 B7|B7 B2:B6)".*<formula1>\$D\$7</);
});

test.for([
  [`s.merge_cells('F3:G3')`, 'bcdae'],
  [`s['B3'].comment = Comment('Mine', 'Ana')`, 'bcdae'],
  [`s.row_dimensions.group(2, 3)`, 'bcdae'],
  [`dropdown('F1 G3')`, 'bcdae'],
  [`w.create_sheet('Other')['A1'] = '=Files!B2'`, 'bcdae'],
  [`dropdown('F2:F1048576', 'B2')`, 'abcde'],
  [`w.create_sheet('Other')['A1'] = '=COUNTA(Files!B2:B4)+B2'`, 'abcde'],
])('after %s, the order of the rows is %s', async ([statement, order]) => {
  expect(read(await resumed(statement), 'order()')).toBe(order);
});

test('new rows show where the unused rows were hidden', async () => {
  const bytes = await resumed('for n in range(5, 9): s.row_dimensions[n].hidden = True');
  expect(read(bytes, '[s.row_dimensions[n].hidden for n in range(2, 8)]')).toEqual([...Array(5).fill(false), true]);
});

test('new rows take the formats of the row above, and a formatted cell in the last row stays', async () => {
  const bytes = await resumed(
    `s['C4'].number_format, s['B4'].font, s.row_dimensions[4].height = 'dd.mm.yyyy', Font(name='Georgia'), 30
     s['D5'], s['A1048576'].number_format = '=SUM(D2:D4)', '0.00'`,
  );
  const facts = `[s['C6'].value, s['C6'].number_format, s['B6'].font.name, s.row_dimensions[6].height, s['A1048576'].number_format]`;
  expect(read(bytes, facts)).toEqual(['2024-05-17 00:00:00', 'dd.mm.yyyy', 'Georgia', 30, '0.00']);
  await expect(resumed(`s['D5'], s['D1048576'] = 1, 1`)).rejects.toThrow('push row 1048576 off the end');
});

test("Excel's shared and array formulas, extensions and calculation chain", async () => {
  const extension = (range) =>
    `<extLst><ext uri="u" xmlns:x14="x14" xmlns:xm="xm"><x14:dataValidation><x14:formula1><xm:f>Lists!$A$2:$A$4</xm:f></x14:formula1><xm:sqref>${range}</xm:sqref></x14:dataValidation></ext></extLst>`;
  const formulas = {
    2: '<f t="shared" si="0" ref="F2:F4">D2/SUM(D$2:D$4)</f><v>9</v></c><c r="G2"><f t="array" ref="G2:G3">D2:D3</f><v>9</v>',
    3: '<f t="shared" si="0"/><v>9</v></c><c r="G3"><v>9</v>',
    4: '<f t="shared" si="0"/><v>9</v>',
  };
  const before = withParts(THREE, {
    [SHEET]: (xml) =>
      xml
        .replace(
          /(<row r="([234])".*?)<\/row>/g,
          (_, start, row) => `${start}<c r="F${row}">${formulas[row]}</c></row>`,
        )
        .replace('</worksheet>', `${extension('B2:B4')}$&`),
    'xl/calcChain.xml': () => '<calcChain/>',
    'xl/_rels/workbook.xml.rels': (xml) =>
      xml.replace('</Relationships>', '<Relationship Id="c" Type="http://x/calcChain" Target="calcChain.xml"/>$&'),
  });
  const parts = partsOf(await withRows(before, 'ae'));
  expect(rangesIn(parts[SHEET])).toEqual([2, 3, 4].map((row) => `D${row}/SUM(D$2:D$6)`));
  expect(parts[SHEET]).toContain(extension('B2:B6'));
  expect(parts[SHEET]).not.toContain('<v>9</v>');
  expect(JSON.stringify(parts)).not.toContain('calcChain');
  expect(parts['xl/workbook.xml']).toContain('fullCalcOnLoad="1"');
});

test('a worksheet with prefixes and without addresses, in a workbook that counts days from 1904', async () => {
  const before = withParts(edit(await withRows([], ''), 'w.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904'), {
    [SHEET]: (xml) =>
      xml
        .replace(/<(\/?)(?=\w)/g, '<$1x:')
        .replace('xmlns=', 'xmlns:x=')
        .replace(/ r="\w+"/g, ''),
  });
  const found = read(await withRows(before, 'a'), 'cells()');
  expect(found).toMatchObject({ E1: 'error', A2: 'a.png', C2: '2024-05-17 00:00:00', D2: 1 });
});

test.for(['=1+1', '<b> & "c"', ' two\nlines ', '_x0041_', '\ufffe😀'])('the text %j reads back', async (vendor) => {
  const { main } = await format.open(Buffer.from(await withRows([], 'a', { vendor })), () => false);
  expect([main.get(0, 'vendor'), main.hasFormula(0)]).toEqual([vendor, false]);
});

const withCopy = (ours, copy) =>
  `copy = w.copy_worksheet(s)\ns.title = '${ours}'\ncopy.title = '${copy}'\nw.move_sheet(copy, -1)`;

test.for([
  ['Files', 'Backup'],
  ['June', 'June (2)'],
  ['June', 'Files', { Files: 'June' }],
])('new rows go into %s, and not into its copy %s', async ([ours, copy, lastTitles]) => {
  const bytes = await resumed(withCopy(ours, copy), { lastTitles });
  expect(read(bytes, 'list(map(order, w.worksheets))')).toEqual(['bcd', 'abcde']);
});

test('a copy that cannot be told from our worksheet, a changed heading and damage are refused', async () => {
  await expect(resumed(withCopy('June', 'Backup'))).rejects.toThrow(/"Backup" and "June" .* Rename .* to "Files"/);
  await expect(resumed(`${withCopy('Files', 'Backup')}\ns['D1'] = 'sum'`)).rejects.toThrow('"Files" lacks some');
  const broken = withParts(THREE, { [SHEET]: (xml) => xml.replace(/<\/c>(?=<\/row><\/sheetData>)/, '') });
  for (const bytes of [THREE.slice(0, -100), broken]) await expect(withRows(bytes, 'a')).rejects.toThrow('damaged');
});

test.for([
  ['LOG10(C4)&"C4""C4"&1E5&ZZZ1&Q1_total', 'LOG10(C5)&"C4""C4"&1E5&ZZZ1&Q1_total'],
  ["'Ana''s Q1'!$C4+Q1!C$4+支出!C4+[1]Files!C4", "'Ana''s Q1'!$C5+Q1!C$4+支出!C5+[1]Files!C5"],
  ['Bills[[#This Row],[Q1]]+T1[Q1]+SUM(C:C,4:4)', 'Bills[[#This Row],[Q1]]+T1[Q1]+SUM(C:C,5:5)'],
])('%s, one row down, is %s', ([formula, expected]) => {
  expect([mapReferences(formula, (it) => it), translate(formula, 1)]).toEqual([formula, expected]);
});
