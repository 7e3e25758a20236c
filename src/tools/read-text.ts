import * as z from 'zod';
import { count } from '../base/format.ts';
import { innerPath } from '../files/inner-path.ts';
import { noVideo } from '../image/unshowable.ts';
import { tablesOverPages } from '../media/lines/tables/index.ts';
import { markdownOf } from '../media/lines/tables/written.ts';
import { describeOmissions } from '../media/omissions.ts';
import { writePages } from '../media/page-ranges.ts';
import { formatMoment } from '../media/video/time-range.ts';
import type { PageResult } from '../text/page-results.ts';
import { placeOf, SelectionArgs, selectionOf, TargetArgs, withTarget } from './target.ts';
import type { Excerpt } from './text-file.ts';
import { excerpt } from './text-file.ts';
import { type BuiltInTool, defineTool, success } from './tool.ts';

/** About thirty pages. More would crowd out the conversation, even where it fits. */
const MAX_BYTES = 100_000;
/** Reading a scan takes seconds a page, and a caller may not wait for many. */
const MAX_SCANNED_PAGES = 20;

export const readTextTool: BuiltInTool = defineTool({
  name: 'read_text',
  description:
    'Gives the text of a document, a mail, a scan, a screenshot or a photo in reading order, page by page. ' +
    'For layout, charts and handwriting, use view_image.',
  args: TargetArgs.extend({
    ...SelectionArgs.shape,
    offset: z.int().min(1).optional().describe('To go on in a long page: its first line to give, from 1'),
  }),
  async run(args, context) {
    const selection = selectionOf(args);
    const { region } = selection;
    const { pagesToRead, readChosen, readPages } = await import('../text/file-text.ts');

    return withTarget(args, context, async ({ name, path, place, open }) => {
      const source = await open();
      source.checkName(path);
      // The time 0 is let through for any file, as in `view_image`.
      const isVideo = selection.at && !selection.pages && (await source.video(context.signal));
      if (!isVideo && selection.at?.[0]) throw noVideo();
      const numbers = isVideo ? [] : await pagesToRead(source, selection.pages ?? (region && [[1, 1]]));
      const options = { ...context, ...selection, readsPictures: true };
      const results = isVideo ? readChosen(source, options) : readPages(source, numbers, options);
      const maxBytes = Math.min(MAX_BYTES, context.maxTextBytes);
      const parts: string[] = [];
      let [bytes, scans, hasText] = [0, 0, false];
      let lastTime: number | undefined;
      const tablesOn = tablesOverPages();
      for await (const { number, page, fault } of results) {
        const missing =
          fault ?? (page?.hasUnreadStamps ? 'Its small pictures, such as stamps, were not read.' : undefined);
        const text = wrapped(page ? markdownOf(page.lines, tablesOn(page)) : '', maxBytes >> 3);
        const start = text
          ? excerpt(text, parts.length ? 1 : (args.offset ?? 1), Number.POSITIVE_INFINITY, maxBytes)
          : undefined;
        const part = pagePart({ number, page, fault: missing }, start);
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
        ...describeOmissions(await source.omissions(), 'model'),
        ...(source.type.hasAttachments
          ? [`[A line such as "[file NAME]" stands for a file inside. Its path is ${innerPath(path, 'NAME')}.]`]
          : []),
        ...parts,
        ...(rest.length ? [`[To go on, call read_text with pages "${writePages(rest)}".]`] : []),
        ...(isVideoCut ? [`[To go on, call read_text with a stretch from ${formatMoment(lastTime ?? 0)}.]`] : []),
      ];
      // A photo's text is not the photo, so only a document counts as opened.
      const settles = hasText && source.isDocument && !source.type.hasAttachments && !region ? place?.path : undefined;
      return { ...success(text.join('\n\n')), settles, paths: [path] };
    });
  },
});

/** A long page goes on by lines, so no line may be longer than a result. */
function wrapped(text: string, width: number): string {
  const piece = new RegExp(`.{1,${width}}`, 'gu');
  return text.replace(/.+/g, (line) => (line.length > width ? (line.match(piece) ?? []).join('\n') : line));
}

function pagePart({ number, page, fault }: PageResult, start: Excerpt | undefined): string {
  const notes = [
    ...describeOmissions(page?.omissions ?? [], 'model'),
    fault && `[Text of this page is missing. ${fault} Do not guess it; view_image shows the page.]`,
    start?.cutAt &&
      `[The page is too long. To go on, call read_text with pages "${number}" and offset ${start.cutAt}.]`,
  ];
  const text = start?.text ?? (fault ? '' : '[No text was found.]');
  return [`[${placeOf(number, page?.at)}]`, text, ...notes].filter(Boolean).join('\n');
}
