// Finds a name or a reference in the text, exactly or nearly. Case, accents, spacing and punctuation do not matter.
import { distance } from 'fastest-levenshtein';
import { folded } from '../../text/folded.ts';
import { type DocumentPage, type Piece, phraseSpans, sharesColumn, type TextLocation } from '../document.ts';

export interface WordsMatch extends TextLocation {
  /** How many letters differ. */
  edits: number;
}

/** Text that is read on without a break, as its letters and digits alone. */
interface Run {
  letters: string;
  /** By the index in `letters` at which each starts, and at which each ends. */
  starts: Map<number, number>;
  ends: Map<number, number>;
  tokens: Piece[];
}

/** OCR drops spaces, so a word also ends at a digit or a capital. Some scripts have a word to a character. */
const TOKEN = /\d+|(?<=\p{L})[⁰¹²³⁴-⁹]+|[\p{Lo}]\p{M}*|[\p{Lu}\p{M}]*[\p{Ll}\p{Lm}\p{M}]+|[\p{L}\p{M}]+/gu;
const LETTERS_AN_EDIT = 5;
const MAX_EDITS = 8;

const runsByPage = new WeakMap<DocumentPage, Run[]>();

/** The exact matches; or without any, the nearest. */
export function findWords(value: string, pages: DocumentPage[]): WordsMatch[] {
  const [ofFile, ofPixels] = [lettersOf(value, false), lettersOf(value, true)];
  const matches = (allowed: number): WordsMatch[] =>
    pages.flatMap((page) => matchesOn(page, page.fromPixels ? ofPixels : ofFile, allowed));
  const exact = matches(0);
  const { length } = ofFile;
  if (exact.length || length < LETTERS_AN_EDIT - 1) return exact;
  const allowed = Math.min(MAX_EDITS, Math.max(1, Math.floor(length / LETTERS_AN_EDIT)));
  return matches(allowed).sort((a, b) => a.edits - b.edits);
}

/** In many typefaces I, l and 1 are one shape, and O and 0 another, which OCR cannot tell apart. */
export function lettersOf(text: string, fromPixels: boolean): string {
  const letters = folded(text).replace(/[^\p{L}\p{N}]/gu, '');
  return fromPixels ? letters.replace(/[l1]/g, 'i').replaceAll('0', 'o') : letters;
}

/** A name as OCR read it, with each such shape as the letter that fits its word. */
export function withoutLookAlikes(text: string): string {
  return text
    .replace(/(?<=\p{Ll})[I1](?=\p{Ll})|(?<=\p{L})1(?=\p{Ll}{2})|(?<=\p{Ll})1(?=\p{L}{2})/gu, 'l')
    .replace(/(?<=\p{Lu})0(?=\p{Lu})|(?<![\p{L}\d])0(?=\p{L}{3})/gu, 'O')
    .replace(/(?<=\p{Ll}[. ](?:0\.)?)0(?=\.(?!\d\d|[1-9])|$)/gu, 'o')
    .replace(/(?<=\p{Lu})[l1](?=\p{Lu})|(?<=\p{Lu}{2})[[\]|l](?!\p{Ll})/gu, 'I');
}

function matchesOn(page: DocumentPage, wanted: string, allowed: number): WordsMatch[] {
  const runs = runsByPage.get(page) ?? runsOf(page);
  runsByPage.set(page, runs);
  if (!wanted) return [];
  return runs.flatMap((run) =>
    likelyStarts(run, wanted, allowed).flatMap((start) => {
      const ends = around(start + wanted.length, allowed).filter((end) => end > start && run.ends.has(end));
      const [best] = ends
        .map((end) => ({ end, edits: distance(run.letters.slice(start, end), wanted) }))
        .sort((a, b) => a.edits - b.edits);
      if (!best || best.edits > allowed) return [];
      const tokens = run.tokens.slice(run.starts.get(start), (run.ends.get(best.end) ?? 0) + 1);
      const [first, ...rest] = piecesOf(tokens);
      return first ? [{ page, pieces: [first, ...rest], edits: best.edits }] : [];
    }),
  );
}

/** With n edits, one of n + 1 parts of the value is left whole. */
function likelyStarts({ letters, starts }: Run, wanted: string, allowed: number): number[] {
  const likely = new Set<number>();
  const size = Math.floor(wanted.length / (allowed + 1));
  for (let offset = 0; offset + size <= wanted.length; offset += size) {
    const part = wanted.slice(offset, offset + size);
    for (let at = letters.indexOf(part); at >= 0; at = letters.indexOf(part, at + 1)) {
      for (const start of around(at - offset, allowed)) if (starts.has(start)) likely.add(start);
    }
  }
  return [...likely];
}

function around(middle: number, reach: number): number[] {
  return Array.from({ length: 2 * reach + 1 }, (_, i) => middle - reach + i);
}

function piecesOf(tokens: Piece[]): Piece[] {
  const pieces: Piece[] = [];
  for (const token of tokens) {
    const last = pieces.at(-1);
    if (last?.line === token.line) last.end = token.end;
    else pieces.push({ ...token });
  }
  return pieces;
}

/** The page line by line, and each block that stands beside another from top to bottom. */
function runsOf(page: DocumentPage): Run[] {
  const all = page.lines.map(({ text }, line) => ({ line, start: 0, end: text.length }));
  const columns: (Piece & ReturnType<typeof phraseSpans>[number])[][] = [];
  let open: typeof columns = [];
  for (const [line, row] of page.lines.entries()) {
    // The lines of a block beside it may fall in between.
    open = open.filter((column) => line - (column.at(-1)?.line ?? 0) <= 2);
    for (const span of phraseSpans(row)) {
      const above = open.findLast((column) =>
        column.slice(-1).some((it) => it.line < line && sharesColumn(it.phrase.box, span.phrase.box)),
      );
      const column = above ?? [];
      column.push({ ...span, line });
      if (!above) for (const list of [columns, open]) list.push(column);
    }
  }
  return [all, ...columns.filter(({ length }) => length > 1)].map((pieces) => runOf(page, pieces));
}

function runOf({ lines, fromPixels }: DocumentPage, pieces: Piece[]): Run {
  const run: Run = { letters: '', starts: new Map(), ends: new Map(), tokens: [] };
  for (const { line, start, end } of pieces) {
    for (const { 0: token, index } of lines[line]?.text.slice(start, end).matchAll(TOKEN) ?? []) {
      run.starts.set(run.letters.length, run.tokens.length);
      run.letters += lettersOf(token, fromPixels);
      run.ends.set(run.letters.length, run.tokens.length);
      run.tokens.push({ line, start: start + index, end: start + index + token.length });
    }
  }
  return run;
}
