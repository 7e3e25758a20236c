// What of an Office file, a mail or an archive is not among its contents.
import { count } from '../base/format.ts';

/** Stored in receipts, so a part is never renamed. */
export interface LeftOut {
  kind: 'left-out';
  part: keyof typeof PARTS;
  count: number;
  /** Of the first few. */
  names?: string[];
}

/** Words such as "2 hidden rows are left out". */
const counted =
  (noun: string, fate = 'left out') =>
  (amount: number): string =>
    `${count(amount, noun)} ${amount === 1 ? 'is' : 'are'} ${fate}`;

const PARTS = {
  unopened: (amount: number) => `${count(amount, 'file')} inside did not fit into this question`,

  layout: () => 'Its layout, fonts and colours are not shown',
  shapes: counted('shape', 'not drawn, apart from any text'),
  charts: counted('chart', 'given as data, and not drawn'),
  'empty-charts': counted('chart', 'not drawn, and stored without data'),
  crops: counted('cropped picture', 'given whole'),
  'linked-pictures': counted('linked picture', 'on the web or in another file, and not fetched'),
  'missing-pictures': counted('picture', 'referred to, but not in the file'),
  'template-pictures': counted('picture', "part of the slides' template, and left out"),
  objects: counted('embedded object', 'not opened'),
  media: counted('sound or video clip', 'not played'),
  formulas: counted('formula', 'stored without a result, and not calculated'),

  deletions: () => 'Text that was deleted in tracked changes is left out',
  'hidden-text': () => 'Hidden text is left out',
  'hidden-shapes': counted('hidden shape'),
  'hidden-slides': counted('hidden slide'),
  'hidden-sheets': counted('hidden sheet'),
  'hidden-rows': counted('hidden row'),
  'hidden-columns': counted('hidden column'),
  'hidden-files': counted('hidden file'),
  'private-keys': counted('private key'),
  'symbolic-links': counted('symbolic link'),
  signatures: counted('digital signature', 'left out, and not checked'),

  'damaged-parts': counted('damaged part'),
  'large-parts': counted('part', 'too large to read, and left out'),
  'cut-off-mail': () => 'The mail ends early, so text or attachments may be missing',
};

export function describeLeftOut({ part, count, names = [] }: LeftOut): string {
  const more = names.length < count ? ', …' : '';
  return `${PARTS[part](count)}${names.length ? ` (${names.join(', ')}${more})` : ''}.`;
}

/** These take nothing from a file's text. */
const ONLY_LOOKS: LeftOut['part'][] = ['layout', 'shapes', 'charts', 'crops', 'signatures'];

export function bearsOnText(omission: { kind: string }): boolean {
  return !isLeftOut(omission) || !ONLY_LOOKS.includes(omission.part);
}

/** Whether the file itself has text there, which a search does not look at. */
export function holdsText(omission: { kind: string }): boolean {
  return isLeftOut(omission) && /^(hidden-|objects|damaged-parts|large-parts|cut-off-mail)/.test(omission.part);
}

function isLeftOut(omission: { kind: string }): omission is LeftOut {
  return omission.kind === 'left-out';
}

const MAX_NAMES = 5;

/** Each part once, with the counts of all pages added up. */
export function mergeLeftOut<Other extends { kind: string } = never>(
  omissions: (LeftOut | Other)[],
): (LeftOut | Other)[] {
  const byPart = new Map<string, LeftOut>();
  for (const omission of omissions) {
    if (!isLeftOut(omission)) continue;
    const known = byPart.get(omission.part);
    const names = [...(known?.names ?? []), ...(omission.names ?? [])].slice(0, MAX_NAMES);
    byPart.set(omission.part, { ...omission, count: (known?.count ?? 0) + omission.count, names });
  }
  return [...omissions.filter((it) => !isLeftOut(it)), ...byPart.values()];
}
