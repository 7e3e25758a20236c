import * as z from 'zod';
import { MOMENT_FORM, parseMoment } from '../base/duration.ts';
import { type BuiltInTool, defineTool, success, WrongArguments } from './tool.ts';

export interface HistoryQuery {
  words?: string;
  since?: Date;
  until?: Date;
}

export type SearchHistory = (query: HistoryQuery, maxBytes: number) => string;

const Args = z.object({
  query: z.string().optional().describe('Words that must all occur. Leave it out to get everything'),
  since: z.string().optional().describe('Such as "2h", "1d" or "2026-03-04 18:30"'),
  until: z.string().optional(),
});

export function searchHistoryTool(search: SearchHistory): BuiltInTool {
  return defineTool({
    name: 'search_history',
    description:
      'Finds what your cameras and watched folders saw, and earlier conversations, with picture ids for view_image. ' +
      'It also gives the gaps in which nothing was watched: name them before you say that something did not happen.',
    args: Args,
    run: async ({ query, since, until }, { maxTextBytes }) =>
      success(search({ words: query, since: momentOf(since), until: momentOf(until) }, maxTextBytes)),
  });
}

/** Models write an empty value for an argument that they mean to leave out. */
function momentOf(written: string | undefined): Date | undefined {
  const moment = written ? parseMoment(written) : undefined;
  if (written && !moment) throw new WrongArguments(`"${written}" is no time. ${MOMENT_FORM}`);
  return moment;
}
