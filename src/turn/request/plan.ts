// Decides what of a conversation goes into the next request: which turns, and which pictures at what size.
import { count } from '../../base/format.ts';
import { byteCap, countToDrop, withinCount } from '../../media/budget.ts';
import type { Fit } from '../../media/fit.ts';
import type { ImageLoader } from '../../media/image-loader.ts';
import { type ImageRef, isWithheld, withhold, withholdFor } from '../../media/picture.ts';
import type { WithheldReceipt } from '../../media/receipt.ts';
import { imageRoom, imageTokens, type Traits } from '../../models/capabilities/providers.ts';
import { type Description, type Message, type PicturePart, picturesOf } from '../../models/conversation.ts';
import type { RefusedImage } from '../types.ts';
import { type Conversation, FRAMING_BYTES, keptTurns } from './context.ts';
import { withinShares } from './document-shares.ts';
import { fitPart } from './fit-part.ts';

/** A picture squeezed into less shows nothing. */
const MIN_IMAGE_BYTES = 4000;

export interface PlanInput extends Conversation {
  modelKey: string;
  loader: Pick<ImageLoader, 'fit'>;
  refusedImages: RefusedImage[];
  /** Set when the model has a describer: the pictures of this turn that it failed on. */
  undescribed?: ReadonlyMap<ImageRef, WithheldReceipt>;
  /** Set after a server said that its context overflowed. */
  maxOld?: { turns: number; pictures: number };
}

export interface Plan {
  messages: Message[];
  /** The turn's own messages, which are the last of those. A new picture that did not fit is marked in them. */
  current: Message[];
  /** How many earlier turns are among the messages, and how many were dropped. */
  turns: { kept: number; dropped: number };
  /** A picture with neither a fit nor a receipt was dropped to make room for newer ones. */
  fits: Map<PicturePart, Fit>;
  withheld: Map<PicturePart, WithheldReceipt>;
  described: Map<PicturePart, Description>;
  /** How many of the fitted pictures came before this request. */
  oldPictures: number;
  droppedPictures: number;
  /** Secrets are masked in its text too. */
  isRedacted: boolean;
  /** Estimates of the request's size, and of the part that is the turn's own text. */
  bytes: { total: number; ownText: number };
}

interface Candidate {
  part: PicturePart;
  image: ImageRef;
}

/** Changes nothing that it is given. */
export async function planRequest(input: PlanInput): Promise<Plan> {
  const { history, traits, maxOld, unread = 0 } = input;
  const firstNew = input.current.findLastIndex(({ role }) => role === 'assistant') + 1;
  const answered = input.current.slice(0, firstNew);
  // Copies, which `placeNew` marks.
  const unanswered = withinShares(input.current.slice(firstNew), traits);
  const current = [...answered, ...unanswered];
  const { kept, bytes, ownBytes } = keptTurns({ ...input, current }, maxOld?.turns);
  const earlier = ([] as Message[]).concat(...kept, answered);
  const plan: Plan = {
    messages: [...earlier, ...unanswered],
    current,
    turns: { kept: kept.length, dropped: unread + history.length - kept.length },
    fits: new Map(),
    withheld: new Map(),
    described: new Map(),
    oldPictures: 0,
    droppedPictures: 0,
    isRedacted: traits.redacts,
    bytes: { total: bytes, ownText: ownBytes },
  };
  const old = candidatesIn(earlier, input, plan);
  const fresh = candidatesIn(unanswered, input, plan);

  const room = { images: traits.maxImages, bytes: traits.maxRequestBytes - bytes, tokens: imageRoom(traits) };
  // New pictures are tried whatever tokens they may cost. Old ones stay only within what is left.
  await placeNew(fresh, room, input, plan);
  await placeOld(old, room, input, plan);
  for (const fit of plan.fits.values()) plan.bytes.total += bytesOf(fit);
  return plan;
}

interface Room {
  images: number;
  bytes: number;
  tokens: number;
}

/** The pictures that this model could get. Notes on the plan why the others cannot go. */
function candidatesIn(messages: Message[], input: PlanInput, plan: Plan): Candidate[] {
  const candidates: Candidate[] = [];
  for (const message of messages) {
    for (const part of picturesOf(message)) {
      const { picture, description } = part;
      if (isWithheld(picture)) plan.withheld.set(part, picture);
      else if (part.contents) continue;
      else if (description && !input.traits.sees) plan.described.set(part, description);
      else {
        const receipt = whyWithheld({ part, image: picture }, message, input);
        if (receipt) plan.withheld.set(part, receipt);
        else candidates.push({ part, image: picture });
      }
    }
  }
  return candidates;
}

function whyWithheld(
  { part, image }: Candidate,
  { role }: Message,
  { modelKey, traits, refusedImages, undescribed }: PlanInput,
): WithheldReceipt | undefined {
  if (!traits.sees) {
    const remedy = undescribed
      ? 'Open it again to have it described.'
      : 'Pick a vision-capable entry in models.yaml, or add vision to its capabilities if it does see.';
    const detail = `The model "${modelKey}" cannot see pictures. ${remedy}`;
    return undescribed?.get(image) ?? withhold(image, 'model-cannot-see', detail);
  }
  if (role === 'tool' && traits.toolImages === 'text') {
    const remedy = 'Set vision.tool_images to relay in models.yaml, or attach the picture to a message.';
    return withhold(
      image,
      'text-only-route',
      `The model "${modelKey}" is set to get no pictures from tools. ${remedy}`,
    );
  }
  const refused = refusedImages.find(({ id, model }) => id === image.id && model === modelKey);
  if (refused) return withhold(image, 'provider-refused', refused.detail);
  return part.overBudget && overBudget(image, traits);
}

function overBudget(image: ImageRef, { maxImages, callsTools }: Traits): WithheldReceipt {
  const cause = `It did not fit into one request, which takes ${count(maxImages, 'picture')} or tiles at most.`;
  return withhold(
    image,
    'over-budget',
    `${cause} ${callsTools ? 'view_image opens it by its id.' : 'Send fewer at a time.'}`,
  );
}

/** Sets `overBudget` or `maxBytes` on a picture that does not fit, so that later requests treat it alike. */
async function placeNew(fresh: Candidate[], room: Room, input: PlanInput, plan: Plan): Promise<void> {
  const fitted = (
    await Promise.all(fresh.map(async (candidate) => ({ ...candidate, fit: await fitOf(candidate, input, plan) })))
  ).filter((candidate): candidate is Candidate & { fit: Fit } => candidate.fit !== undefined);
  const slots = Math.min(room.images, Math.floor(room.bytes / (2 * MIN_IMAGE_BYTES)));
  const admitted = withinCount(
    fitted.map(({ fit }) => fit.images.length),
    slots,
  );
  for (const { part, image } of fitted.filter((_, i) => !admitted[i])) {
    part.overBudget = true;
    plan.withheld.set(part, overBudget(image, input.traits));
  }

  const going = fitted.filter((_, i) => admitted[i]);
  const overhead = going.reduce((sum, { fit }) => sum + overheadOf(fit), 0);
  const imageSizes = going.flatMap(({ fit }) => fit.images.map(({ bytes }) => bytes));
  const cap = Math.max(
    MIN_IMAGE_BYTES,
    byteCap(imageSizes, ((room.bytes - overhead) * 3) / 4) ?? Number.POSITIVE_INFINITY,
  );
  for (const candidate of going) {
    const tooLarge = candidate.fit.images.some(({ bytes }) => bytes > cap);
    if (tooLarge) candidate.part.maxBytes = cap;
    const fit = tooLarge ? await fitOf(candidate, input, plan) : candidate.fit;
    if (!fit) continue;
    if (candidate.part.document && fit.document) candidate.part.document.shown = fit.document.shown;
    plan.fits.set(candidate.part, fit);
    take(room, fit, input.traits);
  }
}

/** Newest first, so that a long history costs no more fitting than a short one. */
async function placeOld(old: Candidate[], room: Room, input: PlanInput, plan: Plan): Promise<void> {
  const fitting: [PicturePart, Fit | undefined][] = [];
  for (const candidate of old.toReversed().slice(0, input.maxOld?.pictures)) {
    if (room.images <= 0) break;
    const fit = await fitOf(candidate, input, plan);
    if (fit && !take(room, fit, input.traits)) break;
    fitting.push([candidate.part, fit]);
  }
  plan.droppedPictures = countToDrop(old.length, fitting.length);
  for (const [part, fit] of fitting.slice(0, old.length - plan.droppedPictures)) {
    if (!fit) continue;
    plan.fits.set(part, fit);
    plan.oldPictures++;
  }
}

async function fitOf({ part, image }: Candidate, { loader, traits }: PlanInput, plan: Plan): Promise<Fit | undefined> {
  try {
    return await fitPart(part, image, loader, traits);
  } catch (error) {
    plan.withheld.set(part, withholdFor(image, error));
    return undefined;
  }
}

function overheadOf({ images, text = '' }: Fit): number {
  return images.length * FRAMING_BYTES + Buffer.byteLength(text);
}

function bytesOf(fit: Fit): number {
  return fit.images.reduce((sum, { base64 }) => sum + base64.length, overheadOf(fit));
}

/** Gives `false` when that overdraws the room. */
function take(room: Room, fit: Fit, traits: Traits): boolean {
  room.images -= fit.images.length;
  room.bytes -= bytesOf(fit);
  for (const image of fit.images) room.tokens -= imageTokens(traits, image);
  // However small the context, a follow-up keeps one picture.
  const isOnlyOne = room.images === traits.maxImages - 1;
  return room.images >= 0 && room.bytes >= 0 && (room.tokens >= 0 || isOnlyOne);
}
