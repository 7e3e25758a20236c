import { expect, test } from 'vitest';
import { blip, docx, drawing, para, read, relationships, run } from '../../support/office.ts';

const PICTURE = { links: { a: ['image', 'media/a.png'] }, files: { 'word/media/a.png': 'bytes' } };
const CHILD = '<embedded word/media/a.png>';
const tc = (content, properties = '') =>
  `<w:tc><w:tcPr>${properties}</w:tcPr>${content.startsWith('<') ? content : para(content)}</w:tc>`;
const table = (...rows) => `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`;
const mark = (type, data = '') => `<w:r><w:fldChar w:fldCharType="${type}">${data}</w:fldChar></w:r>`;
const code = (text) => `<w:r><w:instrText>${text}</w:instrText></w:r>`;
const field = (instruction, result) => mark('begin') + instruction + mark('separate') + run(result) + mark('end');

test('a picture in the line splits its paragraph, and a floating one waits for its end', async () => {
  const body =
    para(run('Press ') + drawing(blip('a')) + run('to go.')) +
    para(run('Har') + drawing(blip('a'), 'anchor') + run('bour'));
  const { blocks, children } = await read(docx(body, PICTURE));
  expect(blocks).toEqual(['Press', CHILD, 'to go.', 'Harbour', CHILD]);
  expect(String(await children[0].read())).toBe('bytes');
});

test('a text box is read once, and not from its fallback too', async () => {
  const content = `<w:txbxContent>${para('Boxed')}</w:txbxContent>`;
  const modern = `<w:drawing><wp:anchor><wps:wsp><wps:cNvSpPr txBox="1"/><wps:txbx>${content}</wps:txbx></wps:wsp></wp:anchor></w:drawing>`;
  const old = `<w:pict><v:shape><v:textbox>${content}</v:textbox></v:shape></w:pict>`;
  const both = `<mc:AlternateContent><mc:Choice Requires="wps">${modern}</mc:Choice><mc:Fallback>${old}</mc:Fallback></mc:AlternateContent>`;
  for (const box of [both, old]) expect((await read(docx(para(`<w:r>${box}</w:r>`)))).blocks).toEqual(['Boxed']);
});

test('merged cells keep the columns, and nested tables and pictures their cell', async () => {
  const body = table(
    tc('Boat', '<w:gridSpan w:val="2"/>') + tc('Tall', '<w:vMerge w:val="restart"/>'),
    tc(table(tc('a') + tc('b'))) + tc(para(drawing(blip('a')))) + tc('stale', '<w:vMerge/>'),
    `<w:trPr><w:gridBefore w:val="1"/></w:trPr><w:sdt><w:sdtContent>${tc('Late')}</w:sdtContent></w:sdt>`,
    `<w:trPr><w:del/></w:trPr>${tc('Gone')}`,
  );
  const rows = [
    ['Boat', '', 'Tall'],
    ['a | b', '[picture: word/media/a.png]', ''],
    ['', 'Late', ''],
  ];
  expect(await read(docx(body, PICTURE))).toMatchObject({ blocks: [rows, CHILD], leftOut: { deletions: 1 } });
});

test('lists count as Word does, past a deleted item and from a restart', async () => {
  const level = (index, format, text) =>
    `<w:lvl w:ilvl="${index}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'upperRoman', '%1.')}${level(1, 'lowerLetter', '%1.%2)')}${level(2, 'bullet', 'o')}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>`;
  const styles =
    '<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/><w:pPr><w:numPr><w:numId w:val="2"/></w:numPr></w:pPr></w:style>';
  const item = (text, level, more = '') =>
    para(text, `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr>${more}`);
  const deleted = item(`<w:del>${run('Gone')}</w:del>`, 0, '<w:rPr><w:del/></w:rPr>');
  const heading = para('H', '<w:pStyle w:val="berschrift2"/>');
  const body = [
    item('A', 0),
    item('B', 1),
    item('C', 2),
    deleted,
    item('D', 0),
    item('E', 1),
    heading,
    heading,
    table(tc(item('', 0))),
  ];
  const { blocks } = await read(docx(body.join(''), { parts: { numbering, styles } }));
  expect(blocks).toEqual(['I. A', '  I.a) B', '    • C', 'II. D', '  II.a) E', '##IX. H', '##X. H', [['XI.']]]);
});

test('deleted and hidden text is left out and named; struck and raised text is marked', async () => {
  const styles = '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>';
  const body =
    para(
      `${run('Pay ')}<w:del>${run('nine')}</w:del><w:ins>${run('four')}</w:ins>${run(' now', '<w:rStyle w:val="Secret"/>')}`,
    ) +
    para(
      run('90 ', '<w:strike/>') +
        run('or 10', '<w:vanish w:val="0"/>') +
        run('3', '<w:vertAlign w:val="superscript"/>'),
    );
  const { blocks, leftOut } = await read(docx(body, { parts: { styles } }));
  expect([blocks, leftOut]).toEqual([['Pay four', '~~90~~ or 10^3'], { deletions: 1, 'hidden-text': 1 }]);
});

test('fields give their results, and links leave their sentence whole', async () => {
  const body = [
    field(code('IF ') + field(code('REF a'), 'inner') + code('= 1'), 'Due in May'),
    run('See ') + field(code('HYPERLINK "https://example.org/t"'), 'the terms') + run(' first.'),
    `<w:hyperlink r:id="web">${run('Home')}</w:hyperlink>`,
    `${mark('begin', '<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>')}${mark('end')}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>`,
    mark('begin') + code('never ends'),
    field(code('DATE'), 'Monday'),
    `<m:oMath><m:f><m:num><m:r><m:t>a+1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f><m:r><m:t>x</m:t></m:r></m:oMath>`,
  ];
  const { blocks } = await read(
    docx(body.map((it) => para(it)).join(''), { links: { web: ['hyperlink', 'https://example.org'] } }),
  );
  expect(blocks).toEqual([
    'Due in May',
    'See the terms first. <the terms: https://example.org/t>',
    'Home <https://example.org>',
    '☒μ',
    'Monday',
    '(a+1)/2 x',
  ]);
});

test('headers, comments, notes and footers stand around the body, if they are in use', async () => {
  const refer = (kind) => `<w:r><w:${kind}Reference w:id="7"/></w:r>`;
  const margins =
    '<w:headerReference r:id="header"/><w:footerReference r:id="footer"/><w:footerReference w:type="first" r:id="unused"/>';
  const parts = {
    header: para(drawing(blip('logo'))),
    footer: para('Foot'),
    unused: para('Never shown'),
    footnotes: `<w:footnote w:id="0">${para('Separator')}</w:footnote><w:footnote w:id="7">${para('Low')}</w:footnote>`,
    endnotes: `<w:endnote w:id="7">${para('Last')}</w:endnote>`,
    comments: `<w:comment w:id="7" w:author="Ada">${para('Sure?')}</w:comment>`,
  };
  const files = { ...PICTURE.files, 'word/_rels/header.xml.rels': relationships({ logo: PICTURE.links.a }) };
  const body = `${para(run('Tide') + refer('comment') + refer('footnote') + refer('endnote'))}<w:sectPr>${margins}</w:sectPr>`;
  expect((await read(docx(body, { parts, files }))).blocks).toEqual([
    CHILD,
    'Tide[1][i]',
    '[Comment by Ada] Sure?',
    '[1] Low',
    '[i] Last',
    'Foot',
  ]);
});

test('what is not drawn is named, and a damaged part costs only itself', async () => {
  const object =
    '<w:r><w:object><v:shape><v:imagedata r:id="a"/></v:shape><o:OLEObject ProgID="Visio"/></w:object></w:r>';
  const body = para(
    drawing([blip('a', '<a:srcRect l="500"/>'), blip('far'), blip('lost'), '<p:cxnSp/>'].join('')) + object,
  );
  const links = { ...PICTURE.links, far: ['image', 'https://example.org/a.png'] };
  const { blocks, leftOut } = await read(docx(body, { ...PICTURE, links, parts: { footnotes: '<!--' } }));
  expect(blocks).toEqual([CHILD, CHILD]);
  expect(leftOut).toEqual({
    crops: 1,
    'linked-pictures': 1,
    'missing-pictures': 1,
    shapes: 1,
    objects: 1,
    'damaged-parts': 1,
  });
});

test('no entity is expanded, and markup that is cut off or too deep is refused', async () => {
  const withDocument = (xml) => read(docx('', { files: { 'word/document.xml': xml } }));
  const whole = `<w:document><w:body>${para('&e; &amp; &#233;')}</w:body></w:document>`;
  expect((await withDocument(`<!DOCTYPE d [<!ENTITY e "expanded">]>${whole}`)).blocks).toEqual(['&e; & é']);
  expect((await withDocument(Buffer.from(`\ufeff${whole}`, 'utf16le'))).blocks).toEqual(['&e; & é']);
  await expect(withDocument(whole.slice(0, -20))).rejects.toMatchObject({ reason: 'damaged' });
  await expect(withDocument('<a>'.repeat(1000))).rejects.toMatchObject({ reason: 'too-large' });
});
