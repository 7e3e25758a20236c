import * as z from 'zod';
import type { Files } from '../access/files.ts';
import type { OnProgress } from '../base/progress.ts';
import type { FitLimits } from '../image/limits.ts';
import type { Grant } from '../image/unshowable.ts';
import type { Bytes, Input } from '../media/image-loader.ts';
import type { Passwords } from '../media/locked.ts';
import { isWithheld, type Origin, type Picture, type View } from '../media/picture.ts';
import type { Provenance } from '../media/provenance.ts';
import type { Source } from '../media/source.ts';
import type { ToolSpec } from '../models/adapter.ts';
import { type Content, type PicturePart, picturePart, textPart } from '../models/conversation.ts';
import type { Search } from '../search/collection.ts';

export interface ToolContext {
  files: Files;
  /** Aborts when the turn is canceled or out of time. */
  signal: AbortSignal;
  /** The agents that are waiting for this turn's answer. */
  via: readonly string[];
  /** As much text as leaves the model room to go on. */
  maxTextBytes: number;
  limits: FitLimits;
  /** For downloads and reading, which do not count against the turn's time. */
  onProgress?: OnProgress;
  /** To be called with a file's hash before its text is cached. `open` does so itself. */
  onRead?(sha256: string): void;
  /** Those that `open` tries, for a tool that opens a folder's files itself. */
  passwords?: Passwords;
  /** Throws `Unshowable`. */
  open(input: Input): Promise<Source>;
  admit(input: Input, origin: Origin, view?: View): Promise<Picture>;
  /** The same, but a file that is not drawn gives its contents. */
  show(input: Input, origin: Origin, view?: View): Promise<PicturePart>;
  recall(id: string): Recalled | undefined;
}

/** A picture of this conversation. */
export interface Recalled {
  name: string;
  view: View;
  provenance: Provenance;
  content: Bytes;
  /** For `admit`, and saves opening it again. */
  opened?: Input;
  /** The file that it came from under the entitlements. None for bytes that the user sent. */
  path?: string;
}

/** For an id that `recall` does not know. */
export const UNKNOWN_ID = 'No picture of this conversation has that id. Give its path.';

export interface ToolResult {
  parts: Content[];
  isError: boolean;
  /** The files that need no further opening: `view_image` would give the model nothing more. */
  settles?: string | string[];
  /** The files whose content it holds. Without it, those that it settles. */
  paths?: string[];
  /** What would lift a refusal. A picture's is in its receipt. */
  grant?: Grant;
  /** Where the answer's sources are looked up. */
  search?: Search;
}

export interface Tool extends ToolSpec {
  run(args: unknown, context: ToolContext): Promise<ToolResult>;
}

export interface BuiltInTool extends Tool {
  /** The schema that `parameters` is made from. */
  args: z.ZodType;
}

/** A tool throws this to fail its call with these words. */
export class WrongArguments extends Error {}

export function defineTool<Args>(definition: {
  name: string;
  description: string;
  args: z.ZodType<Args>;
  run(args: Args, context: ToolContext): Promise<ToolResult>;
}): BuiltInTool {
  const { $schema: _, ...parameters } = z.toJSONSchema(definition.args);
  return {
    name: definition.name,
    description: definition.description,
    args: definition.args,
    parameters,
    async run(args, context) {
      if (args === undefined) return failure('The arguments are not valid JSON.');
      // Models write null for an argument that they mean to leave out.
      const given = Object.entries(args ?? {}).filter(([, value]) => value !== null);
      const checked = definition.args.safeParse(Object.fromEntries(given));
      if (!checked.success) return failure(`Wrong arguments:\n${z.prettifyError(checked.error)}`);
      return definition.run(checked.data, context).catch((error: unknown) => {
        if (error instanceof WrongArguments) return failure(error.message);
        throw error;
      });
    },
  };
}

export function success(text: string): ToolResult {
  return { parts: [textPart(text)], isError: false };
}

export function failure(text: string, grant?: Grant): ToolResult {
  return { parts: [textPart(text)], isError: true, grant };
}

export function showing(picture: Picture): ToolResult {
  return { parts: [picturePart(picture)], isError: isWithheld(picture) };
}
