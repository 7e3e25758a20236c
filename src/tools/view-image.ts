import * as z from 'zod';
import { isWithheld, type Picture, withhold } from '../vision/picture.ts';
import { TargetArgs } from './target.ts';
import { defineTool, failure, showing, type Tool, type ToolResult, UNKNOWN_ID } from './tool.ts';

const SOURCE = 'view_image';

export const Region = z.object({ x: z.int().min(0), y: z.int().min(0), width: z.int().min(1), height: z.int().min(1) });

export const ViewArgs = TargetArgs.extend({
  region: Region.optional().describe('The part to zoom into, in pixels of the upright original'),
  page: z.int().min(1).optional().describe('The page of a document or the frame of an animation, from 1'),
});

export const viewImageTool: Tool = defineTool({
  name: SOURCE,
  description:
    'Shows a picture of any size: PNG, JPEG, GIF, WebP, HEIC, AVIF, TIFF, BMP, ICO, SVG, or a page of a PDF. ' +
    'To read small print or fine detail, give a region: it is cut from the original and enlarged.',
  args: ViewArgs,
  async run({ path, id, region, page }, { files, admit, recall }) {
    const known = recall(id ?? path ?? '');
    if (known) {
      // An id alone brings back what it showed. A new region stays on its page; a new page is shown whole.
      const view = page || region ? { page: page ?? known.view.page, region } : known.view;
      return resultOf(await admit(known.opened ?? known.content, { source: SOURCE, name: known.name }, view));
    }
    if (path) {
      const place = await files.locate(path);
      const picture = await admit(() => files.open(place), { source: SOURCE, name: place.path }, { page, region });
      return resultOf(picture, place.path);
    }
    if (!id) return failure('Give a path or an id.');
    return showing(withhold({ source: SOURCE, name: id }, 'not-found', UNKNOWN_ID));
  },
});

/** A page or region that does not exist is a mistake in the call. It says nothing of whether the file was seen. */
function resultOf(picture: Picture, path?: string): ToolResult {
  if (isWithheld(picture) && picture.outOfRange) return failure(`This call shows nothing. ${picture.detail}`);
  return { ...showing(picture), settles: path };
}
