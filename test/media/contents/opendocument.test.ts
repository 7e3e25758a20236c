import { expect, test } from 'vitest';
import { frame, image, odf, read } from '../../support/office.ts';

const p = (text) => `<text:p>${text}</text:p>`;
const box = (text, attributes?) => frame(`<draw:text-box>${p(text)}</draw:text-box>`, attributes);
const cell = (text, attributes = '') => `<table:table-cell ${attributes}>${text && p(text)}</table:table-cell>`;
const row = (cells, attributes = '') => `<table:table-row ${attributes}>${cells}</table:table-row>`;
const table = (content, attributes = '') => `<table:table table:name="A" ${attributes}>${content}</table:table>`;
const style = (name, family, properties) =>
  `<style:style style:name="${name}" style:family="${family}"><style:${family}-properties ${properties}/></style:style>`;
const manifest = (entries) => ({ 'META-INF/manifest.xml': `<manifest:manifest>${entries}</manifest:manifest>` });

test('a text has its header, numbers, notes, comments, tables and pictures', async () => {
  const level = (kind, n, more) => `<text:${kind} text:level="${n}" style:num-format="1" ${more}/>`;
  const common = `<text:outline-style>${level('outline-level-style', 1, '')}${level('outline-level-style', 2, 'text:display-levels="2"')}</text:outline-style>
    <text:list-style style:name="L">${level('list-level-style-number', 1, 'style:num-suffix=")"')}</text:list-style>`;
  const list = (content, attributes = '') =>
    `<text:list text:style-name="L" ${attributes}><text:list-item>${content}</text:list-item></text:list>`;
  const note = `<text:note><text:note-citation>1</text:note-citation><text:note-body>${p('Low')}</text:note-body></text:note>`;
  const body = [
    '<text:h text:outline-level="1">Sea</text:h><text:h text:outline-level="2">Tides</text:h>',
    list(p('Oars') + list(p('Ash'))) + list(p('Sails'), 'text:continue-numbering="true"'),
    p(
      `Hi<office:annotation><dc:creator>Ada</dc:creator>${p('Sure?')}</office:annotation>${frame(image('a.svm') + image('a.png'))}gh${note}`,
    ),
    `<text:section>${table(`<table:table-header-rows>${row(`${cell('Wide')}<table:covered-table-cell>${p('stale')}</table:covered-table-cell>`)}</table:table-header-rows>${row(cell('x', 'table:number-columns-repeated="2"'))}`)}</text:section>`,
  ];
  const masters = `<style:master-page style:name="Standard"><style:header>${p('Head')}</style:header></style:master-page>`;
  const { blocks } = await read(
    odf('text', body.join(''), { common, masters, files: { 'a.png': 'bytes', 'a.svm': 'bytes' } }),
  );
  expect(blocks).toEqual([
    'Head',
    '#1 Sea',
    '##1.1 Tides',
    '1) Oars',
    '  • Ash',
    '2) Sails',
    'High[1]',
    '[Comment by Ada] Sure?',
    '<embedded a.png>',
    [
      ['Wide', ''],
      ['x', 'x'],
    ],
    '[1] Low',
  ]);
});

test('a text has the background and header of the master page that it uses, and of no other', async () => {
  const common =
    '<style:page-layout style:name="L"><style:page-layout-properties><style:background-image xlink:href="a.png"/></style:page-layout-properties></style:page-layout>';
  const master = (name) =>
    `<style:master-page style:name="${name}" style:page-layout-name="L"><style:header>${p(name)}</style:header></style:master-page>`;
  const styles = '<style:style style:name="P" style:family="paragraph" style:master-page-name="Letter"/>';
  const file = odf('text', '<text:p text:style-name="P">Dear Bo</text:p>', {
    common,
    styles,
    masters: master('Standard') + master('Letter'),
    files: { 'a.png': 'bytes' },
  });
  expect((await read(file)).blocks).toEqual(['<embedded a.png>', 'Letter', 'Dear Bo']);
});

test('deleted and hidden text is left out and named', async () => {
  const changes = `<text:tracked-changes><text:changed-region text:id="c"><text:deletion>${p('nine')}</text:deletion></text:changed-region></text:tracked-changes>`;
  const line = p(
    'Pay <text:change-start text:change-id="c"/>nine<text:change-end text:change-id="c"/>four<text:span text:style-name="H"> now</text:span>',
  );
  const section = `<text:section text:display="none">${p('Secret')}${table(row(cell('Secret')))}</text:section>`;
  const { blocks, leftOut } = await read(
    odf('text', changes + line + section, { styles: style('H', 'text', 'text:display="none"') }),
  );
  expect([blocks, leftOut]).toEqual([['Pay four'], { deletions: 1, 'hidden-text': 2 }]);
});

test('a presentation has backgrounds, charts and notes, and names a hidden slide', async () => {
  const styles =
    style('H', 'drawing-page', 'presentation:visibility="hidden"') +
    style('B', 'drawing-page', 'draw:fill="bitmap" draw:fill-image-name="sea"');
  const shapes =
    frame(`<draw:object xlink:href="./Object 1"/>${image('preview')}`) + box('Seats', 'presentation:class="title"');
  const body = `<draw:page draw:style-name="H">${box('Draft')}</draw:page><draw:page draw:style-name="B">${shapes}<presentation:notes>${box('Smile')}</presentation:notes></draw:page>`;
  const files = {
    'a.png': 'bytes',
    ...manifest(
      '<manifest:file-entry manifest:full-path="Object 1/" manifest:media-type="application/vnd.oasis.opendocument.chart"/>',
    ),
    'Object 1/content.xml': `<d><office:body><office:chart><chart:chart>${table(row(cell('May') + cell('7')))}</chart:chart></office:chart></office:body></d>`,
  };
  const { blocks, leftOut } = await read(
    odf('presentation', body, { styles, files, common: '<draw:fill-image draw:name="sea" xlink:href="a.png"/>' }),
  );
  expect([blocks, leftOut]).toEqual([
    ['<embedded a.png>', '#Seats', '[Chart]', [['May', '7']], '[Notes] Smile'],
    { 'hidden-slides': 1, charts: 1 },
  ]);
});

test("a slide shows its master's footer, unless it turns that off", async () => {
  const masters = `<style:master-page>${box('Harbour board', 'presentation:class="footer"')}</style:master-page>`;
  const styles = style('N', 'drawing-page', 'presentation:display-footer="false"');
  const file = odf('presentation', '<draw:page/><draw:page draw:style-name="N"/>', { styles, masters });
  expect([(await read(file, 1)).blocks, (await read(file, 2)).blocks]).toEqual([['Harbour board'], []]);
});

test('a spreadsheet repeats what has text, and nothing else', async () => {
  const [wide, tall] = ['table:number-columns-repeated="16000"', 'table:number-rows-repeated="1000000"'];
  const first = `<table:table-column table:visibility="collapse"/>${row(cell('Secret') + cell('a', 'table:number-columns-repeated="2"'), 'table:number-rows-repeated="2"')}${row(cell('', wide), tall)}${row(cell('Secret'), 'table:visibility="filter"')}${row(cell('') + cell('', 'office:value="7"'))}`;
  const file = odf(
    'spreadsheet',
    table(first) + table(row(cell('Secret')), 'table:style-name="H"') + table(row(cell('0', wide), tall)),
    { styles: style('H', 'table', 'table:display="false"') },
  );
  const { blocks, leftOut } = await read(file);
  expect(blocks).toEqual([
    '#A',
    [
      ['a', 'a'],
      ['a', 'a'],
      ['7', ''],
    ],
  ]);
  expect(leftOut).toEqual({ 'hidden-sheets': 1, 'hidden-rows': 1, 'hidden-columns': 1 });
  expect(await read(file, 2)).toMatchObject({ blocks: [], leftOut: { 'large-parts': 1 } });
});

test('a file with a password is refused with a remedy', async () => {
  const files = manifest('<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>');
  await expect(read(odf('text', '', { files }))).rejects.toThrow(/Save a copy without the password/);
});
