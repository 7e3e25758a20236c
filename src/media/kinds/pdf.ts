// biome-ignore-all lint/suspicious/noControlCharactersInRegex: signatures are bytes
import type { FileType, MediaKind } from '../media.ts';
import { otherType } from '../other-types.ts';

const PDF: FileType = { label: 'PDF', mimeType: 'application/pdf', extensions: ['pdf'], isDocument: true };

export const pdf: MediaKind = {
  types: [PDF],
  shownAs: 'page',
  sniff: (head, bytes) => (/^(\xef\xbb\xbf)?\s*%PDF-\d/.test(head) || hasLateHeader(head, bytes) ? PDF : undefined),
  open: async (file) => (await import('../decoders/pdf/index.ts')).openPdf(file),
};

/** Viewers allow 1,024 bytes before the header. An archive that holds a PDF, or a text that quotes one, is no PDF. */
function hasLateHeader(head: string, bytes: Buffer): boolean {
  if (!/^.{1,1024}%PDF-\d\.\d\s+(%[^\r\n]*[\r\n]\s*){0,8}\d+\s+\d+\s+obj/s.test(head)) return false;
  if (otherType(head, bytes)) return false;
  return /[\0-\x08]|[\r\n]% ?[\x80-\xff]{4}/.test(head) || /%%EOF\s*$/.test(bytes.subarray(-32).toString('latin1'));
}
