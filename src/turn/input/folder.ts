// A question about a folder: searches it, and adds the pages that bear on the question to the user's message.
import { MurError } from '../../base/errors.ts';
import { count } from '../../base/format.ts';
import { isFolder } from '../../files/identity.ts';
import { walk } from '../../files/walk.ts';
import { pageCaption } from '../../media/captions.ts';
import { FOUND, isWithheld } from '../../media/picture.ts';
import { formatMoment } from '../../media/video/time-range.ts';
import { fitLimitsOf, type Traits } from '../../models/capabilities/providers.ts';
import { type Content, notePart, picturePart, textPart } from '../../models/conversation.ts';
import { Collection, NOT_SEARCHED } from '../../search/collection.ts';
import { wordsAloneText } from '../../search/meaning.ts';
import type { SearchReport } from '../../search/result.ts';
import type { Notice } from '../report/notice.ts';
import { type Turn, type TurnState, withNotices, withUserParts } from '../state.ts';
import type { FolderRequest } from '../types.ts';
import { queryOf } from './documents.ts';
import { type ChosenPage, choosePages } from './folder-pages.ts';
import { needsEveryFile } from './needs-every-file.ts';
import { withoutNamed } from './open-named.ts';

const MAX_NAMED = 10;

/** For the request's folder, or those that the text names to a model that cannot search them itself. */
export async function withFolder(start: TurnState, turn: Turn, traits: Traits): Promise<TurnState> {
  const folder = turn.request.folder ?? (await namedFolders(start, turn));
  if (!folder) return start;
  const { signal, onProgress, onRead } = turn;
  const query = queryOf(start, turn);
  const given = new Set(folder.walk.files.flatMap(({ path, isGiven }) => (isGiven ? path : [])));
  const open = async (path: string) =>
    folder.files.open(given.has(path) ? await folder.files.locate(path) : { path, found: true });
  const collection = await Collection.open(query, folder.walk, {
    open,
    // An agent would store the passages with its conversation.
    passwords: turn.request.folder && turn.loader.passwords,
    signal,
    onProgress,
    onRead,
  });
  if (!collection.files) throw nothingRead(folder, collection);

  const { chosen, isWhole, whyNoMeaning } = await choosePages(collection, query, start, turn, traits);
  const byFile = new Map<string, ChosenPage[]>();
  for (const page of chosen) if (!byFile.get(page.file)?.push(page)) byFile.set(page.file, [page]);
  const parts: Content[] = [];
  for (const pages of byFile.values()) parts.push(...(await partsOf(pages, folder, turn, traits)));

  const used = [...byFile].map(([file, pages]) => ({
    file,
    pages: pages.map(({ page }) => page).sort((a, b) => a - b),
  }));
  const searched: SearchReport = { files: collection.files, used, skipped: collection.skipped };
  const notices: Notice[] = [
    { kind: 'searched', files: searched.files, passages: chosen.length, usedFiles: used.length, isWhole },
    ...skippedNotices(searched),
    ...(whyNoMeaning ? [{ kind: 'text', text: wordsAloneText(whyNoMeaning) } as const] : []),
  ];
  const advice: Notice[] =
    !isWhole && needsEveryFile(query)
      ? [{ kind: 'only-a-part', folders: folder.names.slice(0, MAX_NAMED).filter(isFolder) }]
      : [];
  // A question with no agent has no record to keep them in, and its user reads them before the answer.
  if (turn.request.folder) for (const notice of notices) turn.onEvent({ type: 'notice', notice });
  const state = withUserParts(withoutNamed(start, folder.names), [
    ...parts,
    coverageNote(folder, searched, isWhole, traits),
  ]);
  return withNotices(
    { ...state, searched, searches: [{ collection, pages: chosen }], gotFile: true },
    turn.request.folder ? [...notices.filter(({ kind }) => kind === 'text'), ...advice] : [...notices, ...advice],
  );
}

async function namedFolders({ unopened }: TurnState, { files }: Turn): Promise<FolderRequest | undefined> {
  const names = unopened
    .flatMap((file) => ('place' in file && file.place.found ? file.place.path : []))
    .filter(isFolder);
  return names.length ? { names, files, walk: await walk(names, { allows: (path) => files.allows(path) }) } : undefined;
}

/** One file's name, and then its pages. */
async function partsOf(pages: ChosenPage[], { files }: FolderRequest, turn: Turn, traits: Traits): Promise<Content[]> {
  const [first] = pages;
  if (!first) return [];
  const { file: name, path, sha256 } = first;
  turn.onRead?.(sha256);
  const heading = notePart(`From ${name}`);
  const texts = pages.flatMap(({ excerpt }) => excerpt ?? []);
  const shown = pages.filter(({ isShown }) => isShown).map(({ page }) => page);
  const content = async () => files.open(await files.locate(path));
  const picture =
    shown[0] &&
    (await turn.loader.admit(content, { source: FOUND, name }, fitLimitsOf(traits), { page: shown[0] }, turn));
  if (picture && !isWithheld(picture)) {
    const document = { count: await (await turn.loader.sourceOf(picture)).pageCount(), shown, texts };
    return [
      { ...heading, path },
      { ...picturePart(picture), path, document },
    ];
  }

  const captions = pages
    .toSorted((a, b) => a.page - b.page)
    .map(({ page, at, excerpt }) =>
      at === undefined ? pageCaption(page, excerpt, undefined) : `Text at ${formatMoment(at)}:\n${excerpt?.text}`,
    );
  const excerpt = texts.map(({ text }) => text).join('\n\n');
  const written = { ...textPart([heading.text, ...captions].join('\n')), nameless: '', excerpt, path };
  return picture ? [written, picturePart(picture)] : [written];
}

function coverageNote(
  { names, walk }: FolderRequest,
  { files, used, skipped }: SearchReport,
  isWhole: boolean,
  { callsTools }: Traits,
): Content {
  const passages = used.reduce((sum, { pages }) => sum + pages.length, 0);
  const where = walk.roots.length ? ` in ${names.slice(0, MAX_NAMED).join(', ')}` : '';
  const sentences = [
    `${count(files, 'file')}${where} ${files === 1 ? 'was' : 'were'} searched for the user's question.`,
    isWhole
      ? 'All that was read is above.'
      : `Above is only a part: ${count(passages, 'passage')} from ${used.length} of them. ` +
        'Never give a sum, a count or a list from this part as that of the whole; say that it may be incomplete.',
    ...(skipped.length ? [`${count(skipped.length, 'file')} could not be read, or only in part.`] : []),
    ...(callsTools && !isWhole ? ['search_files searches again with other words, and read_text reads any page.'] : []),
  ];
  return notePart(sentences.join(' '));
}

/** Files that are broken or locked come before those of a kind that is never searched. */
function skippedNotices({ skipped }: SearchReport): Notice[] {
  const sorted = skipped.toSorted((a, b) => Number(a.reason === NOT_SEARCHED) - Number(b.reason === NOT_SEARCHED));
  const files = sorted.slice(0, MAX_NAMED);
  return files.length ? [{ kind: 'not-searched', files, more: skipped.length - files.length }] : [];
}

function nothingRead({ names }: FolderRequest, { skipped }: Collection): MurError {
  const where = names.length > 1 ? 'among those that were given' : `in ${names[0]}`;
  const causes = skipped.slice(0, MAX_NAMED).map(({ file, reason }) => `\n  ${file}: ${reason}`);
  return new MurError('image-withheld', `There is no file ${where} that can be read.${causes.join('')}`);
}
