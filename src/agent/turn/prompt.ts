// Writes a plan out as messages: each picture after its caption and where the API takes it, or a note in its place.
import { count } from '../../base/format.ts';
import type { PromptMessage, PromptPart } from '../../models/adapter.ts';
import { type Content, type PicturePart, textOf, textPart } from '../../models/conversation.ts';
import type { Traits } from '../../models/providers.ts';
import { caption, gaveWay, headline, notice, tileCaption } from '../../vision/captions.ts';
import type { Fit } from '../../vision/fit.ts';
import { type ImageRef, isWithheld } from '../../vision/picture.ts';
import type { Plan } from './plan.ts';

export function messagesFor(plan: Plan, traits: Traits): PromptMessage[] {
  return joinUserMessages(traits.guesses ? namelessMessages(plan) : captionedMessages(plan, traits));
}

function captionedMessages(plan: Plan, traits: Traits): PromptMessage[] {
  const { dropped } = plan.turns;
  const messages: PromptMessage[] = [];
  if (dropped)
    messages.push({
      role: 'user',
      parts: [textPart(`[Left out for room: this conversation's first ${count(dropped, 'turn')}.]`)],
    });

  // No API allows anything between the results of one round of calls, so their relayed pictures wait for the last.
  const relayed: PromptPart[] = [];
  for (const [i, message] of plan.messages.entries()) {
    if (message.role === 'assistant') {
      messages.push(message);
      continue;
    }
    const relays = message.role === 'tool' && (traits.toolImages === 'relay' || message.isError);
    const parts = message.parts.flatMap((part): PromptPart[] => {
      if (part.type === 'text') return [textPart(part.text)];
      const { picture } = part;
      const fit = plan.fits.get(part);
      if (!fit || isWithheld(picture)) return [textPart(noteFor(part, plan, traits))];
      if (!relays) return [textPart(caption(picture, fit)), ...imagesOf(picture, fit)];
      relayed.push(textPart(`The picture ${picture.id}, from a tool's result above:`), ...imagesOf(picture, fit));
      return [textPart(`${caption(picture, fit)}\nThe picture follows the results of the tools.`)];
    });
    messages.push({ ...message, parts });
    if (relayed.length && plan.messages[i + 1]?.role !== 'tool')
      messages.push({ role: 'user', parts: relayed.splice(0) });
  }
  return messages;
}

function imagesOf(image: ImageRef, fit: Fit): PromptPart[] {
  return fit.images.length > 1
    ? fit.images.flatMap((tile) => [textPart(tileCaption(image, fit, tile)), tile])
    : fit.images;
}

function noteFor(part: PicturePart, plan: Plan, { callsTools }: Traits): string {
  const { picture } = part;
  if (isWithheld(picture)) return notice(picture);
  const receipt = plan.withheld.get(part);
  return `${headline(picture)}\n${receipt ? notice(receipt) : gaveWay(picture, callsTools)}`;
}

/** For a model that would answer from any name or note: the pictures, then the user's words, and nothing else. */
function namelessMessages({ messages, fits }: Plan): PromptMessage[] {
  const images = (part: Content): PromptPart[] => (part.type === 'picture' ? (fits.get(part)?.images ?? []) : []);
  const words = (part: Content): string[] => (part.type === 'text' ? [part.nameless ?? part.text].filter(Boolean) : []);
  return messages.flatMap((message): PromptMessage[] => {
    if (message.role === 'assistant') {
      const text = textOf(message.parts, '');
      return text ? [{ role: 'assistant', parts: [textPart(text)] }] : [];
    }
    const pictures = message.parts.flatMap(images);
    const text = message.parts.flatMap(words).join('\n') || (message.role === 'user' ? 'Describe the picture.' : '');
    return [{ role: 'user', parts: [...pictures, textPart(text)] }];
  });
}

/** Many chat templates insist that the user and the model take turns. */
function joinUserMessages(messages: PromptMessage[]): PromptMessage[] {
  const joined: PromptMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === 'user' && message.role === 'user') last.parts.push(...message.parts);
    else joined.push(message);
  }
  return joined;
}
