// The `path` or `id` by which a tool is pointed at a file.

import * as z from 'zod';
import type { ResolvedPath } from '../access/files.ts';
import { Unshowable } from '../image/unshowable.ts';
import type { Selection } from '../media/picture.ts';
import { Region, WrittenSelection } from '../media/selection.ts';
import type { Source } from '../media/source.ts';
import { formatMoment } from '../media/video/time-range.ts';
import { failure, type ToolContext, type ToolResult, UNKNOWN_ID, WrongArguments } from './tool.ts';

export const TargetArgs = z.object({
  path: z.string().optional().describe('The file. Give this or id'),
  id: z.string().optional().describe('The id of any picture of this conversation, such as img_3fa9c1d2'),
});

/** Every tool that takes one file takes these, and `selectionOf` reads them. */
export const SelectionArgs = z.object({
  pages: z.union([z.string(), z.int()]).optional().describe('Only these pages, such as "2-4,9"'),
  region: Region.optional().describe('Only this part, in pixels of the upright original'),
  at: z
    .union([z.string(), z.number()])
    .optional()
    .describe('For a video or an animation: a moment such as "1:05.5", or a stretch such as "10-20", in seconds'),
});

/** Throws `WrongArguments`. Models write an empty value for an argument that they mean to leave out. */
export function selectionOf({ pages, region, at }: z.infer<typeof SelectionArgs>): Selection {
  const { data, error } = WrittenSelection.safeParse({
    pages: pages || undefined,
    region,
    at: at === '' ? undefined : at,
  });
  if (error) throw new WrongArguments(error.issues.map(({ message }) => message).join(' '));
  return data;
}

export interface Target {
  name: string;
  /** Where it was read from, as far as that is known. */
  path: string;
  /** Absent for a picture of the conversation. */
  place?: ResolvedPath;
  open(): Promise<Source>;
}

export async function targetOf(
  { path, id }: z.infer<typeof TargetArgs>,
  { files, open, recall }: ToolContext,
): Promise<Target | undefined> {
  const known = recall(id ?? path ?? '');
  const place = !known && path ? await files.locate(path) : undefined;
  return place
    ? { name: place.path, path: place.path, place, open: () => open(() => files.open(place)) }
    : known && { name: id ?? known.name, path: known.name, open: () => open(known.opened ?? known.content) };
}

/** What cannot be opened becomes a failed call, which says why. */
export async function withTarget(
  args: z.infer<typeof TargetArgs>,
  context: ToolContext,
  use: (target: Target) => Promise<ToolResult>,
): Promise<ToolResult> {
  const target = await targetOf(args, context);
  if (!target) return failure(args.id ? UNKNOWN_ID : 'Give a path or an id.');
  return use(target).catch((error: unknown) => {
    if (error instanceof Unshowable) return failure(`Cannot read ${target.name}. ${error.message}`, error.grant);
    throw error;
  });
}

/** In the words that `view_image` takes. */
export function placeOf(page: number, at: number | undefined): string {
  return at === undefined ? `page ${page}` : `at ${formatMoment(at)}`;
}
