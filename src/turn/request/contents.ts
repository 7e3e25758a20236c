// A file's contents in a request: as much of its text as fits, the words around that, and its receipt.
import { baseName, count } from '../../base/format.ts';
import { fileHeadline } from '../../media/captions.ts';
import { describeOmissions, type Omission } from '../../media/omissions.ts';
import { pagesWithin } from '../../media/page-ranges.ts';
import type { Change, PageCoverage, SentReceipt } from '../../media/receipt.ts';
import {
  type Content,
  type FileItem,
  type FilePart,
  isFilePart,
  isLeftOut,
  type Passage,
  type SentContents,
  textPart,
} from '../../models/conversation.ts';

/** The most wanted first. */
export function rankedPassages({ items }: SentContents): Passage[] {
  return items.filter((item) => item.type === 'passage').sort((a, b) => a.rank - b.rank);
}

/** `kept` has the start of `rankedPassages`, of which the last may be cut. */
export function withOnly(contents: SentContents, kept: Pick<Passage, 'text' | 'isPart'>[]): SentContents {
  const items = contents.items.map((item): FileItem => {
    if (item.type !== 'passage') return item;
    const { text, isPart } = kept[item.rank] ?? {};
    return text === undefined ? { type: 'gap', page: item.page } : { ...item, text, isPart };
  });
  return { ...contents, items };
}

/** The parts, with the contents of each file written out as text and pictures. */
export function unfolded(parts: Content[], callsTools: boolean): Content[] {
  return parts.flatMap((part) => (isFilePart(part) ? unfoldedFile(part, callsTools) : part));
}

function unfoldedFile({ picture, contents }: FilePart, callsTools: boolean): Content[] {
  const omissions = omissionsOf(contents);
  const isInPart = omissions.some(({ kind }) => kind === 'some-text');
  const lines = [
    fileHeadline(picture),
    `id ${picture.id}${contents.count > 1 ? `, ${count(contents.count, 'page')}` : ''}`,
    ...describeOmissions(omissions, 'model'),
    ...(isInPart && callsTools ? ['With its id, read_text reads on, and find_text finds words.'] : []),
  ];
  const parts: Content[] = [];
  for (const [i, item] of contents.items.entries()) {
    const before = contents.items[i - 1];
    if (contents.count > 1 && item.page !== before?.page) lines.push(`\nPage ${item.page}:`);
    if (item.type === 'passage') lines.push(`\n${item.text}`);
    else if (item.type === 'repeat') lines.push(`\n[The picture ${baseName(item.name)} again]`);
    else if (item.type === 'gap' && before?.type !== 'gap') lines.push('\n[Text is left out here.]');
    else if (item.type === 'child') {
      if (lines.length) parts.push(textPart(lines.splice(0).join('\n').trimStart()));
      parts.push(...unfolded([item.part], callsTools));
    }
  }
  return [...parts, textPart([...lines, `[end of ${picture.id}]`].join('\n').trimStart())];
}

export function fileReceipt(
  { picture, contents }: FilePart,
  status: SentReceipt['status'],
  changes: Change[],
): SentReceipt {
  const { id, source, name, original } = picture;
  const omissions = omissionsOf(contents);
  const note = describeOmissions(omissions, 'terminal').join(' ');
  const pages = coverageOf(contents);
  return { id, source, name, status, original, sent: [], pages, changes, ...(note && { note, omissions }) };
}

function coverageOf({ count, ranges, items }: SentContents): PageCoverage {
  const cut = new Set(items.filter(isLeftOut).map(({ page }) => page));
  return { count, shown: [], text: pagesWithin(count, ranges).filter((page) => !cut.has(page)) };
}

function omissionsOf(contents: SentContents): Omission[] {
  const { count, text } = coverageOf(contents);
  if (text.length === count) return contents.omissions;
  const whole = new Set(text);
  const inPart = rankedPassages(contents).flatMap(({ page }) => (whole.has(page) ? [] : page));
  return [
    { kind: 'some-text', count, text, passages: [...new Set(inPart)].sort((a, b) => a - b) },
    ...contents.omissions,
  ];
}
