// The files of drafts. A draft only names them; their bytes are in memory, and in IndexedDB for after a reload.
import { del, get, set } from 'idb-keyval';
import type { Selection } from '../../../media/picture.ts';
import type { AskedPart, InnerFile } from '../../api.ts';
import type { Message } from '../server/calls.ts';

/** No message takes more, so a larger file is not even uploaded. */
const MAX_BYTES = 50_400_000;

export interface Attachment {
  id: string;
  name: string;
  view?: Selection;
  /** Of a file of the user's. */
  type?: string;
  size?: number;
  /** Of a file that the agent has stored. */
  sha256?: string;
  inside?: InnerFile;
  /** Of a file of an earlier question that never reached the agent. It goes as withheld again. */
  isMissing?: boolean;
}

const files = new Map<string, File>();

export function attachmentOf(file: File, id: string = crypto.randomUUID()): Attachment {
  const attachment = { id, name: file.name, type: file.type, size: file.size };
  if (isTooLarge(attachment)) return attachment;
  files.set(attachment.id, file);
  // Where the browser keeps nothing, the file still lasts until a reload.
  set(attachment.id, file).catch(() => {});
  return attachment;
}

export function storedAttachment(name: string, sha256: string, view?: Selection): Attachment {
  return { id: crypto.randomUUID(), name, sha256, view };
}

/** The files of an earlier question. */
export function attachmentsIn(asked: AskedPart[]): Attachment[] {
  return asked.flatMap((part) => {
    if ('filename' in part) {
      const { filename: name, sha256, view } = part;
      return sha256 ? storedAttachment(name, sha256, view) : { id: crypto.randomUUID(), name, isMissing: true };
    }
    // The first line is mur's, and names the file.
    return part.textFile ? attachmentOf(new File([part.text.replace(/^.*\n/, '')], part.textFile)) : [];
  });
}

export function isTooLarge({ size = 0 }: Attachment): boolean {
  return size > MAX_BYTES;
}

/** `fetch` fails on a file that cannot be read just as it does on a server that is gone, so it is tried here. */
export async function fileOf({ id, name }: Attachment): Promise<File> {
  try {
    const file = files.get(id) ?? (await get<File>(id));
    if (!file) throw new Error('The browser has not kept it.');
    const reader = file.stream().getReader();
    await reader.read();
    await reader.cancel();
    return file;
  } catch {
    const cause = `${name} cannot be read: it is a folder, or has changed since it was attached.`;
    throw new Error(`${cause} Remove it, and attach the files anew.`);
  }
}

export async function asMessage(attachments: Attachment[]): Promise<Pick<Message, 'attachments' | 'files'>> {
  return {
    attachments: attachments.map((it) => ({ ...it, tooLarge: isTooLarge(it) ? it.size : undefined })),
    files: await Promise.all(
      attachments.filter((it) => !it.sha256 && !it.inside && !it.isMissing && !isTooLarge(it)).map(fileOf),
    ),
  };
}

/** Rejects with words for the user. */
export async function checkReadable(attachments: Attachment[]): Promise<void> {
  for (const attachment of attachments) await asMessage([attachment]);
}

export function release({ id }: Pick<Attachment, 'id'>): void {
  files.delete(id);
  del(id).catch(() => {});
}
