// Asks a stored question again, with its pictures and its options.

import { MurError } from '../base/errors.ts';
import { Unshowable } from '../image/unshowable.ts';
import type { ImageLoader } from '../media/image-loader.ts';
import { isWithheld, type Picture } from '../media/picture.ts';
import { textPart } from '../models/conversation.ts';
import { AnswerFormat } from '../turn/answer/answer-format.ts';
import { QuestionOptions } from '../turn/question.ts';
import type { AskedPart, StoredTurn } from './store/turn.ts';
import type { StoredPart, Submission } from './submission.ts';

/** The retry's own options override those of the first time. */
export async function retryOf(
  last: StoredTurn | undefined,
  retry: Submission,
  loader: ImageLoader,
): Promise<Submission> {
  if (!last) {
    const cause = `There is no conversation "${retry.contextId}", so there is no question to ask again.`;
    throw new MurError('usage', cause, 'Give the context id of an earlier turn.');
  }
  const { cwd, standalone, requireImages = false } = last.asked;
  const options = { ...QuestionOptions.parse(last.asked), ...retry.options };
  return {
    ...retry,
    parts: storedParts(last, loader),
    cwd: cwd ?? retry.cwd,
    standalone,
    rowId: last.rowId,
    options,
    format: retry.format ?? (await AnswerFormat.of(options)),
    requireImages: retry.requireImages || requireImages,
  };
}

export function storedParts(turn: StoredTurn, loader: ImageLoader): StoredPart[] {
  return askedParts(turn).map((part, i) => storedPart(part, admittedAt(turn, i), loader));
}

/** The bytes of a link, or of a file that is asked about again, are known only from the picture that was admitted. */
export function askedParts(turn: StoredTurn): AskedPart[] {
  return turn.asked.parts.map((part, i) => {
    const picture = admittedAt(turn, i);
    if ('text' in part || part.sha256 || !picture || isWithheld(picture)) return part;
    return { ...part, sha256: picture.sha256 };
  });
}

function admittedAt({ record }: StoredTurn, place: number): Picture | undefined {
  const [question] = record?.messages ?? [];
  const part = question?.role === 'user' ? question.parts[place] : undefined;
  return part?.type === 'picture' ? part.picture : undefined;
}

function storedPart(part: AskedPart, picture: Picture | undefined, loader: ImageLoader): StoredPart {
  if ('text' in part) {
    const { text, textFile } = part;
    if (textFile === undefined) return textPart(text);
    // The first line is mur's, and names the file.
    return { type: 'attachment', name: textFile, content: Buffer.from(text.replace(/^.*\n/, '')) };
  }
  const sound = picture && !isWithheld(picture) ? picture : undefined;
  const { sha256, provenance, view = sound?.view } = part;
  const why =
    picture && isWithheld(picture)
      ? new Unshowable(picture.reason, picture.detail)
      : new Unshowable('not-found', 'It did not arrive the first time. Send it again.');
  const content = sha256
    ? loader.stored({ sha256, provenance: provenance ?? 'original' })
    : (): Promise<never> => Promise.reject(why);
  return { type: 'attachment', name: part.filename, view, content, provenance, ...(sha256 && { sha256 }) };
}
