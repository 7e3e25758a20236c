// Shows the moments of a video that the question names.

import type { ImageRef } from '../../media/picture.ts';
import { namedTimes } from '../../media/video/named-times.ts';
import { type TimeRange, WHOLE } from '../../media/video/time-range.ts';
import { fitLimitsOf, type Traits } from '../../models/capabilities/providers.ts';
import { imageRefsIn, picturePart, picturesOf, textOf } from '../../models/conversation.ts';
import { type Turn, type TurnState, withUserParts } from '../state.ts';
import { isTyped } from './nameless.ts';

/** Each named time takes a picture from the others. */
const MAX_NAMED = 8;

/** Puts them among the most wanted frames. A stretch gives its ends, and the changes between them. */
export function withNamedFrames(image: ImageRef, question: string): ImageRef {
  const { keyFrames } = image;
  const spans = namedWithin(image, image.view.at ?? WHOLE, question);
  if (!keyFrames || !spans.length) return image;
  const [first = 0, last = first, ...rest] = keyFrames.times;
  const [asked = first, ...alsoAsked] = spans.flat();
  const between = rest.filter((at) => spans.some(([from, to]) => from < at && at < to));
  const times = [...new Set([asked, first, last, ...alsoAsked, ...between, ...rest])];
  return { ...image, keyFrames: { ...keyFrames, times, added: times.filter((at) => !keyFrames.times.includes(at)) } };
}

/** For a question that brings no picture, about the video that came last. */
export async function withNamedMoments(state: TurnState, turn: Turn, traits: Traits): Promise<TurnState> {
  if (state.messages.flatMap(picturesOf).length || state.unopened.some(({ is }) => is === 'picture')) return state;
  const video = imageRefsIn(turn.history.flatMap(({ excluded, messages }) => (excluded ? [] : messages))).at(-1);
  if (!video?.keyFrames) return state;
  const content = turn.loader.stored(video);
  const pictures = namedWithin(video, WHOLE, textOf(turn.request.parts.filter(isTyped))).map((at) =>
    turn.loader.admit(content, video, fitLimitsOf(traits), { region: video.view.region, at }, turn),
  );
  return pictures.length ? withUserParts(state, (await Promise.all(pictures)).map(picturePart)) : state;
}

function namedWithin({ original: { seconds } }: ImageRef, [start, end]: TimeRange, question: string): TimeRange[] {
  if (seconds === undefined) return [];
  return namedTimes(question)
    .map(([from, to]): TimeRange => [Math.max(from, start), Math.min(to, end, seconds)])
    .filter(([from, to]) => from <= to)
    .slice(0, MAX_NAMED);
}
