// The fonts that are installed on this machine, and the characters that each has.
import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

export interface FontName {
  /** In lower case, without its style: `timesnew` for both `TimesNewRomanPS-BoldMT` and `Times New Roman`. */
  family: string;
  bold: boolean;
  italic: boolean;
}

const FONT_FILE = /\.(tt[fc]|ot[fc])$/i;
const FOLDERS = [
  ...['.local/share/fonts', '.fonts', 'Library/Fonts'].map((folder) => join(homedir(), folder)),
  ...['/usr/local/share/fonts', '/usr/share/fonts', '/Library/Fonts', '/System/Library/Fonts'],
];

export function parseFontName(name: string): FontName {
  const plain = name.toLowerCase().replace(/^[a-z]{6}\+|[^\p{L}\d]/gu, '');
  const family = plain.replace(/(bold|italic|oblique|regular|roman|mt|ps)+$/, '');
  return { family, bold: plain.includes('bold'), italic: /italic|oblique/.test(plain) };
}

/** Known by its file's name, since a machine may have thousands. Of a collection, the first face is used. */
export class FontFile {
  readonly path: string;
  readonly name: FontName;
  #ranges?: Range[];

  constructor(path: string) {
    this.path = path;
    this.name = parseFontName(basename(path).replace(FONT_FILE, ''));
  }

  get bytes(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** A file that cannot be read has no characters. */
  has(characters: string): boolean {
    try {
      this.#ranges ??= rangesIn(readCmap(this.path));
    } catch {
      this.#ranges = [];
    }
    const codes = Array.from(characters, (character) => character.codePointAt(0) ?? 0);
    return codes.every((code) => this.#ranges?.some(([first, last]) => code >= first && code <= last));
  }
}

let installed: FontFile[] | undefined;

export function installedFonts(): FontFile[] {
  installed ??= FOLDERS.flatMap(fontsUnder);
  return installed;
}

function fontsUnder(folder: string): FontFile[] {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => FONT_FILE.test(name));
    return names.sort().map((name) => new FontFile(join(folder, name)));
  } catch {
    return [];
  }
}

type Range = [first: number, last: number];

/** The table that maps characters to glyphs. */
function readCmap(path: string): Buffer {
  const file = openSync(path, 'r');
  const read = (at: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, at));
  };
  try {
    const face = read(0, 4).toString('latin1') === 'ttcf' ? read(12, 4).readUInt32BE() : 0;
    const tables = read(face + 12, 16 * read(face + 4, 2).readUInt16BE());
    const entry = tables.indexOf('cmap');
    return read(tables.readUInt32BE(entry + 8), tables.readUInt32BE(entry + 12));
  } finally {
    closeSync(file);
  }
}

/** Format 12 covers all of Unicode, and format 4 its first plane. */
function rangesIn(cmap: Buffer): Range[] {
  const subtables = Array.from({ length: cmap.readUInt16BE(2) }, (_, i) => cmap.subarray(cmap.readUInt32BE(8 + 8 * i)));
  const [wide, narrow] = [12, 4].map((format) => subtables.find((table) => table.readUInt16BE() === format));
  if (wide) {
    const group = (i: number): Range => [wide.readUInt32BE(16 + 12 * i), wide.readUInt32BE(20 + 12 * i)];
    return Array.from({ length: wide.readUInt32BE(12) }, (_, i) => group(i));
  }
  if (!narrow) return [];
  const segments = narrow.readUInt16BE(6) / 2;
  const segment = (i: number): Range => [narrow.readUInt16BE(16 + 2 * (segments + i)), narrow.readUInt16BE(14 + 2 * i)];
  return Array.from({ length: segments }, (_, i) => segment(i));
}
