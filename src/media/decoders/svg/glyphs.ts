// Finds letters that no font of this machine has. The renderer draws a box for each, and says nothing.
import sharp from 'sharp';

const CELL = 64;
const COLUMNS = 32;
const BATCH = 1000;
/** Never assigned, so never in a font. The box for a code of six digits is wider than that for one of four. */
const UNASSIGNED = ['\u0378', '\u{40000}'];

const missing = new Map<string, boolean>();

export async function lacksGlyphs(letters: string[]): Promise<boolean> {
  const inked = letters.filter((letter) => /[\p{L}\p{N}\p{S}\p{P}\p{Co}]/u.test(letter));
  // One letter of ASCII stands for all of it.
  const distinct = [...new Set(inked.map((letter) => (letter < '\x80' ? 'A' : letter)))];
  const unknown = distinct.filter((letter) => !missing.has(letter));
  const lacks = (): boolean => distinct.some((letter) => missing.get(letter));
  for (let at = 0; at < unknown.length && !lacks(); at += BATCH) {
    const batch = unknown.slice(at, at + BATCH);
    const outlines = await outlinesOf([...UNASSIGNED, ...batch]);
    const boxes = outlines.splice(0, UNASSIGNED.length);
    for (const [i, letter] of batch.entries()) missing.set(letter, boxes.includes(outlines[i] ?? ''));
  }
  return lacks();
}

/** For each letter, where its ink starts and ends in every row. Boxes differ only in the digits inside them. */
async function outlinesOf(letters: string[]): Promise<string[]> {
  const cornerOf = (i: number): [number, number] => [CELL * (i % COLUMNS), CELL * Math.floor(i / COLUMNS)];
  const width = CELL * Math.min(COLUMNS, letters.length);
  const cells = letters.map((letter, i) => {
    const [x, y] = cornerOf(i);
    return `<text x="${x + 8}" y="${y + 44}" font-size="24">&#${letter.codePointAt(0)};</text>`;
  });
  const sheet = `<svg width="${width}" height="${CELL * Math.ceil(letters.length / COLUMNS)}">${cells.join('')}</svg>`;
  const ink = await sharp(Buffer.from(sheet)).extractChannel('alpha').raw().toBuffer();
  return letters.map((_, i) => {
    const [x, y] = cornerOf(i);
    const rows = Array.from({ length: CELL }, (_, row) => ink.subarray((y + row) * width + x).subarray(0, CELL));
    return rows.map((row) => [row.findIndex(Boolean), row.findLastIndex(Boolean)]).join();
  });
}
