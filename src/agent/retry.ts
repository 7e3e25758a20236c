// Asks a stored question again, with its pictures and its options.
import { MurError } from '../base/errors.ts';
import { type Content, textPart } from '../models/conversation.ts';
import { AnswerFormat } from '../turn/answer/answer-format.ts';
import type { RequestPart } from '../turn/types.ts';
import type { ImageLoader } from '../vision/image-loader.ts';
import { isWithheld, Unshowable } from '../vision/picture.ts';
import type { AskedPart, StoredTurn } from './store/conversations.ts';
import type { Submission } from './submission.ts';

/** Options that the retry itself gives count before those of the first time. */
export async function retryOf(
  last: StoredTurn | undefined,
  retry: Submission,
  loader: ImageLoader,
): Promise<Submission> {
  if (!last) {
    const cause = `There is no conversation "${retry.contextId}", so there is no question to ask again.`;
    throw new MurError('usage', cause, 'Give the context id of an earlier turn.');
  }
  const { cwd, schema, evidence, dateOrder, standalone, requireImages = false } = last.asked;
  return {
    ...retry,
    parts: storedParts(last, loader),
    cwd: cwd ?? retry.cwd,
    standalone,
    format: retry.format ?? (schema === undefined ? undefined : await AnswerFormat.compile(schema)),
    evidence: retry.evidence ?? evidence,
    dateOrder: retry.dateOrder ?? dateOrder,
    requireImages: retry.requireImages || requireImages,
  };
}

export function storedParts({ asked, record }: StoredTurn, loader: ImageLoader): RequestPart[] {
  const [question] = record?.messages ?? [];
  const admitted = question?.role === 'user' ? question.parts : [];
  return asked.parts.map((part, i) => storedPart(part, admitted[i], loader));
}

/** The bytes of a link are known only from the picture that was admitted for it. */
function storedPart(part: AskedPart, admitted: Content | undefined, loader: ImageLoader): RequestPart {
  if ('text' in part) {
    const { text, nameless, textFile } = part;
    return textFile === undefined ? textPart(text) : { ...textPart(text), nameless, filename: textFile };
  }
  const picture = admitted?.type === 'picture' ? admitted.picture : undefined;
  const sound = picture && !isWithheld(picture) ? picture : undefined;
  const { sha256 = sound?.sha256, view = sound?.view } = part;
  const why =
    picture && isWithheld(picture)
      ? new Unshowable(picture.reason, picture.detail)
      : new Unshowable('not-found', 'It did not arrive the first time. Send it again.');
  const content = sha256 ? loader.stored(sha256) : (): Promise<never> => Promise.reject(why);
  return { type: 'attachment', name: part.filename, view, content };
}
