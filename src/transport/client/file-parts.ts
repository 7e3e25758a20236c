// Files as the parts of an outgoing message.

import { MAX_MESSAGE_BYTES, type SizeLimit } from '../../image/limits.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { sizeLimitOf, typeByName } from '../../media/file-type.ts';
import type { Selection } from '../../media/picture.ts';
import type { Provenance } from '../../media/provenance.ts';
import type { FileMetadata } from '../a2a/metadata.ts';

/** For the JSON around the message. */
const ENVELOPE_BYTES = 256 * 1024;

export interface OutgoingFile {
  name: string;
  view?: Selection;
  provenance?: Provenance;
  /** Throws `Unshowable`. It may refuse a file past the limit before reading it. */
  read(limit: SizeLimit): Promise<Buffer>;
}

/** A file that cannot go is sent as its name and the reason, so that it costs only itself and the model is told too. */
export async function fileParts(files: OutgoingFile[], text: string): Promise<object[]> {
  const parts: { filename: string; raw: string; metadata: FileMetadata }[] = [];
  let room = ((MAX_MESSAGE_BYTES - ENVELOPE_BYTES - Buffer.byteLength(text)) * 3) / 4;
  for (const { name: filename, view, provenance, read } of files) {
    try {
      const bytes = await read({
        bytes: room,
        error: tooLarge(filename, room + 1, room),
        errorFor: (size) => tooLarge(filename, size, room),
      });
      if (bytes.length > room) throw tooLarge(filename, bytes.length, room);
      room -= bytes.length;
      const metadata = { view, ...(provenance === 'unmasked-drawing' && { provenance }) };
      parts.push({ filename, raw: bytes.toString('base64'), metadata });
    } catch (error) {
      if (!(error instanceof Unshowable)) throw error;
      parts.push({ filename, raw: '', metadata: { withheld: { reason: error.reason, detail: error.message } } });
    }
  }
  return parts;
}

/** A message holds its files as base64, which makes 64 MiB of 50 MB. */
function tooLarge(name: string, size: number, room: number): Error {
  const byPath = sizeLimitOf(typeByName(name));
  if (size > byPath.bytes) return byPath.error;
  const megabytes = Math.floor(Math.max(room, 0) / 1e5) / 10;
  const cause = `A message takes 50 MB of files${megabytes < 50 ? `, and this one has ${megabytes} MB left` : ''}.`;
  return new Unshowable(
    'too-large',
    `It is too large to attach. ${cause} Name it by its path instead, and let the agent read it.`,
  );
}
