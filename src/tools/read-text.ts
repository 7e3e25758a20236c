import * as z from 'zod';
import { count } from '../base/format.ts';
import { PAGES_FORM, parsePages, writePages } from '../vision/page-ranges.ts';
import { textOfLines } from '../vision/print/line.ts';
import { TargetArgs, withTarget } from './target.ts';
import { excerpt } from './text-file.ts';
import { type BuiltInTool, defineTool, failure, success } from './tool.ts';

/** About thirty pages. More would crowd out the conversation, even where it fits. */
const MAX_BYTES = 100_000;
/** Reading a scan takes seconds a page, and a caller may not wait for many. */
const MAX_SCANNED_PAGES = 20;

const Args = TargetArgs.extend({
  pages: z.union([z.string(), z.int()]).optional().describe('Such as "2-4,9". Without it, from the first page on'),
});

export const readTextTool: BuiltInTool = defineTool({
  name: 'read_text',
  description:
    'Gives the text of a PDF, a scan, a screenshot or a photo in reading order, page by page. ' +
    'For layout, charts and handwriting, use view_image.',
  args: Args,
  async run({ pages, ...args }, context) {
    const ranges = pages === undefined || pages === '' ? undefined : parsePages(String(pages));
    if (pages && !ranges) return failure(PAGES_FORM);
    const { pagesToRead, readPages } = await import('../text/file-text.ts');

    return withTarget(args, context, async ({ name, path, place, open }) => {
      const source = await open();
      const numbers = await pagesToRead(source, ranges);
      const maxBytes = Math.min(MAX_BYTES, context.maxTextBytes);
      const parts: string[] = [];
      let [bytes, scans, hasText] = [0, 0, false];
      for await (const { number, page, fault } of readPages(source, numbers, context)) {
        const missing =
          fault ?? (page?.hasUnreadStamps ? 'Its small pictures, such as stamps, were not read.' : undefined);
        const part = pagePart(number, textOfLines(page?.lines ?? []), missing, maxBytes);
        bytes += Buffer.byteLength(part);
        if (bytes > maxBytes && parts.length) break;
        parts.push(part);
        hasText ||= Boolean(page?.lines.length);
        if (page?.by !== 'file' && ++scans === MAX_SCANNED_PAGES) break;
      }
      const rest = numbers.slice(parts.length);
      const text = [
        `[text of ${name}, which has ${count(await source.pageCount(), 'page')}]`,
        ...parts,
        ...(rest.length ? [`[To go on, call read_text with pages "${writePages(rest)}".]`] : []),
      ];
      // A photo's text is not the photo, so only a document counts as opened.
      const settles = hasText && source.isDocument ? place?.path : undefined;
      return { ...success(text.join('\n\n')), settles, paths: [path] };
    });
  },
});

function pagePart(number: number, text: string, fault: string | undefined, maxBytes: number): string {
  const start = text ? excerpt(text, 1, Number.POSITIVE_INFINITY, maxBytes) : undefined;
  const missing = fault ?? (start?.cutAt ? 'It is too long.' : undefined);
  const note = missing ? `[Text of this page is missing. ${missing} Do not guess it; view_image shows the page.]` : '';
  return [`[page ${number}]`, start?.text ?? (note ? '' : '[No print was found.]'), note].filter(Boolean).join('\n');
}
