// What the refusals of one turn have changed about its requests. recovery.ts decides on them.
import type { PromptMessage, PromptPart } from '../../models/adapter.ts';
import { tightened } from '../../models/capabilities/from-errors.ts';
import type { Traits } from '../../models/capabilities/providers.ts';
import { type Reasoning, textPart } from '../../models/conversation.ts';
import type { Notice } from '../report/notice.ts';
import type { RefusedImage, TurnModel } from '../types.ts';
import type { PlanInput } from './plan.ts';

export type Adjustments = Readonly<{
  refusedImages: RefusedImage[];
  /** How often the request has been sent again unchanged, in case the fault was a passing one. */
  retries: number;
  /** Limits that are only inferred. The model keeps them for a while, once a request within them is accepted. */
  inferred?: Partial<Traits>;
  /** Limits for this turn alone, whose own content may be what fills the context. */
  turnLimits?: Partial<Traits>;
  maxOld?: PlanInput['maxOld'];
  maxResultLength?: number;
  /** Reasoning that the server would not take back. */
  droppedReasoning?: Reasoning[];
  /** The failed turns just before this one are left out. */
  excludesFailed?: boolean;
}>;

export const NO_ADJUSTMENTS: Adjustments = { refusedImages: [], retries: 0 };

export function traitsWith(model: TurnModel, { inferred = {}, turnLimits = {} }: Adjustments): Traits {
  return tightened(tightened(model.capabilities.traits, inferred), turnLimits);
}

export function afterAcceptance(now: Adjustments, model: TurnModel): Adjustments {
  if (now.inferred) model.capabilities.assume(now.inferred);
  return { ...now, inferred: undefined, retries: 0 };
}

/** The messages without what the server has refused in them. */
export function adjustedMessages(messages: PromptMessage[], adjustments: Adjustments): PromptMessage[] {
  const { droppedReasoning = [], maxResultLength: most } = adjustments;
  if (!droppedReasoning.length && !most) return messages;
  const cut = (part: PromptPart): PromptPart =>
    most && part.type === 'text' && part.text.length > most
      ? textPart(`${[...part.text.slice(0, most + 1)].slice(0, -1).join('')}\n[The rest is left out for room.]`)
      : part;
  return messages.map((message) => {
    if (message.role === 'tool') return { ...message, parts: message.parts.map(cut) };
    if (message.role === 'user') return message;
    const parts = message.parts.filter((part) => part.type !== 'reasoning' || !droppedReasoning.includes(part));
    return { ...message, parts };
  });
}

export function adjustmentNotices({ maxResultLength, excludesFailed }: Adjustments): Notice[] {
  return [
    ...(maxResultLength ? [{ kind: 'results-cut' } as const] : []),
    ...(excludesFailed ? [{ kind: 'earlier-excluded' } as const] : []),
  ];
}
