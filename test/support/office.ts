// Builds small Office files, mails and archives, and reads what they give.
import { zipSync } from 'fflate';
import { Source } from '../../src/media/source.ts';

const TYPES = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

export const zip = (files, options?) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, it]) => [name, Buffer.from(it)])), options));

/** Each is `id: [type, target]`. */
export function relationships(entries) {
  const one = ([id, [type, target]]) =>
    `<Relationship Id="${id}" Type="${TYPES}/${type}" Target="${target}"${/^\w+:/.test(target) ? ' TargetMode="External"' : ''}/>`;
  return `<Relationships>${Object.entries(entries).map(one).join('')}</Relationships>`;
}

export const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
export const para = (content, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith('<') ? content : run(content)}</w:p>`;
export const blip = (id, crop = '') => `<p:pic><p:blipFill><a:blip r:embed="${id}"/>${crop}</p:blipFill></p:pic>`;
export const drawing = (content, placing = 'inline') =>
  `<w:r><w:drawing><wp:${placing}><a:graphic><a:graphicData>${content}</a:graphicData></a:graphic></wp:${placing}></w:drawing></w:r>`;

/** `parts` are by their type, and `files` by their path. */
export function docx(body, { parts = {}, links = {}, files = {} } = {}) {
  const own = Object.keys(parts).map((type) => [type, [type, `${type}.xml`]]);
  return zip({
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    'word/_rels/document.xml.rels': relationships({ ...Object.fromEntries(own), ...links }),
    ...Object.fromEntries(
      Object.entries(parts).map(([type, xml]) => [`word/${type}.xml`, `<w:${type}>${xml}</w:${type}>`]),
    ),
    ...files,
  });
}

export function shape(text, { at, placeholder = '' } = {}) {
  const frame = at ? `<a:xfrm><a:off x="${at[0]}" y="${at[1]}"/><a:ext cx="90" cy="90"/></a:xfrm>` : '';
  const body = text.startsWith('<') ? text : `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;
  const identity = `<p:nvSpPr><p:cNvPr/><p:cNvSpPr txBox="1"/><p:nvPr>${placeholder}</p:nvPr></p:nvSpPr>`;
  return `<p:sp>${identity}<p:spPr>${frame}</p:spPr><p:txBody>${body}</p:txBody></p:sp>`;
}

export const slide = (shapes, { attributes = '', background = '' } = {}) =>
  `<p:sld ${attributes}><p:cSld>${background}<p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`;

/** The slides are stored last first. Each has all of `links`. */
export function pptx(slides, { links = {}, files = {} } = {}) {
  const name = (i) => `slide${slides.length - i}.xml`;
  const list = slides.map((_, i) => `<p:sldId id="${256 + i}" r:id="s${i}"/>`).join('');
  return zip({
    'ppt/presentation.xml': `<p:presentation><p:sldIdLst>${list}</p:sldIdLst></p:presentation>`,
    'ppt/_rels/presentation.xml.rels': relationships(
      Object.fromEntries(slides.map((_, i) => [`s${i}`, ['slide', `slides/${name(i)}`]])),
    ),
    ...Object.fromEntries(slides.map((xml, i) => [`ppt/slides/${name(i)}`, xml])),
    ...Object.fromEntries(slides.map((_, i) => [`ppt/slides/_rels/${name(i)}.rels`, relationships(links)])),
    ...files,
  });
}

export const cell = (text, address?) =>
  `<c ${address ? `r="${address}" ` : ''}t="inlineStr"><is><t>${text}</t></is></c>`;
export const rows = (...lines) =>
  `<sheetData>${lines.map((it) => (it.startsWith('<row') ? it : `<row>${it}</row>`)).join('')}</sheetData>`;

/** `sheets` are by name, and one named Hidden is. A cell's `s` counts `formats`, each a pattern or a built-in id. */
export function xlsx(
  sheets,
  { formats = [0], strings = '', properties = '', links = {}, shared = {}, files = {} } = {},
) {
  const names = Object.keys(sheets);
  const list = names.map(
    (name, i) => `<sheet name="${name}" r:id="s${i}"${name === 'Hidden' ? ' state="hidden"' : ''}/>`,
  );
  const patterns = formats.map((it, i) => `<numFmt numFmtId="${164 + i}" formatCode='${it}'/>`).join('');
  const styles = formats.map((it, i) => `<xf numFmtId="${typeof it === 'number' ? it : 164 + i}"/>`).join('');
  return zip({
    'xl/workbook.xml': `<x:workbook><x:workbookPr ${properties}/><x:sheets>${list.join('')}</x:sheets></x:workbook>`,
    'xl/_rels/workbook.xml.rels': relationships({
      ...Object.fromEntries(names.map((_, i) => [`s${i}`, ['worksheet', `/xl/sheet${i}.xml`]])),
      styles: ['styles', 'styles.xml'],
      strings: ['sharedStrings', 'strings.xml'],
      ...shared,
    }),
    'xl/styles.xml': `<styleSheet><numFmts>${patterns}</numFmts><cellXfs>${styles}</cellXfs></styleSheet>`,
    'xl/strings.xml': `<sst>${strings}</sst>`,
    ...Object.fromEntries(names.map((name, i) => [`xl/sheet${i}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
    'xl/_rels/sheet0.xml.rels': relationships(links),
    ...files,
  });
}

export const frame = (content, attributes = '') => `<draw:frame ${attributes}>${content}</draw:frame>`;
export const image = (path) => `<draw:image xlink:href="${path}"/>`;

/** `type` is text, presentation or spreadsheet. */
export function odf(type, body, { styles = '', common = '', masters = '', files = {} } = {}) {
  const mimetype = Buffer.from(`application/vnd.oasis.opendocument.${type}`);
  const parts = {
    'content.xml': `<office:document-content><office:automatic-styles>${styles}</office:automatic-styles><office:body><office:${type}>${body}</office:${type}></office:body></office:document-content>`,
    'styles.xml': `<office:document-styles><office:styles>${common}</office:styles><office:master-styles>${masters}</office:master-styles></office:document-styles>`,
  };
  return zip({ mimetype, ...parts, ...files }, { level: 0 });
}

export const HEADERS = 'From: Ada <ada@example.org>\r\nTo: bo@example.net\r\nSubject: Tides\r\n';

/** A MIME part. `content` is a list of parts, or else is sent in base64. */
export function part(type, content, headers = '') {
  if (!Array.isArray(content)) {
    return `Content-Type: ${type}\r\nContent-Transfer-Encoding: base64\r\n${headers}\r\n${Buffer.from(content).toString('base64')}\r\n`;
  }
  const boundary = type.replace('/', '-');
  return `Content-Type: ${type}; boundary="${boundary}"\r\n\r\n${content.map((it) => `--${boundary}\r\n${it}`).join('')}--${boundary}--\r\n`;
}

export const attachment = (name, content, type = 'application/octet-stream') =>
  part(type, content, `Content-Disposition: attachment; filename="${name}"\r\n`);
export const eml = (body) => Buffer.from(HEADERS + body);

/** A page with its paragraphs as strings, its tables as rows, and its children as `<role name>`. */
export async function read(bytes, page = 1) {
  const source = await Source.of(bytes);
  const { blocks, omissions: onPage } = await source.contents(page);
  const omissions = [...(await source.omissions()), ...onPage];
  const show = ({ type, text, heading, rows, role, name }) =>
    type === 'file' ? `<${role} ${name}>` : (rows ?? `${'#'.repeat(heading ?? 0)}${text}`);
  return {
    source,
    omissions,
    blocks: blocks.map(show),
    children: blocks.filter(({ type }) => type === 'file'),
    leftOut: Object.fromEntries(omissions.filter((it) => it.part !== 'layout').map((it) => [it.part, it.count])),
  };
}

/** A file of each type, by its MIME type, that has the words "High tide" and `picture`. */
export function samples(picture) {
  const [ooxml, open] = ['openxmlformats-officedocument', 'oasis.opendocument'].map((it) => `application/vnd.${it}`);
  const [links, files] = [{ a: ['image', '/a.png'] }, { 'a.png': picture }];
  const [words, framed] = ['<text:p>High tide</text:p>', frame(image('a.png'))];
  return {
    [`${ooxml}.wordprocessingml.document`]: docx(para('High tide') + para(drawing(blip('a'))), { links, files }),
    [`${ooxml}.presentationml.presentation`]: pptx([slide(shape('High tide') + blip('a'))], { links, files }),
    [`${ooxml}.spreadsheetml.sheet`]: xlsx(
      { Tides: `${rows(cell('High tide'))}<picture r:id="a"/>` },
      { links, files },
    ),
    [`${open}.text`]: odf('text', words + framed, { files }),
    [`${open}.presentation`]: odf(
      'presentation',
      `<draw:page>${frame(`<draw:text-box>${words}</draw:text-box>`)}${framed}</draw:page>`,
      { files },
    ),
    [`${open}.spreadsheet`]: odf(
      'spreadsheet',
      `<table:table table:name="Tides"><table:table-row><table:table-cell>${words}${framed}</table:table-cell></table:table-row></table:table>`,
      { files },
    ),
    'message/rfc822': eml(part('multipart/mixed', [part('text/plain', 'High tide'), attachment('a.png', picture)])),
    'application/zip': zip({ 'High tide.png': picture }),
  };
}
