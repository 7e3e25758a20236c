// A whole bill in one tile is too small for the built-in model to read, but its letterhead is not.
import type { DocumentPage } from '../../extract/document.ts';
import { letterheadOf } from '../../extract/invoice/letterhead.ts';
import type { Opinion } from '../../extract/proposal.ts';
import { intersection } from '../../image/geometry.ts';
import { Unshowable } from '../../image/unshowable.ts';
import type { FittedImage } from '../../media/fit.ts';
import type { Usage } from '../../models/adapter.ts';
import { fitLimitsOf } from '../../models/capabilities/providers.ts';
import { imageRefsIn, textOf, textPart } from '../../models/conversation.ts';
import { lastWithPictures } from '../input/history.ts';
import { maskerFor } from '../masking.ts';
import { askBriefly } from '../request/ask-briefly.ts';
import type { Turn, TurnState } from '../state.ts';
import { LOW_DETAIL } from './form.ts';

/** Asked for "the vendor", the model often names the waiter or the customer. */
const QUESTIONS = ['What is the name of the business on this receipt?', 'What is the name of the company?'];
/** A less confident answer is followed by the next question. */
const SURE = 0.85;
const MAX_ANSWER_TOKENS = 24;

export interface SellerAnswer {
  /** The most confident. Absent where the page has no letterhead that can be shown. */
  opinion?: Opinion;
  usages: Usage[];
}

export async function askForSeller(page: DocumentPage, state: TurnState, turn: Turn): Promise<SellerAnswer> {
  const images = await drawLetterhead(page, state, turn);
  const answer: SellerAnswer = { usages: [] };
  for (const question of images.length ? QUESTIONS : []) {
    const reply = await askBriefly([...images, textPart(question)], question, turn, {
      maxTokens: MAX_ANSWER_TOKENS,
      detail: 'low',
    });
    const confidence = reply.confidence?.[''] ?? 0;
    answer.usages.push(reply.usage);
    if (confidence > (answer.opinion?.confidence ?? 0))
      answer.opinion = { value: textOf(reply.parts, '').trim(), confidence };
    if (confidence >= SURE) break;
  }
  return answer;
}

async function drawLetterhead(page: DocumentPage, state: TurnState, turn: Turn): Promise<FittedImage[]> {
  const image = imageRefsIn(lastWithPictures(state, turn)).find(({ id }) => id === page.image);
  const top = page.at === undefined ? letterheadOf(page) : undefined;
  // The model gets nothing outside a region that the user chose.
  const region = top && intersection(top, image?.view.region ?? top);
  if (!image || !region) return [];
  const limits = fitLimitsOf({ ...turn.model.capabilities.traits, ...LOW_DETAIL });
  try {
    const view = { page: page.page, region };
    return (await turn.loader.fit({ ...image, view }, limits, turn, await maskerFor(turn.model))).images;
  } catch (error) {
    if (error instanceof Unshowable) return [];
    throw error;
  }
}
