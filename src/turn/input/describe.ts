// For a model without vision: has another model put each new picture into words.

import type { PageRange } from '../../media/page-ranges.ts';
import { type ImageRef, isWithheld, withhold } from '../../media/picture.ts';
import type { Source } from '../../media/source.ts';
import { type Description, mapPictures, picturesOf, textPart } from '../../models/conversation.ts';
import { type Turn, type TurnState, withNotices, withUsage } from '../state.ts';
import { strategyFor } from '../strategy/index.ts';
import type { TurnEvent, TurnModel, TurnRecord, TurnRequest, TurnSetting } from '../types.ts';
import { wordsOfQuestion } from './nameless.ts';

type RunTurn = (request: TurnRequest, setting: TurnSetting) => Promise<TurnRecord>;

/** Each picture is tried once, in a turn of the describer's own. */
export async function describePictures(start: TurnState, turn: Turn, runTurn: RunTurn): Promise<TurnState> {
  const { describer } = turn.model;
  if (!describer) return start;
  const prompt = strategyFor(describer.capabilities.traits).describePrompt(wordsOfQuestion(start));
  let state = start;
  for (const { picture, description, document } of start.messages
    .flatMap(picturesOf)
    .filter(({ contents }) => !contents)) {
    if (isWithheld(picture) || description || state.undescribed.has(picture) || turn.signal.aborted) continue;
    const view = { ...picture.view, pages: document?.shown.map((page): PageRange => [page, page]) };
    const content = (): Promise<Source> => turn.loader.sourceOf(picture, turn.signal);
    const attachment = { type: 'attachment', name: picture.name, view, content } as const;
    const request = { parts: [attachment, textPart(prompt)], requireImages: true, isDescription: true };
    const record = await runTurn(request, settingFor(describer, turn));
    if (record.error?.code !== 'canceled') state = withDescription(state, picture, record, describer.key);
  }
  return state;
}

function settingFor(model: TurnModel, turn: Turn): TurnSetting {
  const { loader, maxSteps, timeoutSecs, signal, onFitted } = turn;
  const onEvent = (event: TurnEvent): void => {
    if (event.type !== 'progress' && event.type !== 'notice') return;
    turn.deadline.reset();
    turn.onEvent(event);
  };
  return { model, loader, maxSteps, timeoutSecs, signal, onFitted, onEvent };
}

function withDescription(start: TurnState, image: ImageRef, record: TurnRecord, describedBy: string): TurnState {
  const state = withUsage(start, record.usage);
  const { text, error, notices } = record;
  const [receipt] = record.images;
  if (error || receipt?.status !== 'delivered') {
    const cause = error?.code === 'image-withheld' && receipt?.status === 'withheld' ? receipt.detail : error?.message;
    const detail = `The model cannot see, and its describer "${describedBy}" failed. ${cause?.replaceAll('\n', ' ')}`;
    return {
      ...state,
      undescribed: new Map(state.undescribed).set(image, withhold(image, 'model-cannot-see', detail)),
    };
  }
  const stopped = notices.find((notice) => notice.kind === 'answer-stopped');
  const description: Description = {
    text: stopped ? `${text}\n[The description breaks off here, so it may leave things out.]` : text,
    receipt: { ...receipt, source: image.source, status: 'described', describedBy },
  };
  const messages = mapPictures(state.messages, (part) => (part.picture === image ? { ...part, description } : part));
  const told = stopped ? [{ kind: 'description-stopped', name: image.name, reason: stopped.reason } as const] : [];
  return withNotices({ ...state, messages }, told);
}
