import * as z from 'zod';
import { isObject } from '../base/json-schema.ts';
import { OutOfRange } from '../image/unshowable.ts';
import { SHOW_IMAGE } from '../media/output.ts';
import { type View, withholdFor } from '../media/picture.ts';
import { Region } from '../media/selection.ts';
import { selectionOf, TargetArgs, targetOf } from './target.ts';
import { type BuiltInTool, defineTool, failure, showing, UNKNOWN_ID } from './tool.ts';

const MAX_MARKS = 30;

const Mark = z
  .object({
    box: Region.optional().describe('What to frame, in pixels of the upright original. Give this or text'),
    text: z.string().max(300).optional().describe('Printed words to frame. For words, this is more exact than a box'),
    label: z.string().max(200).optional().describe('A few words for the legend'),
  })
  .refine(({ box, text }) => Boolean(box) !== Boolean(text), 'A mark has either a box or a text.');

const Args = TargetArgs.extend({
  page: z.int().min(1).optional().describe('The page of a document or the frame of an animation, from 1'),
  at: z.union([z.string(), z.number()]).optional().describe('For a video: one moment, such as "1:05.5"'),
  region: Region.optional().describe('Only this part, in pixels of the upright original'),
  marks: z.array(z.preprocess(withoutNulls, Mark)).max(MAX_MARKS).optional().describe('Numbered from 1, in this order'),
});

export const showImageTool: BuiltInTool = defineTool({
  name: SHOW_IMAGE,
  description:
    'Puts a picture, a page or a moment of a video into your reply for the user, with numbered frames round what you mark. ' +
    'Use it when the user asks where something is, or to be shown something; not just to look at a picture yourself. ' +
    'You get the result too.',
  args: Args,
  async run({ page, at: written, region, marks = [], ...file }, context) {
    const { at } = selectionOf({ at: written });
    const target = await targetOf(file, context);
    if (!target) return failure(file.id ? UNKNOWN_ID : 'Give a path or an id.');
    const given = file.id ?? file.path ?? '';
    const known = context.recall(given);
    // An id stands for what it showed, as in `view_image`. A name stands for the whole file.
    const earlier = known && /^img_[\da-f]{8}$/.test(given) ? known.view : {};
    const view: View = page || at ? { page, at, region } : { ...earlier, region: region ?? earlier.region };
    const { makeOutput } = await import('./make-output.ts');
    try {
      return await makeOutput(target, known ? known.path : target.path, view, marks, context);
    } catch (error) {
      if (error instanceof OutOfRange) return failure(`This call shows nothing. ${error.message}`);
      return showing(withholdFor({ source: SHOW_IMAGE, name: target.path }, error));
    }
  },
});

/** Models write null for what they mean to leave out. */
function withoutNulls(mark: unknown): unknown {
  return isObject(mark) ? Object.fromEntries(Object.entries(mark).filter(([, value]) => value !== null)) : mark;
}
