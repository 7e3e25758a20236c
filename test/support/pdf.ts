// PDFs, written by hand.

export const stream = (data, entries = '') =>
  `<<${entries}/Length ${data.length}>>\nstream\n${data.toString('latin1')}\nendstream`;

/** `text` is a PDF string, with its brackets. The font `F` is Helvetica. */
export const print = (text, x = 20, y = 200, font = 'F', size = 20) =>
  `BT /${font} ${size} Tf ${x} ${y} Td ${text} Tj ET\n`;

/** Of 400×300 points. `objects` are numbered from 6. The other options go into the dictionary of that name. */
export function onePage(
  content,
  { catalog = '', page = '', fonts = '', resources = '', trailer = '', objects = [] } = {},
) {
  const all = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    '<</Type/Pages/Count 1/Kids[3 0 R]>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Contents 4 0 R/Resources<</Font<</F 5 0 R${fonts}>>${resources}>>${page}>>`,
    stream(content),
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>',
    ...objects,
  ];
  return fileOf(all, trailer);
}

/** A font's claim that each ASCII code stands for `unicodeOf(code)`. */
export function toUnicode(unicodeOf) {
  const hex = (value, digits) => `<${value.toString(16).padStart(digits, '0')}>`;
  const pairs = Array.from({ length: 94 }, (_, i) => `${hex(33 + i, 2)} ${hex(unicodeOf(33 + i), 4)}`);
  return stream(
    `begincmap 1 begincodespacerange <00> <ff> endcodespacerange 94 beginbfchar ${pairs.join('\n')} endbfchar endcmap`,
  );
}

/** A page of 595×842 points for each text, in Courier of 10 points. */
export function typedPdf(pages) {
  const font = '/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>>>>>';
  const typed = (line, row) => print(`(${line.replace(/[()\\]/g, '\\$&')})`, 40, 800 - 14 * row, 'F', 10);
  const all = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, i) => `${3 + 2 * i} 0 R`).join(' ')}]>>`,
    ...pages.flatMap((text, i) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]${font}/Contents ${4 + 2 * i} 0 R>>`,
      stream(text.split('\n').map(typed).join('')),
    ]),
  ];
  return fileOf(all);
}

function fileOf(objects, trailer = '') {
  const body = objects.map((object, i) => `${i + 1} 0 obj\n${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.7\n${body}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF\n`, 'latin1');
}
