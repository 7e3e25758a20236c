// A comparison in words, for a person and for a model.
import { count } from '../../base/format.ts';
import { formatRegion, formatSize } from '../geometry.ts';
import { type Audience, describeOmissions, type Omission } from '../omissions.ts';
import { formatPages, pagesWithin } from '../page-ranges.ts';
import { type Comparison, hasOneSize, type Side } from './compare.ts';
import type { Difference } from './differences.ts';

export function verdictOf({ same, regions }: Comparison): string {
  if (same) return 'No differences.';
  return regions.length === 1 ? '1 region differs.' : `${regions.length} regions differ.`;
}

/** `index` counts from 0. */
export function lineFor({ kind, box, boxInA, pixels }: Difference, index: number): string {
  const what = {
    changed: `${count(pixels, 'pixel')} changed`,
    added: 'added',
    removed: `removed; in A it is ${formatRegion(boxInA)}`,
  };
  return `${index + 1}. ${formatRegion(box)}: ${what[kind]}`;
}

/** How the two were matched, and all that was not compared. */
export function notesOn({ a, b, page, isShrunk }: Comparison, audience: Audience): string[] {
  const notes = hasOneSize(a, b) ? [] : [`The sizes differ: A is ${formatSize(a.size)}, B is ${formatSize(b.size)}.`];
  if (isShrunk) notes.push('They were shrunk to 64 million pixels, so a very small change may be missed.');
  for (const [letter, { density, pages, omissions }] of Object.entries({ A: a, B: b })) {
    if (density > 1)
      notes.push(
        `${letter} has ${density} times the scale, and was matched first. A change in very small print may be missed.`,
      );
    const others = pagesWithin(pages).filter((other) => other !== page);
    if (others.length) notes.push(`Not compared: ${formatPages(others)} of ${letter}.`);
    notes.push(...describeOmissions(omissions, audience).map((note) => `${letter}: ${note}`));
  }
  return notes;
}

export function omissionsOf({ pages, omissions }: Side, page: number): Omission[] {
  return pages > 1 ? [{ kind: 'other-pages', unit: 'page', shown: page, count: pages }, ...omissions] : omissions;
}
