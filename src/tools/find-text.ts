import * as z from 'zod';
import { compact } from '../text/search/match.ts';
import type { Searched } from '../text/search/search.ts';
import { formatRegion } from '../vision/geometry.ts';
import { placeOf, type Target, TargetArgs, withTarget } from './target.ts';
import { defineTool, failure, success, type Tool, type ToolContext } from './tool.ts';

const MAX_LINES = 100;
const MAX_LINE_LENGTH = 300;

export const FindArgs = TargetArgs.extend({
  query: z.string().max(1000).describe('The words, in their order. Case, accents and spacing do not matter'),
  path: z.string().optional().describe('A file, or a folder with all its subfolders. Give this or id'),
  offset: z.int().min(0).optional().describe('How many results to skip'),
});

export const findTextTool: Tool = defineTool({
  name: 'find_text',
  description:
    'Finds words in PDFs, scans, screenshots, photos and videos. ' +
    'Gives each line that has them, with its page or time and a region for view_image.',
  args: FindArgs,
  async run({ query, offset = 0, ...args }, context) {
    if (!compact(query)) return failure('The query is empty.');
    return withTarget(args, context, async (target) => {
      const lines: string[] = [];
      let [index, room] = [0, context.maxTextBytes];
      for await (const result of resultsFor(query, target, context)) {
        for (const line of linesFor(result)) {
          if (index++ < offset) continue;
          room -= Buffer.byteLength(line);
          if (lines.length === MAX_LINES || (room < 0 && lines.length)) {
            return success([...lines, `[There is more. To go on, call again with offset ${index - 1}.]`].join('\n'));
          }
          lines.push(line);
        }
      }
      return success(lines.join('\n') || `No ${offset ? 'further ' : ''}line of ${target.name} has these words.`);
    });
  },
});

async function* resultsFor(
  query: string,
  { name, place, open }: Target,
  { files, signal, onProgress }: ToolContext,
): AsyncGenerator<Searched & { name: string }> {
  if (!place?.found) {
    const { searchSource } = await import('../text/search/read-files.ts');
    yield { name, ...(await searchSource(query, await open(), { signal, onProgress })) };
    return;
  }
  const [{ search }, { walk }] = await Promise.all([
    import('../text/search/search.ts'),
    import('../text/search/walk.ts'),
  ]);
  const walked = await walk([place.path], (path) => files.allows(path));
  yield* search(query, walked, { open: (path) => files.open({ path, found: true }), signal, onProgress });
}

function linesFor({ name, hits, fault }: Searched & { name: string }): string[] {
  return [
    ...hits.map(
      ({ page, at, text, box }) =>
        `${name}, ${placeOf(page, at)} (${formatRegion(box)}): ${text.slice(0, MAX_LINE_LENGTH)}`,
    ),
    ...(fault ? [`[Not searched: ${name}. ${fault}]`] : []),
  ];
}
