import * as z from 'zod';
import { decodeText } from '../base/text.ts';
import { ALL_WIRE_TYPES, MAX_IMAGE_BYTES } from '../image/limits.ts';
import { DiskFile } from '../media/disk-file.ts';
import { hasPictureName, kindOf, sniff } from '../media/file-type.ts';
import type { FileType } from '../media/media.ts';
import { HTML, LFS_POINTER } from '../media/other-types.ts';
import { type Origin, withhold, withholdFor } from '../media/picture.ts';
import { contentOf } from '../media/read.ts';
import { excerpt, MAX_TEXT_BYTES, textIn } from './text-file.ts';
import { type BuiltInTool, defineTool, failure, showing, success, type ToolResult } from './tool.ts';

const Args = z.object({
  path: z.string().describe('Absolute, relative, or starting with ~'),
  offset: z.int().min(1).optional().describe('For text: the first line, from 1'),
  limit: z.int().min(1).optional().describe('For text: how many lines'),
});

/** A line of an attachment in a mail, with the short line that may end it. */
const ENCODED_LINE = /^[A-Za-z0-9+/]{60,}=*(?:\r?\n(?:[A-Za-z0-9+/]{0,59}=*\r?\n)?|$)/gm;
const ENCODED_NOTE = '[Encoded content is left out. view_image opens the whole file.]\n';

/** `oversize` says what becomes of a picture over the byte limit. */
export function readFileTool(oversize: 'error' | 'fit'): BuiltInTool {
  return defineTool({
    name: 'read_file',
    description: 'Reads a file. A PNG, JPEG, GIF or WebP comes back as a picture that you can see, and text as text.',
    args: Args,
    async run({ path, offset = 1, limit = Number.POSITIVE_INFINITY }, { files, admit }) {
      const place = await files.locate(path);
      const origin = { source: 'read_file', name: place.path };
      const settled = (result: ToolResult): ToolResult => ({ ...result, settles: place.path });

      const bytes = await files
        .open(place)
        .then(contentOf)
        .catch((error: unknown) => withholdFor(origin, error));
      if (bytes instanceof DiskFile) return forViewImage(origin, bytes.bytes, sniff(bytes.head)?.label ?? 'file');
      if (!Buffer.isBuffer(bytes)) {
        return settled(
          hasPictureName(place.path)
            ? showing(bytes)
            : failure(`Cannot read ${place.path}. ${bytes.detail}`, bytes.grant),
        );
      }
      const type = sniff(bytes);
      const isWireType = ALL_WIRE_TYPES.some((wire) => wire === type?.mimeType);
      if (isWireType && bytes.length > MAX_IMAGE_BYTES && oversize === 'error') return tooLarge(origin, bytes);
      if (isWireType || type?.foreign || isImpostor(place.path, bytes, type)) {
        return settled(showing(await admit(bytes, origin)));
      }
      // A mail is text too. The pictures in it stay unopened.
      const kind = kindOf(type);
      const markup = kind?.shownAs === 'contents' && !kind.refine ? decodeText(bytes) : undefined;
      if (markup) return { ...lines(withoutEncoded(markup), offset, limit), paths: [place.path] };
      if (type && kind && !type.isText) {
        const whole = await kind.refine?.(bytes).catch(() => undefined);
        return forViewImage(origin, bytes.length, (whole ?? type).label);
      }

      const text = textIn(bytes);
      if (text !== undefined) return settled(lines(text, offset, limit));
      const what = `${type?.label ?? 'binary data, or text that is not UTF-8'}, ${bytes.length} bytes`;
      if (hasPictureName(place.path)) {
        return settled(showing(withhold(origin, 'not-an-image', `It is no picture: ${what}.`)));
      }
      return success(`[file ${place.path} — ${what}. It cannot be read as text.]`);
    },
  });
}

/** What a failed download or checkout leaves under a picture's name. */
function isImpostor(path: string, bytes: Buffer, type: FileType | undefined): boolean {
  return hasPictureName(path) && (!bytes.length || type === HTML || type === LFS_POINTER);
}

/** Line by line, since one pattern for all of an attachment would overflow the stack. Text has no NUL. */
function withoutEncoded(text: string): string {
  return text.replace(ENCODED_LINE, '\0').split(/\0+/).join(ENCODED_NOTE);
}

function tooLarge(origin: Origin, { length }: Buffer): ToolResult {
  const cause = `The image is ${length} bytes, over the ${MAX_IMAGE_BYTES} byte limit of read_file.`;
  return showing(withhold(origin, 'too-large', `${cause} Resize it, or call view_image, which fits it.`));
}

function forViewImage(origin: Origin, length: number, label: string): ToolResult {
  const detail = `This is a ${label} file of ${length} bytes, which read_file does not open. Call view_image to see it.`;
  return showing(withhold(origin, 'unsupported', detail));
}

function lines(text: string, offset: number, limit: number): ToolResult {
  const part = excerpt(text, offset, limit, MAX_TEXT_BYTES);
  if (!part) return failure(`The file ends before line ${offset}.`);
  const next = part.midLine ? `The rest of line ${offset} cannot be read. For any lines after it` : 'To go on';
  const more = part.cutAt ? `\n[Cut at 512 KiB. ${next}, call read_file with offset ${part.cutAt}.]` : '';
  return success(part.text.trim() ? part.text + more : `[The text is empty or blank.]${more}`);
}
