// A message as it reaches an agent, and the request for a turn that is made of it.
import type { Downloads } from '../access/download.ts';
import type { Files } from '../access/files.ts';
import type { RequestPart, TurnRequest } from '../turn/types.ts';
import type { ImageLoader } from '../vision/image-loader.ts';
import type { Asked } from './store/conversations.ts';

export interface Link {
  type: 'link';
  name: string;
  url: string;
}

export type SubmittedPart = RequestPart | Link;

export interface Submission extends Omit<TurnRequest, 'parts'> {
  parts: SubmittedPart[];
  messageId: string;
  contextId?: string;
  /** The caller's folder, for relative paths. */
  cwd?: string;
}

export function askedIn({ messageId, parts }: Submission): Asked {
  return {
    messageId,
    parts: parts.map((part) => (part.type === 'text' ? { text: part.text } : { filename: part.name })),
  };
}

/** Takes the parts out of the submission, so that no caller's hold on it keeps their bytes in memory. */
export function requestOf(
  submission: Submission,
  loader: ImageLoader,
  files: Files,
  downloads: Downloads,
): TurnRequest {
  const behind = (url: string) => async (): Promise<Buffer> =>
    /^file:/i.test(url) ? files.locateAndRead(url) : downloads.fetch(url);
  const parts = submission.parts.splice(0).map((part): RequestPart => {
    if (part.type === 'link') return { type: 'attachment', name: part.name, content: behind(part.url) };
    return part.type === 'attachment' && Buffer.isBuffer(part.content)
      ? { ...part, content: loader.spool(part.content) }
      : part;
  });
  return { ...submission, parts };
}
