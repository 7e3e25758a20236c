// Finds the pictures that a server refuses, by sending them in halves with next to nothing else.

import type { FittedImage } from '../../media/fit.ts';
import { Refusal } from '../../models/adapter.ts';
import { textPart } from '../../models/conversation.ts';
import type { RefusedImage, TurnModel } from '../types.ts';
import type { Plan } from './plan.ts';

/** The statuses with which servers refuse a picture. */
export const PICTURE_STATUSES = [400, 413, 422];

interface Suspect {
  id: string;
  image: FittedImage;
}

interface Findings {
  /** The pictures that fail alone. */
  culprits: RefusedImage[];
  /** The most images that passed in one request, and how many the plan has. Tiles count. */
  mostAccepted: number;
  total: number;
}

export async function findCulprits({ fits }: Plan, model: TurnModel, signal: AbortSignal): Promise<Findings> {
  const suspects = [...fits].flatMap(([{ picture }, { images }]) =>
    images.map((image) => ({ id: picture.id ?? '', image })),
  );
  const culprits: RefusedImage[] = [];
  let mostAccepted = 0;
  const groups = [suspects];
  for (let group = groups.pop(); group; group = groups.pop()) {
    // One refused page or tile settles it for the whole file.
    if (group.every(({ id }) => culprits.some((culprit) => culprit.id === id))) continue;
    const refusal = await refusalOf(group, model, signal);
    const middle = group.length >> 1;
    if (!refusal) mostAccepted = Math.max(mostAccepted, group.length);
    else if (middle) groups.push(group.slice(middle), group.slice(0, middle));
    else culprits.push(...group.map(({ id }) => refusedImage(id, refusal, model)));
  }
  // A server that refuses everything says nothing about pictures.
  const refusesAll = !mostAccepted && (await refusalOf([], model, signal));
  return { culprits: refusesAll ? [] : culprits, mostAccepted, total: suspects.length };
}

async function refusalOf(suspects: Suspect[], model: TurnModel, signal: AbortSignal): Promise<Refusal | undefined> {
  const parts = [textPart('Reply with OK.'), ...suspects.map(({ image }) => image)];
  try {
    await model.ask({ system: '', tools: [], maxTokens: 16, messages: [{ role: 'user', parts }] }, { signal });
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!PICTURE_STATUSES.includes(error.status)) throw model.explain(error);
    return error;
  }
}

function refusedImage(id: string, refusal: Refusal, model: TurnModel): RefusedImage {
  const detail = `The model's server refuses this picture, also alone (${model.quote(refusal)}). Try another model.`;
  return { id, model: model.key, detail };
}
