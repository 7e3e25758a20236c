import * as z from 'zod';
import { count } from '../base/format.ts';
import { placeOf, withTarget } from './target.ts';
import { type BuiltInTool, defineTool, failure, success } from './tool.ts';

const MAX_PLACES = 10;
const MAX_SKIPPED = 10;

const Args = z.object({
  query: z.string().max(1000).describe('A question, or the subject in a few words'),
  path: z.string().describe('A folder with all its subfolders, or one file'),
});

export const searchFilesTool: BuiltInTool = defineTool({
  name: 'search_files',
  description:
    'Searches documents, mail, scans and text files by words and by meaning. ' +
    'Gives the passages that best fit, each with its file and page. For every place that has exact words, use find_text.',
  args: Args,
  async run({ query, path }, context) {
    if (!query.trim()) return failure('The query is empty.');
    const { files, signal, onProgress, onRead, maxTextBytes, passwords } = context;
    return withTarget({ path }, context, async ({ name, place, open }) => {
      if (!place) return failure('Give the path of a folder or a file.');
      // This throws the refusal, or says that there is no such file.
      if (!place.found) await open();
      const [{ walk }, { bestPassage, Collection, NOT_SEARCHED }, { wordsAloneText }] = await Promise.all([
        import('../files/walk.ts'),
        import('../search/collection.ts'),
        import('../search/meaning.ts'),
      ]);
      const walked = await walk([place.path], { allows: (it) => files.allows(it) });
      const collection = await Collection.open(query, walked, {
        open: (it) => files.open(it === place.path ? place : { path: it, found: true }),
        passwords,
        signal,
        onProgress,
        onRead,
      });
      const { pages, whyNoMeaning } = await collection.rank(MAX_PLACES, { takesWeakMatches: true });
      if (whyNoMeaning) onProgress?.({ type: 'notice', text: wordsAloneText(whyNoMeaning) });

      let room = maxTextBytes;
      const places = pages
        .map((page) => ({
          page,
          text: `${page.file}, ${placeOf(page.page, page.at)}:\n${bestPassage(page, query).text}`,
        }))
        .filter(({ text }, i) => {
          room -= Buffer.byteLength(text);
          return room >= 0 || i === 0;
        });
      const given = places.map(({ page }) => page);
      for (const { sha256 } of given) onRead?.(sha256);
      const faults = collection.skipped.filter(({ reason }) => reason !== NOT_SEARCHED);
      const notes = [
        `Searched ${count(collection.files, 'file')} in ${name}${whyNoMeaning ? ', by words alone' : ''}. ` +
          (places.length
            ? 'These are only the best passages, so a sum or a list from them may be incomplete. read_text reads a whole page.'
            : 'Nothing fits the query.'),
        ...faults.slice(0, MAX_SKIPPED).map(({ file, reason }) => `Not searched: ${file}. ${reason}`),
        ...(faults.length > MAX_SKIPPED ? [`${faults.length - MAX_SKIPPED} more were not searched.`] : []),
      ];
      return {
        ...success([...places.map(({ text }) => text), notes.map((note) => `[${note}]`).join('\n')].join('\n\n')),
        paths: [...new Set([place.path, ...given.map((page) => page.path)])],
        search: { collection, pages: given },
      };
    });
  },
});
