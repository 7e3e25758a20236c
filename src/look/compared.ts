// Two files as the parts of a question about their differences.

import type { FitLimits } from '../image/limits.ts';
import { compare } from '../media/compare/compare-files.ts';
import { exhibitsOf } from '../media/compare/exhibits.ts';
import type { ImageLoader } from '../media/image-loader.ts';
import { firstPageOf } from '../media/page-ranges.ts';
import { textPart } from '../models/conversation.ts';
import { withChangedText } from '../text/changed-text.ts';
import type { Attachment, RequestPart } from '../turn/types.ts';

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
