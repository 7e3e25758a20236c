import { expect, test } from 'vitest';
import { blip, pptx, read, relationships, shape, slide } from '../../support/office.ts';

const holder = (type, index = '') => `<p:ph type="${type}" idx="${index}"/>`;
const words = (text) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;

test('slides come in the order of the show; a hidden or damaged one is named', async () => {
  const file = pptx([
    slide(shape('One')),
    slide(shape('Draft'), { attributes: 'show="0"' }),
    '<p:sld>',
    slide(shape('Four')),
  ]);
  const pages = await Promise.all([1, 2, 3].map((page) => read(file, page)));
  expect(await pages[0].source.pageCount()).toBe(3);
  expect(pages.map(({ blocks }) => blocks)).toEqual([['One'], [], ['Four']]);
  expect(pages[1].omissions.slice(1)).toMatchObject([
    { part: 'hidden-slides', names: ['slide 2'] },
    { part: 'damaged-parts', names: ['slide 3'] },
  ]);
});

test('the title is first, and the stored order gives way only to what lies above or to the left', async () => {
  const at = { a: [0, 0], b: [100, 0], c: [0, 100], d: [100, 100] };
  const orderOf = async (names) => {
    const shapes = [...names].map((name) => shape(name, { at: at[name] })).join('');
    return (
      await read(pptx([slide(`<p:grpSp>${shapes}</p:grpSp>${shape('T', { placeholder: holder('title') })}`)]))
    ).blocks.join('');
  };
  expect([await orderOf('acbd'), await orderOf('abcd'), await orderOf('dbca')]).toEqual(['#Tacbd', '#Tabcd', '#Tabcd']);
});

test('a slide has its background, bullets, words of its layout, notes and comments', async () => {
  const numbered = '<a:lstStyle><a:lvl1pPr><a:buAutoNum type="alphaLcParenR"/></a:lvl1pPr></a:lstStyle>';
  const background = '<p:bg><p:bgPr><a:blipFill><a:blip r:embed="a"/></a:blipFill></p:bgPr></p:bg>';
  const hidden = shape('Secret').replace('<p:cNvPr/>', '<p:cNvPr hidden="1"/>');
  const links = {
    a: ['image', '../a.png'],
    l: ['slideLayout', '../layout.xml'],
    n: ['notesSlide', '../notes.xml'],
    c: ['comments', '../c.xml'],
  };
  const files = {
    'ppt/a.png': 'bytes',
    'ppt/layout.xml': slide(
      shape(numbered + words('Click to edit'), { placeholder: holder('body', 1) }) + shape('Confidential') + blip('a'),
    ),
    'ppt/_rels/layout.xml.rels': relationships({ a: ['image', 'a.png'] }),
    'ppt/notes.xml': slide(
      shape('Smile', { placeholder: holder('body') }) + shape('1', { placeholder: holder('sldNum') }),
    ),
    'ppt/c.xml': '<p:cmLst><p:cm><p:text>Shorter</p:text></p:cm></p:cmLst>',
  };
  const body = shape(words('Oars') + words('Sails'), { placeholder: '<p:ph idx="1"/>' });
  const { blocks, leftOut } = await read(pptx([slide(body + hidden, { background })], { links, files }));
  expect(blocks).toEqual([
    '<embedded ppt/a.png>',
    'a) Oars',
    'b) Sails',
    'Confidential',
    '[Notes] Smile',
    '[Comment] Shorter',
  ]);
  expect(leftOut).toEqual({ 'hidden-shapes': 1, 'template-pictures': 1 });
});

test('a chart gives its data with its gaps, and SmartArt its outline', async () => {
  const points = (values) =>
    Object.entries(values)
      .map(([i, value]) => `<c:pt idx="${i}"><c:v>${value}</c:v></c:pt>`)
      .join('');
  const series = (name, values) =>
    `<c:ser><c:tx><c:v>${name}</c:v></c:tx><c:cat><c:strRef>${points(['May', 'June'])}</c:strRef></c:cat>
     <c:val><c:numRef><c:formatCode>0%</c:formatCode>${points(values)}</c:numRef></c:val></c:ser>`;
  const point = (id) => `<dgm:pt modelId="${id}"><dgm:t>${words(id)}</dgm:t></dgm:pt>`;
  const link = (from, to, order) => `<dgm:cxn srcId="${from}" destId="${to}" srcOrd="${order}"/>`;
  const files = {
    'ppt/chart.xml': `<c:chartSpace><c:chart><c:title><c:tx>${words('Seats')}</c:tx></c:title>${series('Out', [0.5, 0.25])}${series('Back', { 1: 1 })}</c:chart></c:chartSpace>`,
    'ppt/data.xml': `<dgm:dataModel>${['Do', 'Ask', 'Plan'].map(point).join('')}<dgm:pt modelId="0" type="doc"/>${link(0, 'Do', 1)}${link(0, 'Plan', 0)}${link('Plan', 'Ask', 0)}${link('Ask', 'Plan', 0)}</dgm:dataModel>`,
  };
  const links = { c: ['chart', '../chart.xml'], d: ['diagramData', '../data.xml'] };
  const { blocks, leftOut } = await read(pptx([slide('<c:chart r:id="c"/><dgm:relIds r:dm="d"/>')], { links, files }));
  expect(blocks).toEqual([
    '[Chart] Seats',
    [
      ['', 'Out', 'Back'],
      ['May', '50%', ''],
      ['June', '25%', '100%'],
    ],
    '• Plan',
    '  • Ask',
    '• Do',
  ]);
  expect(leftOut).toEqual({ charts: 1, shapes: 1 });
});
