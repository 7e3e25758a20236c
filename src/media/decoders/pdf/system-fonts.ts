// Gives PDFium this machine's fonts for those that a PDF does not embed. Its own have only Western European letters.
import { readFileSync } from 'node:fs';
import { type FontFile, type FontName, installedFonts, parseFontName } from './font-files.ts';
import { allocate, bytesAt, type CFunction, cStringAt, pdfium, replaceFunction } from './pdfium.ts';

/** Families with the same widths. PDFium does not fit glyphs to the widths of these three, so no other will do. */
const SANS = ['arial', 'liberationsans', 'arimo', 'freesans', 'nimbussans'];
const SERIF = ['timesnew', 'liberationserif', 'tinos', 'freeserif', 'nimbus'];
const MONO = ['couriernew', 'liberationmono', 'cousine', 'dejavusansmono', 'freemono', 'nimbusmono'];
const STANDARD: Record<string, string[]> = { helvetica: SANS, times: SERIF, courier: MONO };

/** For each of Windows' East Asian character sets: what a font must have, and names that give the set away. */
const EAST_ASIAN = [
  { charset: 128, sample: '円あ', names: /^(msp?|msui|yu)gothic|mincho|meiryo|hiragino|koz(go|min)/ },
  { charset: 129, sample: '가', names: /batang|dotum|gulim|gungsuh|malgun/ },
  { charset: 134, sample: '们', names: /simsun|simhei|yahei|kaiti|fangsong|stsong|dengxian/ },
  { charset: 136, sample: '們', names: /mingliu|jhenghei|dfkai/ },
];
const EAST_ASIAN_MIN_BYTES = 1_000_000;
const SYMBOL_CHARSET = 2;
const PITCH = { fixed: 1, serif: 16 };
const BOLD_WEIGHT = 600;

/** `FPDF_SYSFONTINFO`: a version, and eight callbacks of which these are needed. */
const INFO = { bytes: 36, mapFont: 12, getFontData: 20, getFaceName: 24 };

/** A font's handle is its place here, from 1. */
const served: { file: FontFile; data: Buffer }[] = [];

export function useSystemFonts(): void {
  // PDFium's own callbacks search a file system that it does not have here, so ours take their places.
  const own = pdfium.FPDF_GetDefaultSystemFontInfo();
  const info = allocate(INFO.bytes);
  const set = (offset: number, callback: CFunction): void => {
    const pointer = bytesAt(own, INFO.bytes).readUInt32LE(offset);
    replaceFunction(pointer, callback);
    bytesAt(info, INFO.bytes).writeUInt32LE(pointer, offset);
  };
  bytesAt(info, INFO.bytes).writeUInt32LE(1);
  set(INFO.mapFont, (_info, weight, italic, charset, pitch, face, _exact) => {
    const name = parseFontName(cStringAt(face));
    const style = { bold: name.bold || weight >= BOLD_WEIGHT, italic: name.italic || Boolean(italic) };
    return handleOf(choose({ ...name, ...style }, charset, pitch));
  });
  // Table 0 is the whole file.
  set(INFO.getFontData, (_info, font, table, buffer, length) =>
    give(table ? undefined : served[font - 1]?.data, buffer, length),
  );
  set(INFO.getFaceName, (_info, font, buffer, length) => give(Buffer.from(`font${font}\0`), buffer, length));
  pdfium.FPDF_SetSystemFontInfo(info);
}

/** PDFium does not say which file stands in for a font, but it gives its length. */
export function servedFont(bytes: number): FontFile | undefined {
  return served.find(({ data }) => data.length === bytes)?.file;
}

function choose(name: FontName, charset: number, pitch: number): FontFile | undefined {
  const { family } = name;
  const script = EAST_ASIAN.find((it) => it.charset === charset) ?? EAST_ASIAN.find(({ names }) => names.test(family));
  if (script) return firstOf([family], name, script.sample) ?? anyWith(script.sample);
  if (charset === SYMBOL_CHARSET) return firstOf([family], name, '');
  const standard = Object.hasOwn(STANDARD, family) && STANDARD[family];
  if (standard) return firstOf(standard, name, 'a');
  const alike = pitch & PITCH.fixed ? MONO : pitch & PITCH.serif ? [...SERIF, 'dejavuserif'] : [];
  return firstOf([family, ...alike, ...SANS, 'notosans', 'dejavusans'], name, 'a');
}

/** PDFium thickens or slants a regular face where the right one is missing. */
function firstOf(families: string[], { bold, italic }: FontName, sample: string): FontFile | undefined {
  const faces = families.flatMap((family) => {
    const all = installedFonts().filter(({ name }) => name.family === family);
    const exact = all.filter(({ name }) => name.bold === bold && name.italic === italic);
    return [...exact, ...all.filter(({ name }) => !name.bold && !name.italic)];
  });
  return faces.find((face) => face.has(sample));
}

function anyWith(sample: string): FontFile | undefined {
  const isOdd = ({ path }: FontFile): number =>
    Number(/bold|black|heavy|light|thin|medium|lastresort|unifont/i.test(path));
  const large = installedFonts().filter(({ bytes }) => bytes > EAST_ASIAN_MIN_BYTES);
  return large.sort((a, b) => isOdd(a) - isOdd(b)).find((file) => file.has(sample));
}

function handleOf(file: FontFile | undefined): number {
  if (!file) return 0;
  return served.findIndex((known) => known.file === file) + 1 || served.push({ file, data: readFileSync(file.path) });
}

function give(data: Buffer | undefined, buffer: number, length: number): number {
  if (buffer && data && length >= data.length) bytesAt(buffer, data.length).set(data);
  return data?.length ?? 0;
}
