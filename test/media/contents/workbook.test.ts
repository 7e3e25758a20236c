import { expect, test } from 'vitest';
import { blip, cell, read, relationships, rows, xlsx } from '../../support/office.ts';

test.each([
  ['00000', 420, '00420'],
  ['#,##0.00 "€"', 1234.5, '1,234.50 €'],
  ['#,##0 [$€-407]', 1234, '1,234 €'],
  ['[$-407]mmmm', 45360, 'März'],
  ['d mmm yyyy', 45360, '9 Mar 2024'],
  [14, 45360, '2024-03-09'],
  [14, 43898, '2024-03-09', 'date1904="1"'],
  [46, 1.5, '36:00:00', 'date1904="1"'],
  [10, 0.125, '12.50%'],
  [0, 0.30000000000000004, '0.3'],
  [0, 4006381333931, '4006381333931'],
  ['0;0;0;0;0', 7, '7'],
])('in the format %s, %s is shown as %s', async (format, value, shown, properties?) => {
  const file = xlsx({ A: rows(`<c><v>${value}</v></c>`) }, { formats: [format], properties });
  expect((await read(file)).blocks).toEqual(['#A', [[shown]]]);
});

test('strings, results, errors and formulas without a result', async () => {
  const strings = '<si><r><t>東</t></r><r><t>京_x000D_\nTower</t></r><rPh><t>とうきょう</t></rPh></si>';
  const line =
    '<c t="s"><v>0</v></c><c><f>1+1</f><v>2</v></c><c t="e"><v>#DIV/0!</v></c><c t="b"><v>0</v></c><c><f>A1*2</f><v/></c><c t="str"><f>""</f><v></v></c>';
  const { blocks, leftOut } = await read(xlsx({ A: rows(line) }, { strings }));
  expect([blocks[1], leftOut]).toEqual([[['東京\nTower', '2', '#DIV/0!', 'FALSE', '=A1*2']], { formulas: 1 }]);
});

test('what is hidden or covered is left out, and a title is no header', async () => {
  const data = rows(
    cell('Stock'),
    cell('Part') + cell('Cost') + cell('Price'),
    `<row hidden="1">${cell('Secret')}</row>`,
    cell('Oar') + cell('3') + cell('stale'),
  );
  const sheet = `<cols><col min="2" max="2" hidden="1"/></cols>${data}<mergeCells><mergeCell ref="A4:C4"/></mergeCells>`;
  const { source, blocks, leftOut } = await read(xlsx({ Hidden: rows(cell('Secret')), Parts: sheet }));
  expect([await source.pageCount(), blocks]).toEqual([
    1,
    [
      '#Parts',
      'Stock',
      [
        ['Part', 'Price'],
        ['Oar', ''],
      ],
    ],
  ]);
  expect(leftOut).toEqual({ 'hidden-sheets': 1, 'hidden-rows': 1, 'hidden-columns': 1 });
});

test('far-off and scattered cells take no more room than they fill', async () => {
  const far = rows(cell('a') + cell('b'), `<row r="1048576">${cell('z', 'XFD1048576')}</row>`);
  expect((await read(xlsx({ A: far }))).blocks[1]).toEqual([
    ['a', 'b', ''],
    ['', '', 'z'],
  ]);

  const letter = (n) => String.fromCharCode(65 + (Math.floor(n) % 26));
  const diagonal = Array.from(
    { length: 3000 },
    (_, i) => cell('x', `A${i + 1}`) + cell(i, `${letter(i / 676)}${letter(i / 26)}${letter(i)}${i + 1}`),
  );
  const places = (await read(xlsx({ A: rows(...diagonal) }))).blocks.slice(1).flat(2);
  expect(places.filter(Boolean)).toHaveLength(6000);
  expect(places.length).toBeLessThan(400_000);
});

test('a picture is marked in its row, and comments, links and the printed header follow', async () => {
  const rest =
    '<hyperlinks><hyperlink ref="A1" r:id="w"/></hyperlinks><headerFooter><oddFooter>&amp;L&amp;"Arial,Bold"&amp;12R&amp;&amp;D only&amp;RPage &amp;P</oddFooter></headerFooter>';
  const links = {
    d: ['drawing', 'drawing.xml'],
    c: ['comments', 'comments.xml'],
    w: ['hyperlink', 'https://example.org'],
  };
  const files = {
    'xl/drawing.xml': `<wsDr><oneCellAnchor><from><col>1</col><row>1</row></from>${blip('a')}</oneCellAnchor></wsDr>`,
    'xl/_rels/drawing.xml.rels': relationships({ a: ['image', 'a.png'] }),
    'xl/a.png': 'bytes',
    'xl/comments.xml':
      '<comments><authors><author>Ada</author></authors><comment ref="A2" authorId="0"><text><t>Ash</t></text></comment></comments>',
  };
  const { blocks } = await read(xlsx({ A: rows(cell('Part') + cell('Photo'), cell('Oar')) + rest }, { links, files }));
  expect(blocks.slice(1)).toEqual([
    [
      ['Part', 'Photo'],
      ['Oar', '[picture: xl/a.png]'],
    ],
    '<embedded xl/a.png>',
    '[Link in A1] https://example.org',
    '[Comment on A2 by Ada] Ash',
    '[Printed header or footer] R&D only',
  ]);
});

test('a picture that was placed in a cell stands for its error value', async () => {
  const parts = {
    sheetMetadata:
      '<futureMetadata name="XLRICHVALUE"><bk><rvb i="0"/></bk></futureMetadata><valueMetadata><bk><rc v="0"/></bk></valueMetadata>',
    rdRichValue: '<rv s="0"><v>0</v><v>5</v></rv>',
    rdRichValueStructure: '<s><k n="_rvRel:LocalImageIdentifier"/><k n="CalcOrigin"/></s>',
    richValueRel: '<rel r:id="a"/>',
  };
  const shared = Object.fromEntries(Object.keys(parts).map((type) => [type, [type, `${type}.xml`]]));
  const files = {
    ...Object.fromEntries(Object.entries(parts).map(([type, xml]) => [`xl/${type}.xml`, `<root>${xml}</root>`])),
    'xl/_rels/richValueRel.xml.rels': relationships({ a: ['image', 'a.png'] }),
    'xl/a.png': 'bytes',
  };
  const { blocks } = await read(xlsx({ A: rows('<c t="e" vm="1"><v>#VALUE!</v></c>') }, { shared, files }));
  expect(blocks.slice(1)).toEqual([[['[picture: xl/a.png]']], '<embedded xl/a.png>']);
});
