// A comparison in words, for a person and for a model.
import { count } from '../../base/format.ts';
import { formatRegion, formatSize } from '../../image/geometry.ts';
import { type Audience, describeOmissions, type Omission } from '../omissions.ts';
import { formatPages, pagesWithin } from '../page-ranges.ts';
import { hasOneSize, type PageComparison, type Side } from './compare.ts';
import type { Change, Comparison } from './compare-files.ts';

export function verdictOf({ same, regions }: Comparison): string {
  if (same) return 'No differences.';
  return regions.length === 1 ? '1 region differs.' : `${regions.length} regions differ.`;
}

/** A numbered line for each region. */
export function linesFor({ regions, hasPages }: Comparison): string[] {
  return regions.map((change, i) => `${i + 1}. ${describeChange(change, hasPages)}`);
}

function describeChange({ kind, box, boxInA, pixels, page, text, isWholePage }: Change, hasPages: boolean): string {
  if (isWholePage) return `page ${page}: only ${kind === 'added' ? 'B' : 'A'} has it`;
  const what = {
    changed: `${count(pixels, 'pixel')} changed`,
    added: 'added',
    removed: `removed; in A it is ${formatRegion(boxInA)}`,
  };
  const words = text && `${text.before || '(no text)'} → ${text.after || '(no text)'}`;
  return `${hasPages ? `page ${page}, ` : ''}${formatRegion(box)}: ${what[kind]}${words ? `: ${words}` : ''}`;
}

/** How the two were matched, and all that was not compared. */
export function notesOn({ a, b, pages, isWhole }: Comparison, audience: Audience): string[] {
  const pagesByNote = new Map<string, number[]>();
  for (const compared of pages) {
    for (const note of notesOnPage(compared, audience)) {
      if (!pagesByNote.get(note)?.push(compared.page)) pagesByNote.set(note, [compared.page]);
    }
  }
  const notes = [...pagesByNote].map(([note, on]) => (pages.length > 1 ? `On ${formatPages(on)}: ${note}` : note));
  for (const [letter, side] of Object.entries({ A: a, B: b })) {
    const others = isWhole ? [] : pagesWithin(side.pages).filter((other) => other !== pages[0]?.page);
    if (others.length) notes.push(`Not compared: ${formatPages(others)} of ${letter}.`);
  }
  return notes;
}

function notesOnPage({ a, b, isShrunk }: PageComparison, audience: Audience): string[] {
  const notes = hasOneSize(a, b) ? [] : [`The sizes differ: A is ${formatSize(a.size)}, B is ${formatSize(b.size)}.`];
  if (isShrunk) notes.push('They were shrunk to 64 million pixels, so a very small change may be missed.');
  for (const [letter, { density, omissions }] of Object.entries({ A: a, B: b })) {
    if (density > 1)
      notes.push(
        `${letter} has ${density} times the scale, and was matched first. A change in very small print may be missed.`,
      );
    notes.push(...describeOmissions(omissions, audience).map((note) => `${letter}: ${note}`));
  }
  return notes;
}

export function omissionsOf({ pages, omissions }: Side, page: number, isWhole: boolean): Omission[] {
  if (isWhole || pages === 1) return omissions;
  return [{ kind: 'other-pages', unit: 'page', shown: page, count: pages }, ...omissions];
}
