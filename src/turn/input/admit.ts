// Makes a file a part of the conversation: one picture, a document that is asked about whole, or a file's contents.

import { baseName } from '../../base/format.ts';
import { MAX_PICTURES_A_MESSAGE } from '../../image/limits.ts';
import { MEDIA_TYPES } from '../../media/file-type.ts';
import type { ImageLoader } from '../../media/image-loader.ts';
import { firstPageOf } from '../../media/page-ranges.ts';
import { isWithheld, type Origin, withholdFor } from '../../media/picture.ts';
import { WHOLE } from '../../media/video/time-range.ts';
import type { Control } from '../../media/video/video.ts';
import { fitLimitsOf, type Traits } from '../../models/capabilities/providers.ts';
import { type PicturePart, picturePart, textOf } from '../../models/conversation.ts';
import type { Strategy, Turn } from '../state.ts';
import type { Attachment } from '../types.ts';
import type { AdmitChild, Reading } from './contents.ts';
import { withNamedFrames } from './named-moments.ts';
import { isTyped } from './nameless.ts';
import { queryFor } from './query.ts';

export interface Admission extends Control {
  loader: ImageLoader;
  traits: Traits;
  strategy: Pick<Strategy, 'documentText'>;
  /** What the user typed. It may name moments of a video. */
  question: string;
  /** The words by which the passages of a long text are chosen. */
  query: string;
}

type Admitted = Pick<Attachment, 'content' | 'view'>;

/** How many more files may be opened inside the outermost one. */
interface Allowance {
  files: number;
}

export function admissionOf(turn: Turn, traits: Traits = turn.model.capabilities.traits): Admission {
  const { loader, strategy, request, signal, onProgress } = turn;
  const question = textOf(request.parts.filter(isTyped));
  return { loader, traits, strategy, question, query: queryFor(question, request), signal, onProgress };
}

/** One page of a file that is drawn, or the contents of any other. */
export async function admitView(
  { content, view = {} }: Admitted,
  origin: Origin,
  admission: Admission,
  allowance: Allowance = { files: MAX_PICTURES_A_MESSAGE },
): Promise<PicturePart> {
  const { loader, traits, strategy, query } = admission;
  const { pages, ...shown } = view;
  const { picture, undrawn } = await loader.admitAny(content, origin, fitLimitsOf(traits), shown, admission);
  if (isWithheld(picture) || !undrawn) return picturePart(picture);
  const { readContents } = await import('./contents.ts');
  const reading: Reading = {
    ranges: pages ?? (shown.page ? [[shown.page, shown.page]] : undefined),
    query,
    control: admission,
    choose: (passages) => strategy.documentText(passages, query, traits),
  };
  const isNamed = (name: string): boolean => /\.\w+$/.test(name) && admission.question.includes(baseName(name));
  const admitChild: AdmitChild = (child, name) =>
    allowance.files-- > 0 || isNamed(name)
      ? admitWhole({ content: child }, { source: origin.source, name }, admission, allowance)
      : undefined;
  return readContents(picture, undrawn, reading, admitChild).catch((error: unknown) =>
    picturePart(withholdFor(origin, error)),
  );
}

/**
 * Admits the first page that is asked for. If the file is a document, the part stands for all that are.
 * An animation is taken as a video, unless one frame is asked for.
 */
export async function admitWhole(
  { content, view = {} }: Admitted,
  origin: Origin,
  admission: Admission,
  allowance?: Allowance,
): Promise<PicturePart> {
  const { pages, region, page = pages && firstPageOf(pages), at = page ? undefined : WHOLE } = view;
  const part = await admitView({ content, view: { page, pages, region, at } }, origin, admission, allowance);
  const { picture } = part;
  if (isWithheld(picture) || part.contents) return part;
  if (picture.keyFrames) return picturePart(withNamedFrames(picture, admission.question));
  const isDocument = MEDIA_TYPES.find(({ mimeType }) => mimeType === picture.original.mimeType)?.isDocument;
  const hasSeveral = pages?.some(([first, last]) => first !== page || last !== page);
  if (!hasSeveral && (!isDocument || region)) return part;

  const count = await (await admission.loader.sourceOf(picture)).pageCount();
  const ranges = pages ?? (page ? [[page, page]] : undefined);
  return { ...part, document: { count, ranges, shown: [page ?? 1], texts: [], isUnranked: true } };
}
