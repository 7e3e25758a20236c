// A folder's file is hashed first and read later, and an answer must be about the content that was hashed.
import { createHash } from 'node:crypto';
import { Unshowable } from '../image/unshowable.ts';
import { fileAttachment } from '../look/looker.ts';
import { openPath } from '../media/open-path.ts';
import { contentOf, type FileContent } from '../media/read.ts';
import type { Attachment } from '../turn/types.ts';

/** It is withheld as `not-found` when the path holds another content by then. */
export function hashedAttachment(path: string, sha256: string): Attachment {
  const read = async (): Promise<FileContent> => {
    const content = await contentOf(await openPath(path));
    const hash = Buffer.isBuffer(content) ? createHash('sha256').update(content).digest('hex') : await content.sha256();
    if (hash !== sha256) throw new Unshowable('not-found', 'It was overwritten before it could be read.');
    return content;
  };
  return { ...fileAttachment(path), content: read };
}
