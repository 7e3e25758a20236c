// Writes PDFs of plain text, in Helvetica on A4.

const COLUMNS = [60, 420];

/** Each page is a text. A line that starts with `# ` is a heading, and a tab moves to the second column. */
export function typeset(pages) {
  const font = (name) => `<</Type/Font/Subtype/Type1/BaseFont/${name}/Encoding/WinAnsiEncoding>>`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, i) => `${4 + 2 * i} 0 R`).join(' ')}]>>`,
    `<</Font<</Body${font('Helvetica')}/Head${font('Helvetica-Bold')}>>>>`,
    ...pages.flatMap((page, i) => {
      const content = page.split('\n').map(setLine).join('');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources 3 0 R/Contents ${5 + 2 * i} 0 R>>`,
        `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.7\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, 'latin1');
}

function setLine(line, row) {
  const font = line.startsWith('# ') ? '/Head 14' : '/Body 11';
  const cells = line
    .replace(/^# /, '')
    .replace(/[()\\]/g, '\\$&')
    .split('\t');
  return cells.map((cell, i) => `BT ${font} Tf ${COLUMNS[i]} ${780 - 16 * row} Td (${cell}) Tj ET\n`).join('');
}
