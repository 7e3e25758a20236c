// A turn's receipts. They are written from the same plans as its prompts, so the two cannot disagree.

import { formatRegion } from '../../image/geometry.ts';
import { receiptFor } from '../../media/captions.ts';
import { type ImageRef, isWithheld, type Picture, turnFailed } from '../../media/picture.ts';
import type { Receipt } from '../../media/receipt.ts';
import { formatSpan } from '../../media/video/time-range.ts';
import { isFilePart, type Message, type PicturePart, picturesOf } from '../../models/conversation.ts';
import { fileReceipt } from '../request/contents.ts';
import type { Plan } from '../request/plan.ts';
import type { TurnState } from '../state.ts';
import type { Shown } from '../types.ts';
import { isSuperseded, shownOf } from './steps.ts';

type Receipts = TurnState['receipts'];

/** The receipts after a plan. They cover the turn's own pictures, and those of `earlier` that the plan sends. */
export function receiptsAfter(
  before: Receipts,
  { current, fits, withheld, described, isRedacted }: Plan,
  status: 'ready' | 'delivered',
  earlier: ImageRef[] = [],
): Receipts {
  const receipts = new Map(before);
  const carried = [...fits.keys()].filter(({ picture }) => !isWithheld(picture) && earlier.includes(picture));
  for (const part of [...carried, ...current.flatMap(picturesOf)]) {
    const { picture } = part;
    if (isWithheld(picture)) receipts.set(picture, picture);
    if (isWithheld(picture) || before.get(picture)?.status === 'delivered') continue;
    const fit = fits.get(part);
    const receipt = isFilePart(part)
      ? fileReceipt(part, status, isRedacted ? ['redacted'] : [])
      : fit
        ? receiptFor(picture, fit, status)
        : (described.get(part)?.receipt ?? withheld.get(part));
    if (receipt) receipts.set(picture, receipt);
  }
  return receipts;
}

/** The pictures that have come, or whose status has changed, from one state to the next. */
export function changedReceipts(before: TurnState, after: TurnState): Shown[] {
  if (before.receipts === after.receipts) return [];
  const changed = [...after.receipts].filter(([image, { status }]) => before.receipts.get(image)?.status !== status);
  return changed.map(([image, receipt]) => shownOf(receipt, image));
}

/** One for each picture, in the order in which they came. A sound picture that was in no plan did not reach the model. */
export function listReceipts(messages: Message[], receipts: Receipts): Receipt[] {
  const own = messages.flatMap(picturesOf).map(({ picture }: PicturePart) => picture);
  const pictures = [...[...receipts.keys()].filter((image) => !isWithheld(image) && !own.includes(image)), ...own];
  const receiptOf = (picture: Picture): Receipt => {
    if (isWithheld(picture)) return picture;
    const receipt = receipts.get(picture) ?? turnFailed(picture);
    return receipt.status === 'withheld' ? { ...receipt, detail: viewOf(picture) + receipt.detail } : receipt;
  };
  return merged(pictures.map(receiptOf));
}

/** The receipts of a turn that has failed: what was ready to be sent never arrived. */
export function withoutReady(receipts: Receipt[]): Receipt[] {
  return merged(receipts.map((receipt) => (receipt.status === 'ready' ? turnFailed(receipt) : receipt)));
}

/** Tells the same status of the same picture once, and drops the refusals that another call has made up for. */
function merged(receipts: Receipt[]): Receipt[] {
  const keyOf = (it: Receipt): string => [it.name, it.id, it.status === 'withheld' && it.reason].join('\n');
  const told = new Set<string>();
  const distinct = receipts.filter((receipt) => !told.has(keyOf(receipt)) && told.add(keyOf(receipt)));
  return distinct.filter((receipt) => !isSuperseded(receipt, distinct));
}

/** So that a page or a zoom that was withheld is not taken for the whole file. */
function viewOf({ view: { page, region, at }, source }: ImageRef): string {
  const parts = [
    page && `page ${page}`,
    at?.[0] && formatSpan(at),
    region && `the region ${formatRegion(region)}`,
  ].filter(Boolean);
  return source !== 'message' && parts.length ? `This is about ${parts.join(', ')} alone. ` : '';
}
