// Decides what of a conversation goes into the next request: which turns, and which pictures at what size.
import { count } from '../../base/format.ts';
import { fitLimitsOf, type Traits } from '../../models/capabilities/providers.ts';
import { type Description, type Message, type PicturePart, picturesOf } from '../../models/conversation.ts';
import { byteCap, countToDrop, withinCount } from '../../vision/budget.ts';
import type { Fit } from '../../vision/fit.ts';
import type { ImageLoader } from '../../vision/image-loader.ts';
import { type ImageRef, isWithheld, withhold, withholdFor } from '../../vision/picture.ts';
import type { WithheldReceipt } from '../../vision/receipt.ts';
import type { Ban } from '../types.ts';
import { FRAMING_BYTES, imagesInContext, keptTurns, type Talk } from './context.ts';

/** A picture squeezed into less shows nothing. */
const MIN_IMAGE_BYTES = 4000;

export interface Situation extends Talk {
  modelKey: string;
  loader: Pick<ImageLoader, 'fit'>;
  bans: Ban[];
  /** Set when the model has a describer: the pictures of this turn that it failed on. */
  undescribed?: ReadonlyMap<PicturePart, WithheldReceipt>;
  /** Set after a server said that its context overflowed. */
  maxOld?: { turns: number; pictures: number };
}

export interface Plan {
  messages: Message[];
  /** How many earlier turns are among the messages, and how many gave way. */
  turns: { kept: number; dropped: number };
  /** A picture with neither a fit nor a receipt has given way to newer ones. */
  fits: Map<PicturePart, Fit>;
  withheld: Map<PicturePart, WithheldReceipt>;
  described: Map<PicturePart, Description>;
  /** How many of the fitted pictures the model has answered to before. */
  oldPictures: number;
  droppedPictures: number;
}

interface Sound {
  part: PicturePart;
  image: ImageRef;
}

/** Sets `overBudget` or `maxBytes` on a new picture that does not fit, so that later requests treat it alike. */
export async function planRequest(situation: Situation): Promise<Plan> {
  const { history, current, traits, maxOld, unread = 0 } = situation;
  const { kept, bytes } = keptTurns(situation, maxOld?.turns);
  const messages = ([] as Message[]).concat(...kept, current);
  const plan: Plan = {
    messages,
    turns: { kept: kept.length, dropped: unread + history.length - kept.length },
    fits: new Map(),
    withheld: new Map(),
    described: new Map(),
    oldPictures: 0,
    droppedPictures: 0,
  };

  const firstNew = messages.findLastIndex(({ role }) => role === 'assistant') + 1;
  const old = sift(messages.slice(0, firstNew), situation, plan);
  const fresh = sift(messages.slice(firstNew), situation, plan);

  const room = { images: traits.maxImages, bytes: traits.maxRequestBytes - bytes };
  await placeNew(fresh, room, situation, plan);
  // New pictures are tried whatever they may cost. Old ones stay only within half of the context.
  room.images -= traits.maxImages - imagesInContext(traits);
  await placeOld(old, room, situation, plan);
  return plan;
}

interface Room {
  images: number;
  bytes: number;
}

/** The pictures that this model could get. Notes on the plan why the others cannot go. */
function sift(messages: Message[], situation: Situation, plan: Plan): Sound[] {
  const sound: Sound[] = [];
  for (const message of messages) {
    for (const part of picturesOf(message)) {
      const { picture, description } = part;
      if (isWithheld(picture)) plan.withheld.set(part, picture);
      else if (description && !situation.traits.sees) plan.described.set(part, description);
      else {
        const receipt = obstacle({ part, image: picture }, message, situation);
        if (receipt) plan.withheld.set(part, receipt);
        else sound.push({ part, image: picture });
      }
    }
  }
  return sound;
}

function obstacle(
  { part, image }: Sound,
  { role }: Message,
  { modelKey, traits, bans, undescribed }: Situation,
): WithheldReceipt | undefined {
  if (!traits.sees) {
    const remedy = undescribed
      ? 'Open it again to have it described.'
      : 'Pick a vision-capable entry in models.yaml, or add vision to its capabilities if it does see.';
    const detail = `The model "${modelKey}" cannot see pictures. ${remedy}`;
    return undescribed?.get(part) ?? withhold(image, 'model-cannot-see', detail);
  }
  if (role === 'tool' && traits.toolImages === 'text') {
    const remedy = 'Set vision.tool_images to relay in models.yaml, or attach the picture to a message.';
    return withhold(
      image,
      'text-only-route',
      `The model "${modelKey}" is set to get no pictures from tools. ${remedy}`,
    );
  }
  const ban = bans.find(({ id, model }) => id === image.id && model === modelKey);
  if (ban) return withhold(image, 'provider-refused', ban.detail);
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

async function placeNew(fresh: Sound[], room: Room, situation: Situation, plan: Plan): Promise<void> {
  const fitted = (
    await Promise.all(fresh.map(async (sound) => ({ ...sound, fit: await fitOf(sound, situation, plan) })))
  ).filter((sound): sound is Sound & { fit: Fit } => sound.fit !== undefined);
  const slots = Math.min(room.images, Math.floor(room.bytes / (2 * MIN_IMAGE_BYTES)));
  const admitted = withinCount(
    fitted.map(({ fit }) => fit.images.length),
    slots,
  );
  for (const { part, image } of fitted.filter((_, i) => !admitted[i])) {
    part.overBudget = true;
    plan.withheld.set(part, overBudget(image, situation.traits));
  }

  const going = fitted.filter((_, i) => admitted[i]);
  const overhead = going.reduce((sum, { fit }) => sum + overheadOf(fit), 0);
  const imageSizes = going.flatMap(({ fit }) => fit.images.map(({ bytes }) => bytes));
  const cap = Math.max(
    MIN_IMAGE_BYTES,
    byteCap(imageSizes, ((room.bytes - overhead) * 3) / 4) ?? Number.POSITIVE_INFINITY,
  );
  for (const sound of going) {
    const tooLarge = sound.fit.images.some(({ bytes }) => bytes > cap);
    if (tooLarge) sound.part.maxBytes = cap;
    const fit = tooLarge ? await fitOf(sound, situation, plan) : sound.fit;
    if (!fit) continue;
    plan.fits.set(sound.part, fit);
    take(room, fit);
  }
}

/** Newest first, so that a long history costs no more fitting than a short one. */
async function placeOld(old: Sound[], room: Room, situation: Situation, plan: Plan): Promise<void> {
  const fitting: [PicturePart, Fit | undefined][] = [];
  for (const sound of old.toReversed().slice(0, situation.maxOld?.pictures)) {
    if (room.images <= 0) break;
    const fit = await fitOf(sound, situation, plan);
    if (fit && !take(room, fit)) break;
    fitting.push([sound.part, fit]);
  }
  plan.droppedPictures = countToDrop(old.length, fitting.length);
  for (const [part, fit] of fitting.slice(0, old.length - plan.droppedPictures)) {
    if (!fit) continue;
    plan.fits.set(part, fit);
    plan.oldPictures++;
  }
}

async function fitOf({ part, image }: Sound, { loader, traits }: Situation, plan: Plan): Promise<Fit | undefined> {
  const limits = fitLimitsOf(traits);
  try {
    return await loader.fit(image, {
      ...limits,
      maxBytes: Math.min(limits.maxBytes, part.maxBytes ?? limits.maxBytes),
    });
  } catch (error) {
    plan.withheld.set(part, withholdFor(image, error));
    return undefined;
  }
}

function overheadOf({ images, text = '' }: Fit): number {
  return images.length * FRAMING_BYTES + Buffer.byteLength(text);
}

/** Gives `false` when that overdraws the room. */
function take(room: Room, fit: Fit): boolean {
  room.images -= fit.images.length;
  room.bytes -= fit.images.reduce((sum, { base64 }) => sum + base64.length, overheadOf(fit));
  return room.images >= 0 && room.bytes >= 0;
}
