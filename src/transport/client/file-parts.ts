// Files as the parts of an outgoing message.
import { hasPictureName } from '../../vision/file-type.ts';
import { MAX_MESSAGE_BYTES } from '../../vision/limits.ts';
import { Unshowable, type View } from '../../vision/picture.ts';
import type { FileMetadata } from '../a2a/metadata.ts';

/** For the JSON around the message. */
const ENVELOPE_BYTES = 256 * 1024;
const TOO_LARGE = new Unshowable(
  'too-large',
  'It would take the message over the limit of 64 MiB. Name it by its path instead, and let the agent read it.',
);

export interface OutgoingFile {
  name: string;
  view?: View;
  mediaType?: string;
  /** Throws `Unshowable`. It may refuse a file past the limit before reading it. */
  read(limit: { bytes: number; error: Error }): Promise<Buffer>;
}

/** A file that cannot go is sent as its name and the reason, so that it costs only itself and the model is told too. */
export async function fileParts(files: OutgoingFile[], text: string): Promise<object[]> {
  const parts: { filename: string; raw: string; mediaType?: string; metadata: FileMetadata }[] = [];
  let room = ((MAX_MESSAGE_BYTES - ENVELOPE_BYTES - Buffer.byteLength(text)) * 3) / 4;
  for (const { name: filename, view, mediaType, read } of files) {
    try {
      const bytes = await read({ bytes: room, error: TOO_LARGE });
      if (bytes.length > room) throw TOO_LARGE;
      room -= bytes.length;
      parts.push({ filename, raw: bytes.toString('base64'), mediaType, metadata: { view } });
    } catch (error) {
      if (!(error instanceof Unshowable)) throw error;
      parts.push({ filename, raw: '', metadata: { withheld: { reason: error.reason, detail: error.message } } });
    }
  }
  return parts;
}

/** For a file that a person dropped or chose. The agent reads it as text only if its bytes are that. */
export function mediaTypeFor(name: string): string | undefined {
  return hasPictureName(name) ? undefined : 'text/plain';
}
