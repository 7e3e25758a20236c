// When a server refuses a request, works out what to change, so that the turn goes on with all that is not at fault.

import { needsTools, type Refusal } from '../../models/adapter.ts';
import {
  isOverflow,
  refusesReasoning,
  refusesSchema,
  tightened,
  traitsFromError,
} from '../../models/capabilities/from-errors.ts';
import { reasoningOf, textOf } from '../../models/conversation.ts';
import type { TurnModel } from '../types.ts';
import type { Adjustments } from './adjustments.ts';
import { findCulprits, PICTURE_STATUSES } from './bisect.ts';
import { contextFor } from './context.ts';
import { textSizes } from './document-shares.ts';
import type { NextRequest } from './next-request.ts';
import type { Plan } from './plan.ts';

const TOO_LARGE = 413;
/** Where a picture's cost follows its area, this takes about a quarter of the usual. */
const SMALL_EDGE = 1024;
const SHORT_RESULT = 2000;
/** With less than this of pictures and earlier turns, a request's size is not why it is refused. */
const SMALL_REQUEST_BYTES = 100_000;

export interface Refused extends NextRequest {
  model: TurnModel;
  signal: AbortSignal;
  /** Whether the prompt holds earlier turns that failed, and that may be what the server refuses. */
  holdsFailed?: boolean;
}

/** The adjustments for the next try; `undefined` when no change can help. What is lasting, the model learns. */
export async function recover(refusal: Refusal, now: Adjustments, refused: Refused): Promise<Adjustments | undefined> {
  const { model, traits, plan, prompt } = refused;
  const stated = traitsFromError(refusal) ?? {};
  model.capabilities.learn(stated);
  if (tightened(traits, stated) !== traits) return now;
  if (prompt.schema && refusesSchema(refusal)) {
    model.capabilities.refuseSchema(prompt.schema);
    return now;
  }
  // An extra must not cost the answer, on a server that objects to tools in words that we do not know.
  if (prompt.tools.length && !needsTools(prompt) && /tool|function/i.test(refusal.message)) {
    return { ...now, turnLimits: { ...now.turnLimits, callsTools: false } };
  }
  const adjusted =
    (refusesReasoning(refusal) && withoutReasoning(now, plan)) ||
    (isOverflow(refusal) ? withRoom(now, plan) : await withoutCulprits(refusal, now, refused));
  if (adjusted) return adjusted;
  // Local servers answer 500 to a picture that they cannot decode. The other faults say that a server is busy.
  const mayBeContent = refusal.status !== 429 && refusal.status <= 500;
  const mayBeFailedTurn = refused.holdsFailed && !now.excludesFailed && mayBeContent;
  return mayBeFailedTurn ? { refusedImages: now.refusedImages, retries: 1, excludesFailed: true } : undefined;
}

function withoutReasoning(now: Adjustments, { messages }: Plan): Adjustments | undefined {
  const all = messages.flatMap((message) => (message.role === 'assistant' ? reasoningOf(message) : []));
  return all.every((part) => now.droppedReasoning?.includes(part)) ? undefined : { ...now, droppedReasoning: all };
}

/** For a full context. Old turns and pictures go first. Then texts are cut, pictures shrink, and at last fewer go. */
function withRoom(now: Adjustments, plan: Plan): Adjustments | undefined {
  const { turns, oldPictures, fits } = plan;
  if (turns.kept + oldPictures > 0) return { ...now, maxOld: { turns: turns.kept >> 1, pictures: oldPictures >> 1 } };
  const shorter = withShorterResults(now, plan) ?? withFewerPages(now, plan);
  if (shorter) return shorter;
  const images = [...fits.values()].flatMap((fit) => fit.images);
  const edge = Math.max(...images.map(({ width, height }) => Math.max(width, height)));
  const tighter = edge > SMALL_EDGE ? { maxEdge: SMALL_EDGE } : images.length > 1 && { maxImages: images.length >> 1 };
  return tighter ? { ...now, turnLimits: { ...now.turnLimits, ...tighter } } : undefined;
}

function withShorterResults(now: Adjustments, { current }: Plan): Adjustments | undefined {
  const lengths = current.map((message) => (message.role === 'tool' ? textOf(message.parts).length : 0));
  const longest = now.maxResultLength ?? Math.max(...lengths);
  return longest > SHORT_RESULT ? { ...now, maxResultLength: longest >> 1 } : undefined;
}

/** Documents are cut to the context, so a smaller one halves their text. */
function withFewerPages(now: Adjustments, { current }: Plan): Adjustments | undefined {
  const bytes = textSizes(current).reduce((sum, size) => sum + size, 0);
  const contextWindow = contextFor(bytes / 2);
  const isSmaller = bytes > SHORT_RESULT && contextWindow < (now.turnLimits?.contextWindow ?? Number.POSITIVE_INFINITY);
  return isSmaller ? { ...now, turnLimits: { ...now.turnLimits, contextWindow } } : undefined;
}

/** For a 413. Halves what can shrink: the pictures and the earlier turns, and then the results of tools. */
function withFewerBytes(now: Adjustments, { plan, traits }: Refused): Adjustments | undefined {
  const { total, ownText } = plan.bytes;
  const maxRequestBytes = Math.floor((total + ownText) / 2);
  if (total - ownText > SMALL_REQUEST_BYTES && maxRequestBytes < traits.maxRequestBytes) {
    return { ...now, inferred: { ...now.inferred, maxRequestBytes } };
  }
  return ownText > SMALL_REQUEST_BYTES ? withShorterResults(now, plan) : undefined;
}

/** For a refusal in unknown words: tries again, then makes the request smaller or looks for the picture at fault. */
async function withoutCulprits(refusal: Refusal, now: Adjustments, refused: Refused): Promise<Adjustments | undefined> {
  const { plan, model, signal } = refused;
  const isTooLarge = refusal.status === TOO_LARGE;
  if (!isTooLarge && !(PICTURE_STATUSES.includes(refusal.status) && plan.fits.size)) return undefined;
  if (!now.retries) return { ...now, retries: 1 };
  const smaller = isTooLarge ? withFewerBytes(now, refused) : undefined;
  if (smaller || !plan.fits.size) return smaller;

  const { culprits, mostAccepted, total } = await findCulprits(plan, model, signal);
  // The picture was at fault, so the others need not have shrunk.
  if (culprits.length) return { ...now, refusedImages: [...now.refusedImages, ...culprits], inferred: undefined };
  if (!mostAccepted) return undefined;
  // They all pass together, so the fault may have been a passing one after all.
  if (mostAccepted === total && now.retries < 2) return { ...now, retries: 2 };
  const maxImages = mostAccepted < total ? mostAccepted : total >> 1;
  return maxImages ? { ...now, inferred: { ...now.inferred, maxImages } } : undefined;
}
