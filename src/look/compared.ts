// Two files as the parts of a question about their differences.
import { textPart } from '../models/conversation.ts';
import { withChangedText } from '../text/changed-text.ts';
import type { Attachment, RequestPart } from '../turn/types.ts';
import { compare } from '../vision/diff/compare-files.ts';
import { exhibitsOf } from '../vision/diff/exhibits.ts';
import type { ImageLoader } from '../vision/image-loader.ts';
import type { FitLimits } from '../vision/limits.ts';
import { firstPageOf } from '../vision/page-ranges.ts';

export async function comparedParts(
  files: Attachment[],
  loader: ImageLoader,
  limits: FitLimits,
): Promise<RequestPart[]> {
  const opened = files.map((file) => ({ file, opening: loader.open(file.content) }));
  const pages = files[0]?.view?.pages;
  const candidates = opened.map(({ file, opening }) => ({ source: 'message', name: file.name, open: () => opening }));
  const result = await compare(candidates, pages && firstPageOf(pages));
  // The turn meets the same fault, and gives the receipts.
  if (Array.isArray(result)) return opened.map(({ file, opening }) => ({ ...file, content: () => opening }));
  return (await exhibitsOf(await withChangedText(result), limits)).map((exhibit) =>
    typeof exhibit === 'string' ? textPart(exhibit) : { ...exhibit, type: 'attachment' },
  );
}
