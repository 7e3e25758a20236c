// The labelled bills, with their text. OCR reads each once, and its lines are kept beside the scans.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { type DocumentPage, documentOf, type ParsedDocument } from '../../src/extract/document.ts';
import { withoutLegalForm } from '../../src/extract/invoice/legal-forms.ts';
import { ImageLoader } from '../../src/media/image-loader.ts';
import { MemoryStore } from '../../src/media/store.ts';
import { pagesToRead, readPages } from '../../src/text/file-text.ts';
import { folded } from '../../src/text/folded.ts';

/** A row of labels.csv. A value is empty where none is printed, and `?` where the scan does not show it. */
export interface Labels {
  part: 'fit' | 'test';
  shop: string;
  file: string;
  date: string;
  total: string;
  /** Parted by semicolons. Any of them is right. */
  sellers: string;
}

export interface Bill extends Labels {
  document: ParsedDocument;
  /** OCR skipped some of its text. */
  isUnread: boolean;
}

export const KINDS = ['seller', 'date', 'total'] as const;
export type Kind = (typeof KINDS)[number];

/** A name may come with this many more letters, as those of a branch or a legal form. */
const MAX_EXTRA_LETTERS = 25;

export function labelsOf(part: Labels['part']): Labels[] {
  const rows: Labels[] = parse(readFileSync('bench/bills/labels.csv'), {
    columns: true,
    comment: '#',
    comment_no_infix: true,
  });
  return rows.filter((it) => it.part === part);
}

export async function billsOf(part: Labels['part'], folder: string): Promise<Bill[]> {
  const bills: Bill[] = [];
  for (const row of labelsOf(part)) {
    const { pages, isUnread } = await cached(join(folder, 'text', `${row.file}.json`), () =>
      textOf(join(folder, row.file)),
    );
    bills.push({ ...row, document: documentOf(pages), isUnread });
  }
  return bills;
}

async function cached<Value>(path: string, make: () => Promise<Value>): Promise<Value> {
  if (existsSync(path)) return JSON.parse(readFileSync(path, 'utf8'));
  const value = await make();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
  return value;
}

async function textOf(path: string): Promise<{ pages: DocumentPage[]; isUnread: boolean }> {
  const source = await new ImageLoader(new MemoryStore()).open(readFileSync(path));
  const text = { pages: [] as DocumentPage[], isUnread: false };
  const scannedOn = await source.createdOn();
  const options = { depth: 'figures', distrustsScanners: true } as const;
  for await (const { number, page, fault } of readPages(source, await pagesToRead(source), options)) {
    text.isUnread ||= Boolean(fault);
    if (!page?.lines.length) continue;
    const fromPixels = page.by !== 'file';
    text.pages.push({ image: path, page: number, fromPixels, ...(fromPixels && { scannedOn }), lines: page.lines });
  }
  return text;
}

export function isSroie({ file }: Labels): boolean {
  return file.startsWith('ICDAR');
}

export function labelOf(bill: Labels, kind: Kind): string {
  return kind === 'seller' ? bill.sellers : bill[kind];
}

export function isRight(bill: Labels, kind: Kind, value: unknown): boolean {
  const label = labelOf(bill, kind);
  if (value === null || !label) return value === null && !label;
  if (kind !== 'seller') return kind === 'total' ? value === Number(label) : value === label;
  const said = String(value);
  // SROIE gives a firm's whole name. The other labels are the shortest form of a name.
  if (isSroie(bill)) return letters(withoutLegalForm(said)) === letters(withoutLegalForm(label));
  const words = (text: string): string =>
    ` ${folded(text)
      .match(/[\p{L}\d]+/gu)
      ?.join(' ')} `;
  const holds = (name: string): boolean =>
    letters(name).length > 4 ? letters(said).includes(letters(name)) : words(said).includes(words(name));
  return label
    .split(';')
    .some((name) => holds(name) && letters(said).length <= letters(name).length + MAX_EXTRA_LETTERS);
}

function letters(text: string): string {
  return folded(text).replace(/[^\p{L}\d]/gu, '');
}
