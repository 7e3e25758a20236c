import * as z from 'zod';
import { innerPath } from '../files/inner-path.ts';
import type { Walk } from '../files/walk.ts';
import { formatRegion } from '../image/geometry.ts';
import type { Selection } from '../media/picture.ts';
import { compact } from '../search/match.ts';
import { describePassedOver } from '../search/passed-over.ts';
import type { Searched } from '../search/types.ts';
import { folded } from '../text/folded.ts';
import { placeOf, SelectionArgs, selectionOf, type Target, TargetArgs, withTarget } from './target.ts';
import { type BuiltInTool, defineTool, failure, success, type ToolContext, type ToolResult } from './tool.ts';

const MAX_LINES = 100;
const MAX_LINE_LENGTH = 300;

const Args = TargetArgs.extend({
  query: z.string().max(1000).describe('The words, in their order. Case, accents and spacing do not matter'),
  path: z.string().optional().describe('A file, or a folder with all its subfolders. Give this or id'),
  ...SelectionArgs.shape,
  offset: z.int().min(0).optional().describe('How many results to skip'),
});

export const findTextTool: BuiltInTool = defineTool({
  name: 'find_text',
  description:
    'Finds words in documents, mail, scans, screenshots, photos and videos. ' +
    'Gives each line that has them, with its page or time and a region for view_image.',
  args: Args,
  async run({ query, offset = 0, ...args }, context) {
    if (!compact(query)) return failure('The query is empty.');
    const selection = selectionOf(args);
    const isPart = Object.values(selection).some(Boolean);
    return withTarget(args, context, async (target) => {
      const lines: string[] = [];
      const passedOver: string[] = [];
      const paths = new Set([target.path]);
      const answer = (text: string[]): ToolResult => ({ ...success(text.join('\n')), paths: [...paths] });
      const walked = isPart ? undefined : await walkOf(target, context);
      let [index, room] = [0, context.maxTextBytes];
      for await (const result of resultsFor(query, target, walked, selection, context)) {
        if (result.isPassedOver) passedOver.push(result.name);
        for (const line of linesFor(result, query)) {
          if (index++ < offset) continue;
          room -= Buffer.byteLength(line);
          if (lines.length === MAX_LINES || (room < 0 && lines.length)) {
            return answer([...lines, `[There is more. To go on, call again with offset ${index - 1}.]`]);
          }
          lines.push(line);
          paths.add(result.name);
        }
      }
      if (!lines.length)
        lines.push(
          `No ${offset ? 'further ' : ''}line of ${isPart ? 'that part of ' : ''}${target.name} has these words.`,
        );
      return answer([...lines, ...describePassedOver(passedOver, walked?.hidden ?? 0).map((line) => `[${line}]`)]);
    });
  },
});

/** Nothing for a picture of the conversation, or a path that cannot be opened. */
async function walkOf({ place }: Target, { files }: ToolContext): Promise<Walk | undefined> {
  if (!place?.found || place.inside) return undefined;
  return (await import('../files/walk.ts')).walk([place.path], { allows: (path) => files.allows(path) });
}

async function* resultsFor(
  query: string,
  { name, open }: Target,
  walked: Walk | undefined,
  selection: Selection,
  { files, passwords, signal, onProgress, onRead }: ToolContext,
): AsyncGenerator<Searched & { name: string }> {
  if (!walked) {
    const { searchSource } = await import('../search/read-files.ts');
    yield { name, ...(await searchSource(query, await open(), { ...selection, signal, onProgress })) };
    return;
  }
  const { search } = await import('../search/search.ts');
  yield* search(query, walked, {
    open: (path) => files.open({ path, found: true }),
    signal,
    passwords,
    onProgress,
    onRead,
  });
}

function linesFor({ name, hits, fault }: Searched & { name: string }, query: string): string[] {
  return [
    ...hits.map(
      ({ inner, page, at, text, box }) =>
        `${inner ? innerPath(name, inner) : name}, ${placeOf(page, at)}${box ? ` (${formatRegion(box)})` : ''}: ${around(query, text)}`,
    ),
    ...(fault ? [`[Not searched: ${name}. ${fault}]`] : []),
  ];
}

/** A whole paragraph is one line, and its start may be far from the words. */
function around(query: string, line: string): string {
  const [word = ''] = folded(query).trim().split(/\s+/);
  const start = line.length > MAX_LINE_LENGTH ? Math.max(0, folded(line).indexOf(word) - MAX_LINE_LENGTH / 3) : 0;
  return (start ? '…' : '') + line.slice(start, start + MAX_LINE_LENGTH);
}
