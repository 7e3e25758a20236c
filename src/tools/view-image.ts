import * as z from 'zod';
import { typeNames } from '../media/file-type.ts';
import { isWithheld, withhold } from '../media/picture.ts';
import { Region } from '../media/selection.ts';
import type { PicturePart } from '../models/conversation.ts';
import { SelectionArgs, selectionOf, TargetArgs } from './target.ts';
import { type BuiltInTool, defineTool, failure, showing, type ToolResult, UNKNOWN_ID } from './tool.ts';

const SOURCE = 'view_image';

const Args = TargetArgs.extend({
  region: Region.optional().describe('The part to zoom into, in pixels of the upright original'),
  page: z.int().min(1).optional().describe('The page of a document or the frame of an animation, from 1'),
  at: SelectionArgs.shape.at,
});

export const viewImageTool: BuiltInTool = defineTool({
  name: SOURCE,
  description:
    `Shows a picture of any size: ${typeNames('picture')}, or a page of a ${typeNames('page')}. ` +
    `Of a video (${typeNames('video')}) it shows the frames at which something changes. ` +
    `Of other files (${typeNames('contents')}) it gives the text and the pictures inside; OUTER!/INNER is the path of one of those. ` +
    'To read small print or fine detail, give a region: it is cut from the original and enlarged.',
  args: Args,
  async run({ path, id, region, page, at: written }, { files, show, recall }) {
    const { at } = selectionOf({ at: written });
    const known = recall(id ?? path ?? '');
    if (known) {
      // An id alone brings back what it showed. A new region stays on its page or time; a new one is shown whole.
      const view = page || at ? { page, at, region } : { ...known.view, region: region ?? known.view.region };
      return resultOf(await show(known.opened ?? known.content, { source: SOURCE, name: known.name }, view));
    }
    if (path) {
      const place = await files.locate(path);
      const picture = await show(() => files.open(place), { source: SOURCE, name: place.path }, { page, region, at });
      return resultOf(picture, place.path);
    }
    if (!id) return failure('Give a path or an id.');
    return showing(withhold({ source: SOURCE, name: id }, 'not-found', UNKNOWN_ID));
  },
});

/** A page, region or time that does not exist is a mistake in the call. It says nothing of whether the file was seen. */
function resultOf(part: PicturePart, path?: string): ToolResult {
  const { picture } = part;
  if (isWithheld(picture) && picture.outOfRange) return failure(`This call shows nothing. ${picture.detail}`);
  return { parts: [part], isError: isWithheld(picture), settles: path };
}
