import { count } from '../base/format.ts';
import { noVideo } from '../image/unshowable.ts';
import { markdownOf } from '../media/lines/tables/written.ts';
import { writePages } from '../media/page-ranges.ts';
import { formatMoment } from '../media/video/time-range.ts';
import { placeOf, SelectionArgs, selectionOf, TargetArgs, withTarget } from './target.ts';
import { excerpt } from './text-file.ts';
import { type BuiltInTool, defineTool, success } from './tool.ts';

/** About thirty pages. More would crowd out the conversation, even where it fits. */
const MAX_BYTES = 100_000;
/** Reading a scan takes seconds a page, and a caller may not wait for many. */
const MAX_SCANNED_PAGES = 20;

export const readTextTool: BuiltInTool = defineTool({
  name: 'read_text',
  description:
    'Gives the text of a PDF, a scan, a screenshot or a photo in reading order, page by page. ' +
    'For layout, charts and handwriting, use view_image.',
  args: TargetArgs.extend(SelectionArgs.shape),
  async run(args, context) {
    const selection = selectionOf(args);
    const { region } = selection;
    const { pagesToRead, readChosen, readPages } = await import('../text/file-text.ts');

    return withTarget(args, context, async ({ name, path, place, open }) => {
      const source = await open();
      // The time 0 is let through for any file, as in `view_image`.
      const isVideo = selection.at && !selection.pages && (await source.video(context.signal));
      if (!isVideo && selection.at?.[0]) throw noVideo();
      const numbers = isVideo ? [] : await pagesToRead(source, selection.pages ?? (region && [[1, 1]]));
      const options = { ...context, ...selection };
      const results = isVideo ? readChosen(source, options) : readPages(source, numbers, options);
      const maxBytes = Math.min(MAX_BYTES, context.maxTextBytes);
      const parts: string[] = [];
      let [bytes, scans, hasText] = [0, 0, false];
      let lastTime: number | undefined;
      for await (const { number, page, fault } of results) {
        const missing =
          fault ?? (page?.hasUnreadStamps ? 'Its small pictures, such as stamps, were not read.' : undefined);
        const part = pagePart(placeOf(number, page?.at), markdownOf(page?.lines ?? []), missing, maxBytes);
        bytes += Buffer.byteLength(part);
        if (bytes > maxBytes && parts.length) break;
        parts.push(part);
        lastTime = page?.at;
        hasText ||= Boolean(page?.lines.length);
        if (page?.by !== 'file' && ++scans === MAX_SCANNED_PAGES) break;
      }
      const rest = numbers.slice(parts.length);
      const isVideoCut = lastTime !== undefined && (bytes > maxBytes || scans === MAX_SCANNED_PAGES);
      const text = [
        `[text of ${name}${isVideo ? '' : `, which has ${count(await source.pageCount(), 'page')}`}]`,
        ...parts,
        ...(rest.length ? [`[To go on, call read_text with pages "${writePages(rest)}".]`] : []),
        ...(isVideoCut ? [`[To go on, call read_text with a stretch from ${formatMoment(lastTime ?? 0)}.]`] : []),
      ];
      // A photo's text is not the photo, so only a document counts as opened.
      const settles = hasText && source.isDocument && !region ? place?.path : undefined;
      return { ...success(text.join('\n\n')), settles, paths: [path] };
    });
  },
});

function pagePart(heading: string, text: string, fault: string | undefined, maxBytes: number): string {
  const start = text ? excerpt(text, 1, Number.POSITIVE_INFINITY, maxBytes) : undefined;
  const missing = fault ?? (start?.cutAt ? 'It is too long.' : undefined);
  const note = missing ? `[Text of this page is missing. ${missing} Do not guess it; view_image shows the page.]` : '';
  return [`[${heading}]`, start?.text ?? (note ? '' : '[No text was found.]'), note].filter(Boolean).join('\n');
}
