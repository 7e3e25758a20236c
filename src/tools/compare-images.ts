import * as z from 'zod';
import { Unshowable } from '../image/unshowable.ts';
import type { Candidate } from '../media/compare/compare.ts';
import { type Content, picturePart, textPart } from '../models/conversation.ts';
import { targetOf } from './target.ts';
import { type BuiltInTool, defineTool, failure, type ToolContext, UNKNOWN_ID } from './tool.ts';

const SOURCE = 'compare_images';

const Args = z.object({
  a: z.string().describe('The earlier picture: a path, or the id of a picture of this conversation'),
  b: z.string().describe('The later one'),
  page: z.int().min(1).optional().describe('For documents: only this page of each, from 1'),
});

export const compareImagesTool: BuiltInTool = defineTool({
  name: SOURCE,
  description:
    'Compares two screenshots, pictures or documents pixel by pixel, and finds changes that the eye misses. ' +
    'Gives the regions that differ, a picture with them marked, and both sides of the largest.',
  args: Args,
  async run({ a, b, page }, context) {
    const [{ compare }, { exhibitsOf }, { withChangedText }] = await Promise.all([
      import('../media/compare/compare-files.ts'),
      import('../media/compare/exhibits.ts'),
      import('../text/changed-text.ts'),
    ]);
    const candidates = await Promise.all([a, b].map((given) => candidateOf(given, context)));
    const result = await compare(candidates, page ?? context.recall(b)?.view.page, { signal: context.signal });
    if (Array.isArray(result)) {
      const outOfRange = result.find((receipt) => receipt.outOfRange);
      if (outOfRange) return failure(`Nothing was compared. ${outOfRange.name}: ${outOfRange.detail}`);
      return { parts: [textPart('Nothing was compared.'), ...result.map(picturePart)], isError: true };
    }
    const { signal, onProgress, limits } = context;
    const parts = (await exhibitsOf(await withChangedText(result, { signal, onProgress }), limits)).map(
      async (exhibit): Promise<Content> => {
        if (typeof exhibit === 'string') return textPart(exhibit);
        return picturePart(await context.admit(exhibit.content, exhibit, exhibit.view));
      },
    );
    return { parts: await Promise.all(parts), isError: false, settles: candidates.map(({ name }) => name) };
  },
});

async function candidateOf(given: string, context: ToolContext): Promise<Candidate> {
  const target = await targetOf(/^img_[\da-f]{8}$/.test(given) ? { id: given } : { path: given }, context);
  const unknown = (): Promise<never> => Promise.reject(new Unshowable('not-found', UNKNOWN_ID));
  return { source: SOURCE, name: context.recall(given)?.name ?? target?.name ?? given, open: target?.open ?? unknown };
}
