// For a long run: FUZZ_RUNS=100000 FUZZ_SEED=1 npx vitest run contents/fuzz
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { Unshowable } from '../../../src/image/unshowable.ts';
import { kindOf } from '../../../src/media/file-type.ts';
import { Nesting } from '../../../src/media/nesting.ts';
import { Source } from '../../../src/media/source.ts';
import { docx, eml, odf, part, pptx, samples, slide, xlsx, zip } from '../../support/office.ts';

const RUN = { seed: Number(process.env.FUZZ_SEED ?? 14), numRuns: Number(process.env.FUZZ_RUNS ?? 120) };
const LONG = { timeout: 3_600_000 };

/** Whether the file gave any block. It is opened without `Source`, which would call a bug of ours a damaged file. */
async function gives(bytes) {
  try {
    const { type } = await Source.of(bytes);
    if (kindOf(type)?.shownAs !== 'contents') return false;
    const { contents } = await kindOf(type).open({ type, bytes, content: bytes, sha256: '', nesting: new Nesting() });
    const pages = await Promise.all(Array.from({ length: contents.pageCount }, (_, i) => contents.page(i + 1)));
    const blocks = pages.flatMap((page) => page.blocks);
    for (const block of blocks) {
      if (block.type === 'file') await block.read();
      else if (block.type === 'paragraph') expect(block.text).not.toMatch(/^$|undefined|NaN/);
      else
        for (const row of block.rows)
          expect(Array.from(row, (it) => typeof it)).toEqual(block.rows[0].map(() => 'string'));
    }
    return blocks.length > 0;
  } catch (error) {
    if (error instanceof Unshowable) return false;
    throw error;
  }
}

/** Refusing everything must not pass, so a tenth has to give something. */
async function fuzz(files) {
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(files, async (file) => {
      accepted += Number(await gives(file));
    }),
    RUN,
  );
  expect(accepted).toBeGreaterThan(RUN.numRuns / 10);
}

const VALUES = [
  '',
  '0',
  '1',
  '2',
  '-1',
  '999999999',
  'a',
  'true',
  'none',
  'begin',
  'separate',
  'end',
  's',
  'B2',
  'A1:XFD9',
  '%1.%9',
  'constructor',
];

/** Random trees. `grammar` gives for each name its attributes, then `>`, then the children that it may have. */
function markup(grammar, root) {
  const tree = (name, depth) => {
    const [attributes, children] = (grammar[name] ?? '>').split('>').map((it) => it.match(/\S+/g) ?? []);
    const pairs = fc.record(Object.fromEntries(attributes.map((key) => [key, fc.constantFrom(...VALUES)])), {
      requiredKeys: [],
    });
    const child = fc.constantFrom(...children, children[0] ?? '').chain((it) => tree(it, depth + 1));
    const inside =
      children.length && depth < 7
        ? fc.array(child, { minLength: 1, maxLength: 3 })
        : fc.tuple(fc.constantFrom(...VALUES));
    const written = (own) =>
      Object.entries(own)
        .map(([key, value]) => ` ${key}="${value}"`)
        .join('');
    return fc.tuple(pairs, inside).map(([own, parts]) => `<${name}${written(own)}>${parts.join('')}</${name}>`);
  };
  return tree(root, 0).map((xml) => xml.replace(/^<[^>]*>|<[^>]*>$/g, ''));
}

const WORD = {
  body: '> p tbl',
  p: '> r pPr del hyperlink oMath',
  pPr: '> numPr pStyle rPr outlineLvl',
  numPr: '> numId ilvl',
  rPr: '> del vanish strike',
  r: '> t rPr fldChar instrText sym br pict footnoteReference',
  hyperlink: 'r:id > r',
  oMath: '> f d t',
  f: '> t',
  d: '> t',
  pict: 'style > txbxContent imagedata',
  txbxContent: '> p',
  tbl: '> tr',
  tr: '> tc trPr',
  trPr: '> gridBefore',
  tc: '> p tcPr tbl',
  tcPr: '> gridSpan vMerge',
  fldChar: 'fldCharType >',
  sym: 'char font >',
  numbering: '> num abstractNum',
  num: 'numId > abstractNumId lvlOverride',
  abstractNum: 'abstractNumId > lvl',
  lvlOverride: 'ilvl > startOverride',
  lvl: 'ilvl > lvlText start',
  ...Object.fromEntries(
    'numId ilvl pStyle outlineLvl gridBefore gridSpan vMerge abstractNumId startOverride lvlText start'
      .split(' ')
      .map((it) => [it, 'val >']),
  ),
};
const SLIDE = {
  spTree: '> sp grpSp tbl',
  grpSp: '> sp',
  sp: '> txBody spPr',
  spPr: '> xfrm',
  xfrm: '> off ext',
  off: 'x y >',
  ext: 'cx cy >',
  tbl: '> tr',
  tr: '> tc',
  tc: 'hMerge > txBody',
  txBody: '> p',
  p: '> r pPr br',
  r: '> t',
  pPr: 'lvl > buAutoNum',
  buAutoNum: 'type startAt >',
  chartSpace: '> ser',
  ser: '> val cat tx',
  val: '> numRef',
  cat: '> lvl pt',
  lvl: '> pt',
  numRef: '> pt formatCode',
  pt: 'idx > v',
  tx: '> v',
};
const SHEET = {
  worksheet: '> sheetData cols mergeCells',
  sheetData: '> row',
  row: 'r hidden > c',
  c: 'r t s vm > v f is',
  is: '> t',
  cols: '> col',
  col: 'min max hidden >',
  mergeCells: '> mergeCell',
  mergeCell: 'ref >',
};
const OPEN = {
  text: '> p h list table',
  presentation: '> page',
  spreadsheet: '> table',
  page: '> frame g',
  g: '> frame',
  frame: 'x y width height > text-box image table',
  'text-box': '> p list',
  image: 'href >',
  p: '> span a note annotation s frame',
  h: 'outline-level > span',
  note: '> note-body',
  'note-body': '> p',
  annotation: '> p',
  list: 'continue-numbering > list-item',
  'list-item': 'start-value > p list',
  table: '> table-row table-column',
  'table-column': 'number-columns-repeated visibility >',
  'table-row': 'number-rows-repeated > table-cell',
  'table-cell': 'value formula > p frame',
};
const HTML = {
  body: '> div table ol',
  div: 'style > b a img br table',
  a: 'href > b img',
  img: 'src >',
  table: '> tr b',
  tr: '> td',
  td: 'colspan rowspan > b div',
  ol: 'start type > li',
  li: 'value > b ol',
};

const withChart = ([shapes, chart]) =>
  pptx([slide(`${shapes}<chart r:id="c"/>`)], {
    links: { c: ['chart', '/c.xml'] },
    files: { 'c.xml': `<chartSpace>${chart}</chartSpace>` },
  });

test.for([
  [
    'Word',
    fc
      .tuple(markup(WORD, 'body'), markup(WORD, 'numbering'))
      .map(([body, numbering]) => docx(body, { parts: { numbering } })),
  ],
  ['PowerPoint', fc.tuple(markup(SLIDE, 'spTree'), markup(SLIDE, 'chartSpace')).map(withChart)],
  ['Excel', markup(SHEET, 'worksheet').map((sheet) => xlsx({ A: sheet }, { formats: [0, 14, '0.0%'] }))],
  ...['text', 'presentation', 'spreadsheet'].map((type) => [
    `OpenDocument ${type}`,
    markup(OPEN, type).map((body) => odf(type, body)),
  ]),
  ['HTML', markup(HTML, 'body').map((body) => eml(part('text/html', body)))],
])('odd %s markup is read or refused', LONG, ([, files]) => fuzz(files));

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
const whole = fc.constantFrom(...Object.values(samples(Buffer.from('picture'))));

function mangled(original, changes) {
  const bytes = Buffer.from(original);
  for (const [at, value] of changes) bytes[at % bytes.length] = value;
  return bytes;
}

test('a file with changed bytes is read or refused', LONG, () =>
  fuzz(fc.tuple(whole, edits).map(([file, changes]) => mangled(file, changes))),
);

test('so is a sound archive with a changed part', LONG, () => {
  const files = fc
    .tuple(
      whole.filter((file) => file[0] === 0x50),
      fc.nat(),
      edits,
    )
    .map(([file, which, changes]) => {
      const parts = Object.entries(unzipSync(file));
      const [name, bytes] = parts[which % parts.length];
      return zip({ ...Object.fromEntries(parts), [name]: mangled(bytes, changes) });
    });
  return fuzz(files);
});
