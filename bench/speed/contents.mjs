// The text of Office files and archives, as whole commands.
import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { zipSync } from 'fflate';
import { python } from './baselines/setup.mjs';
import { medians, timed } from './rig.mjs';
import { prose } from './text.mjs';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const sentence = (seed) => prose(seed, 1).trim();
const zip = (files) => zipSync(Object.fromEntries(files.map(([name, text]) => [name, Buffer.from(text)])));

function relationships(type, targets) {
  const list = targets.map((target, i) => `<Relationship Id="r${i}" Type="${RELATIONS}/${type}" Target="${target}"/>`);
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list.join('')}</Relationships>`;
}

/** Each page has a heading, 36 lines in runs of their own, as editing leaves them, and a table of 4 by 3. */
function report(pages) {
  const run = (text, i) =>
    `<w:r><w:rPr>${i % 3 ? '' : '<w:b/>'}<w:lang w:val="en-GB"/></w:rPr><w:t xml:space="preserve">${text} </w:t></w:r>`;
  const paragraph = (seed) => `<w:p>${prose(seed, 6).trim().split('\n').map(run).join('')}</w:p>`;
  const row = (n) => `<w:tr>${times(3, (i) => `<w:tc><w:p>${run(n * i, 1)}</w:p></w:tc>`).join('')}</w:tr>`;
  const heading = (n) =>
    `<w:p><w:pPr><w:pStyle w:val="Heading1"/><w:pageBreakBefore/></w:pPr>${run(`Part ${n + 1}`, 1)}</w:p>`;
  const page = (n) =>
    `${heading(n)}${times(6, (i) => paragraph(`${n} ${i}`)).join('')}<w:tbl>${times(4, row).join('')}</w:tbl>`;
  const main = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml';
  return zip([
    [
      '[Content_Types].xml',
      `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Override PartName="/word/document.xml" ContentType="${main}"/></Types>`,
    ],
    ['_rels/.rels', relationships('officeDocument', ['word/document.xml'])],
    [
      'word/document.xml',
      `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>${times(pages, page).join('')}</w:body></w:document>`,
    ],
  ]);
}

function deck(slides) {
  const shape = (seed) => `<p:sp><p:txBody><a:p><a:r><a:t>${sentence(seed)}</a:t></a:r></a:p></p:txBody></p:sp>`;
  const slide = (n) =>
    `<p:sld><p:cSld><p:spTree>${times(6, (i) => shape(`${n} ${i}`)).join('')}</p:spTree></p:cSld></p:sld>`;
  return zip([
    [
      'ppt/presentation.xml',
      `<p:presentation><p:sldIdLst>${times(slides, (i) => `<p:sldId r:id="r${i}"/>`).join('')}</p:sldIdLst></p:presentation>`,
    ],
    [
      'ppt/_rels/presentation.xml.rels',
      relationships(
        'slide',
        times(slides, (i) => `slides/${i}.xml`),
      ),
    ],
    ...times(slides, (i) => [`ppt/slides/${i}.xml`, slide(i)]),
  ]);
}

function workbook(rows) {
  const numbers = (n) => times(5, (i) => `<c r="${'BCDEF'[i]}${n + 1}"><v>${(n * (i + 1)) / 4}</v></c>`).join('');
  const row = (n) =>
    `<row r="${n + 1}"><c r="A${n + 1}" t="inlineStr"><is><t>Article ${n}</t></is></c>${numbers(n)}</row>`;
  return zip([
    ['xl/workbook.xml', '<workbook><sheets><sheet name="Stock" r:id="r0"/></sheets></workbook>'],
    ['xl/_rels/workbook.xml.rels', relationships('worksheet', ['sheet.xml'])],
    ['xl/sheet.xml', `<worksheet><sheetData>${times(rows, row).join('')}</sheetData></worksheet>`],
  ]);
}

const archive = (members) => zip(times(members, (i) => [`notes/${i}.txt`, prose(i, 10)]));

const GROWING = [
  { what: 'slides', few: 200, make: deck, extension: 'pptx' },
  { what: 'rows', few: 10_000, make: workbook, extension: 'xlsx' },
  { what: 'members', few: 1000, make: archive, extension: 'zip' },
];

export async function* contents(rig) {
  for (const { what, few, make, extension } of GROWING) {
    const paths = [few, 10 * few].map((count) => rig.file(`${count}.${extension}`, make(count)));
    // `weigh` takes a refusal for a result.
    for (const path of paths) await rig.mur('text', path);
    const [small, large] = [await rig.weigh('text', paths[0]), await rig.weigh('text', paths[1])];
    const beside = few.toLocaleString('en');
    yield {
      what: `${(10 * few).toLocaleString('en')} ${what}`,
      ours: large.seconds,
      base: small.seconds,
      beside,
      unit: 's',
    };
    yield { what: 'their peak memory', ours: large.megabytes, base: small.megabytes, beside, unit: 'MB' };
  }
  const { seconds, megabytes } = await rig.weigh('text', rig.file('over.zip', archive(10_001)));
  yield { what: 'refusing 10,001 members', ours: seconds, unit: 's' };
  yield { what: 'its peak memory', ours: megabytes, unit: 'MB' };
}

export async function* markitdown(rig) {
  const program = join(dirname(python('markitdown')), 'markitdown');
  const path = rig.file('report.docx', report(100));
  const readers = [() => rig.mur('text', path), async () => (await promisify(execFile)(program, [path])).stdout];
  const whole = (read) =>
    timed(async () => {
      if (!(await read()).includes('Part 100')) throw new Error('The last page is missing.');
    });
  const [ours, base] = await medians(async () => [await whole(readers[0]), await whole(readers[1])], 5);
  yield { what: 'a Word file of 100 pages', ours, base, beside: 'MarkItDown', unit: 'ms' };
}
