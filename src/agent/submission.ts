// A message as it reaches an agent, what is stored of it, and the request for a turn that is made of it.

import type { Downloads } from '../access/download.ts';
import type { Files } from '../access/files.ts';
import type { ImageLoader } from '../media/image-loader.ts';
import type { Passwords } from '../media/locked.ts';
import type { Selection } from '../media/picture.ts';
import type { Provenance } from '../media/provenance.ts';
import type { Opened } from '../media/read.ts';
import type { RequestPart, TurnRequest } from '../turn/types.ts';
import type { Asked, AskedPart, EventFacts } from './store/turn.ts';

export interface Link {
  type: 'link';
  name: string;
  url: string;
  view?: Selection;
}

/** A part of an earlier question. `sha256` names stored bytes, so that a file that is withheld can be tried once more. */
export type StoredPart = RequestPart & { sha256?: string; provenance?: Provenance };

export type SubmittedPart = StoredPart | Link;

export interface Submission extends Omit<TurnRequest, 'parts'> {
  /** None for a retry of the last question as it was. */
  parts: SubmittedPart[];
  messageId: string;
  contextId?: string;
  /** For the conversation's locked files. They are never stored. */
  passwords?: Passwords;
  /** The caller's folder, for relative paths. */
  cwd?: string;
  /** The model gets none of the conversation's earlier turns. */
  standalone?: boolean;
  /** The row that the answer is for. */
  rowId?: string;
  /** For an event, which keeps its id when it is asked again. */
  turnId?: string;
  event?: EventFacts;
  /** `message`: no tools and no files. `history`: it comes from the owner, and may search all that the agent has stored. */
  reach?: 'message' | 'history';
}

export function askedIn(submission: Submission): Asked {
  const { messageId, parts, cwd, options, requireImages, isRetry, standalone, event } = submission;
  return {
    messageId,
    parts: parts.map(askedPartOf),
    cwd,
    ...options,
    requireImages,
    isRetry: isRetry || undefined,
    standalone,
    event,
  };
}

function askedPartOf(part: SubmittedPart): AskedPart {
  if (part.type === 'text') return { text: part.text };
  const { name: filename, view } = part;
  return part.type === 'link'
    ? { filename, view }
    : { filename, view, sha256: part.sha256, provenance: part.provenance };
}

interface Openers {
  loader: ImageLoader;
  files: Files;
  downloads: Downloads;
}

/**
 * Moves the submission's bytes into the store, so that they take no memory while the turn waits and outlive a kill.
 * Gives the parts for the turn, and those to store, which now name the bytes.
 */
export function spoolParts(
  submission: Submission,
  { loader, files, downloads }: Openers,
): { parts: RequestPart[]; asked: AskedPart[] } {
  const behind = (url: string) => async (): Promise<Opened> =>
    /^file:/i.test(url) ? files.open(await files.locate(url)) : downloads.fetch(url);
  const spooled = submission.parts.splice(0).map((part): [RequestPart, AskedPart] => {
    const asked = askedPartOf(part);
    if (part.type === 'link') return [{ ...part, type: 'attachment', content: behind(part.url) }, asked];
    if (part.type === 'text' || !Buffer.isBuffer(part.content)) return [part, asked];
    const sha256 = loader.spool(part.content);
    return [
      { ...part, content: loader.stored({ sha256, provenance: part.provenance ?? 'original' }) },
      { ...asked, sha256 },
    ];
  });
  return { parts: spooled.map(([part]) => part), asked: spooled.map(([, asked]) => asked) };
}
