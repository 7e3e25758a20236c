// Has the built-in model put photos into words, so that a search finds those that have none.
import { MurError } from '../base/errors.ts';
import type { WalkedFile } from '../files/walk.ts';
import { hasPictureName, kindOf, typeByName } from '../media/file-type.ts';
import { ImageLoader } from '../media/image-loader.ts';
import { BUILTIN, Registry } from '../models/config/registry.ts';
import { textPart } from '../models/conversation.ts';
import { Model } from '../models/model.ts';
import { runTurn } from '../turn/turn.ts';
import type { TurnEvent } from '../turn/types.ts';
import { fileAttachment } from './looker.ts';

const PROMPT = textPart('Describe this picture in one sentence.');
const LIMITS = { maxSteps: 2, timeoutSecs: 600 };

/** Gives nothing for a file that is no still picture, or cannot be shown. Throws when the model cannot be had. */
export async function describeScene(
  { path }: WalkedFile,
  signal: AbortSignal,
  onEvent: (event: TurnEvent) => void,
): Promise<string | undefined> {
  const type = typeByName(path);
  if (!hasPictureName(path) || type?.isDocument || kindOf(type)?.shownAs !== 'picture') return undefined;
  const { text, error } = await runTurn(
    { parts: [fileAttachment(path), PROMPT], requireImages: true, isDescription: true },
    { model: new Model(new Registry().choose(BUILTIN)), loader: ImageLoader.inMemory(), signal, onEvent, ...LIMITS },
  );
  if (error && error.code !== 'image-withheld') throw new MurError(error.code, error.message);
  return text || undefined;
}
