// Writes a plan out as messages: each picture after its caption and where the API takes it, or a note in its place.

import { count } from '../../base/format.ts';
import {
  caption,
  described,
  droppedNote,
  frameCaption,
  headline,
  notice,
  onlyTextCaption,
  pageCaption,
  tileCaption,
} from '../../media/captions.ts';
import type { Fit } from '../../media/fit.ts';
import { pageOf } from '../../media/join-pages.ts';
import { type ImageRef, isWithheld } from '../../media/picture.ts';
import type { PromptMessage, PromptPart } from '../../models/adapter.ts';
import type { Traits } from '../../models/capabilities/providers.ts';
import { callsOf, type OwnText, type PicturePart, textOf, textPart } from '../../models/conversation.ts';
import { unfolded } from './contents.ts';
import type { Plan } from './plan.ts';

export function messagesFor(plan: Plan, traits: Traits): PromptMessage[] {
  const captioned = captionedMessages(plan, traits);
  const messages = joinUserMessages(traits.callsTools ? captioned : captioned.map(withoutCalls));
  return traits.takesUserAfterTool ? messages : messages.flatMap(withReplyBetween);
}

function captionedMessages(plan: Plan, traits: Traits): PromptMessage[] {
  const { dropped } = plan.turns;
  const messages: PromptMessage[] = [];
  if (dropped) {
    messages.push({
      role: 'user',
      parts: [textPart(`[Left out for room: this conversation's first ${count(dropped, 'turn')}.]`)],
    });
  }

  // No API allows anything between the results of one round of calls, so their relayed pictures wait for the last.
  const relayed: PromptPart[] = [];
  for (const [i, message] of plan.messages.entries()) {
    if (message.role === 'assistant') {
      messages.push(message);
      continue;
    }
    const relays = message.role === 'tool' && (traits.toolImages === 'relay' || message.isError);
    const parts: PromptPart[] = [];
    for (const part of unfolded(message.parts, traits.callsTools)) {
      const fit = part.type === 'picture' && plan.fits.get(part);
      if (part.type === 'text') parts.push(textPart(part.text));
      else if (!fit || isWithheld(part.picture)) {
        parts.push(textPart(noteFor(part, plan, traits)), ...textInPlaceOf(part, plan));
      } else if (fit.document) parts.push(textPart(documentCaption(part.picture, fit, traits)), ...pagesOf(part, fit));
      else if (!relays) parts.push(textPart(pictureCaption(part.picture, fit, traits)), ...imagesOf(part.picture, fit));
      else {
        relayed.push(
          textPart(`The picture ${part.picture.id}, from a tool's result above:`),
          ...imagesOf(part.picture, fit),
        );
        parts.push(
          textPart(`${pictureCaption(part.picture, fit, traits)}\nThe picture follows the results of the tools.`),
        );
      }
    }
    messages.push({ ...message, parts });
    if (relayed.length && plan.messages[i + 1]?.role !== 'tool') {
      messages.push({ role: 'user', parts: relayed.splice(0) });
    }
  }
  return messages;
}

function pictureCaption(image: ImageRef, fit: Fit, { callsTools }: Traits): string {
  const more = '\nWith its id and `at`, view_image shows any moment, or looks closer at a stretch.';
  return caption(image, fit) + (callsTools && fit.keyFrames ? more : '');
}

function documentCaption(image: ImageRef, fit: Fit, { callsTools }: Traits): string {
  const isWhole = fit.document?.shown.length === fit.document?.count;
  const more = '\nWith its id, view_image shows any page, read_text reads pages, and find_text finds words.';
  return caption(image, fit) + (isWhole || !callsTools ? '' : more);
}

/** The text that goes where the picture does not. */
function textInPlaceOf(part: PicturePart, plan: Plan): PromptPart[] {
  const own = ownTextSent(part, plan);
  if (!own) return plan.withheld.has(part) ? [] : pagesOf(part);
  const pages = own.texts.toSorted((a, b) => a.page - b.page).map((text) => pageCaption(text.page, text, undefined));
  return [textPart([onlyTextCaption(own.count, own.texts), ...pages].join('\n\n'))];
}

/** The file's text that a model without vision gets in place of this picture. */
export function ownTextSent(part: PicturePart, plan: Plan): OwnText | undefined {
  const own = part.document ?? part.ownText;
  const isUnseen = plan.withheld.get(part)?.reason === 'model-cannot-see' || (part.ownText && plan.described.has(part));
  return isUnseen && own?.texts.length ? own : undefined;
}

/** A document's pages in their own order. Without a fit, their text alone. */
function pagesOf({ picture, document }: PicturePart, fit?: Fit): PromptPart[] {
  if (!document || isWithheld(picture)) return [];
  const texts = new Map(document.texts.map((excerpt) => [excerpt.page, excerpt]));
  const fits = new Map(fit?.document?.pages.map((page) => [pageOf(page), page]));
  const parts: PromptPart[] = [];
  for (const page of [...new Set([...texts.keys(), ...fits.keys()])].sort((a, b) => a - b)) {
    const [last, drawn] = [parts.at(-1), fits.get(page)];
    const words = pageCaption(page, texts.get(page), drawn);
    if (last?.type === 'text') last.text += `\n\n${words}`;
    else parts.push(textPart(words));
    if (drawn) parts.push(...imagesOf(picture, drawn));
  }
  return parts;
}

function imagesOf(image: ImageRef, fit: Fit): PromptPart[] {
  if (fit.keyFrames) return fit.images.flatMap((frame) => [textPart(frameCaption(frame.at ?? 0)), frame]);
  return fit.images.length > 1
    ? fit.images.flatMap((tile) => [textPart(tileCaption(image, fit, tile)), tile])
    : fit.images;
}

function noteFor(part: PicturePart, plan: Plan, { callsTools }: Traits): string {
  const { picture } = part;
  if (isWithheld(picture)) return notice(picture);
  const description = plan.described.get(part);
  if (description) return described(picture, description.text);
  const receipt = plan.withheld.get(part);
  return receipt ? `${headline(picture)}\n${notice(receipt)}` : droppedNote(picture, callsTools);
}

/** An earlier model's calls, for one whose template has no place for them and may drop their results. */
function withoutCalls(message: PromptMessage): PromptMessage {
  if (message.role === 'tool') return { role: 'user', parts: [textPart("[A tool's result:]"), ...message.parts] };
  if (message.role === 'user' || !callsOf(message).length) return message;
  const calls = callsOf(message).map(({ name, args }) => `[Called ${name} with ${JSON.stringify(args ?? {})}]`);
  return { role: 'assistant', parts: [textPart([textOf(message.parts, ''), ...calls].join('\n').trim())] };
}

/** For a server that takes no user's message straight after a tool's. */
function withReplyBetween(message: PromptMessage, i: number, messages: PromptMessage[]): PromptMessage[] {
  const needed = message.role === 'user' && messages[i - 1]?.role === 'tool';
  return needed ? [{ role: 'assistant', parts: [textPart('I have the results.')] }, message] : [message];
}

/** Many chat templates insist that the user and the model take turns. */
export function joinUserMessages(messages: PromptMessage[]): PromptMessage[] {
  const joined: PromptMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === 'user' && message.role === 'user') last.parts.push(...message.parts);
    else joined.push(message);
  }
  return joined;
}
