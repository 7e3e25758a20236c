// Reads a file that is not drawn: its text in passages, and each file inside it at its place.

import { baseName } from '../../base/format.ts';
import { innerPath } from '../../files/inner-path.ts';
import { Unshowable } from '../../image/unshowable.ts';
import type { Child } from '../../media/contents.ts';
import type { Input } from '../../media/image-loader.ts';
import type { PageExcerpt } from '../../media/join-pages.ts';
import { mergeLeftOut } from '../../media/left-out.ts';
import { Locked } from '../../media/locked.ts';
import { describeOmissions } from '../../media/omissions.ts';
import { type PageRange, pagesWithin } from '../../media/page-ranges.ts';
import { passagesOf } from '../../media/passages.ts';
import { type ImageRef, isWithheld } from '../../media/picture.ts';
import type { Source } from '../../media/source.ts';
import type { Control } from '../../media/video/video.ts';
import type { FileItem, Passage, PicturePart, SentContents } from '../../models/conversation.ts';
import { type PlainPage, type Ranked, rankPages } from '../../search/ranking.ts';

export interface Reading {
  ranges?: PageRange[];
  query: string;
  control: Control;
  /** What the model gets of some passages, which come most wanted first. */
  choose(passages: Ranked[]): PageExcerpt[];
}

/** Gives `undefined` once no more files may be opened. */
export type AdmitChild = (child: Input, name: string) => Promise<PicturePart> | undefined;

interface Found {
  page: number;
  item: string | Child;
}

/** Throws `Unshowable` when nothing of the file can be given. */
export async function readContents(
  file: ImageRef,
  source: Source,
  reading: Reading,
  admitChild: AdmitChild,
): Promise<PicturePart> {
  const children = new Map<string, Promise<PicturePart> | undefined>();
  const contents = await readPassages(source, reading, async (child, page) => {
    const name = innerPath(file.name, child.name);
    if (children.has(child.name)) return children.get(child.name) && { type: 'repeat', page, name };
    const part = admitChild(() => source.child(child), name);
    children.set(child.name, part);
    return part && { type: 'child', page, part: await part };
  });
  const names = [...children].flatMap(([name, part]) => (part ? [] : name));
  if (names.length)
    contents.omissions.push(...mergeLeftOut([{ kind: 'left-out', part: 'unopened', count: names.length, names }]));
  refuseIfEmpty(contents);
  return { type: 'picture', picture: file, contents };
}

/** Without `itemOf`, the files inside are passed over. Throws `Unshowable`. */
export async function readPassages(
  source: Source,
  reading: Reading,
  itemOf?: (child: Child, page: number) => Promise<FileItem | undefined>,
): Promise<SentContents> {
  const { ranges } = reading;
  const count = await source.pageCount();
  const found: Found[] = [];
  const omissions = await source.omissions();
  for (const page of pagesWithin(count, ranges)) {
    const contents = await source.contents(page);
    for (const item of passagesOf(contents.blocks)) found.push({ page, item });
    omissions.push(...contents.omissions);
  }
  const passages = await choosePassages(found, source, reading);
  const items = await Promise.all(
    found.map(({ page, item }, index) =>
      typeof item === 'string' ? (passages.get(index) ?? ({ type: 'gap', page } as const)) : itemOf?.(item, page),
    ),
  );
  const present = items.filter((item) => item !== undefined);
  return { count, ranges, items: withoutDoubleGaps(present), omissions: mergeLeftOut(omissions) };
}

/** By their places in `found`. The ranking takes each passage for a page, whose number is that place. */
async function choosePassages(
  found: Found[],
  source: Source,
  { query, choose, control }: Reading,
): Promise<Map<number, Passage>> {
  const texts = found.flatMap(({ item }, index) => (typeof item === 'string' ? { page: index, text: item } : []));
  const chooseAmong = (passages: PlainPage[]): PageExcerpt[] => {
    // The start has the title, or the headings of a CSV.
    const ranked = rankPages(passages, query);
    const start = ranked.findIndex(({ page }) => page === texts[0]?.page);
    if (start > 1) ranked.splice(1, 0, ...ranked.splice(start, 1));
    return choose(ranked);
  };
  let chosen = chooseAmong(texts);
  if (chosen.length < texts.length) {
    const { withSimilarities } = await import('../../search/meaning.ts');
    chosen = chooseAmong(await withSimilarities(texts, source, query, control));
  }
  return new Map(
    chosen.map(({ page: index, text, isPart }, rank) => [
      index,
      { type: 'passage', page: found[index]?.page ?? 1, text, rank, isPart },
    ]),
  );
}

function withoutDoubleGaps(items: FileItem[]): FileItem[] {
  return items.filter(
    ({ type, page }, i) => type !== 'gap' || items[i - 1]?.type !== 'gap' || items[i - 1]?.page !== page,
  );
}

/** A model that got only the file's name would answer from that. */
function refuseIfEmpty({ items, omissions }: SentContents): void {
  const children = items.flatMap((item) => (item.type === 'child' ? item.part.picture : []));
  if (items.some(({ type }) => type === 'passage') || children.some((child) => !isWithheld(child))) return;
  const withheld = children.filter(isWithheld);
  const locked = withheld.find(({ password }) => password);
  if (locked?.password) throw new Locked(locked.password, `In it, ${baseName(locked.name)}: `);
  const [first] = withheld;
  if (first) throw new Unshowable(first.reason, `In it, ${baseName(first.name)}: ${first.detail}`);
  const leftOut = describeOmissions(omissions, 'terminal');
  throw new Unshowable('not-an-image', ['It holds no text or picture to show.', ...leftOut].join(' '));
}
