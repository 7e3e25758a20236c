// The next request of a turn, and what planning and sending it change in the turn's state.

import { isWithheld } from '../../media/picture.ts';
import type { Prompt } from '../../models/adapter.ts';
import type { Traits } from '../../models/capabilities/providers.ts';
import { picturesOf } from '../../models/conversation.ts';
import type { Tool } from '../../tools/tool.ts';
import { earlierMessages, undelivered } from '../input/history.ts';
import { maskerFor } from '../masking.ts';
import { earlierPictureNotices, onlyTextNotices } from '../report/plan-notices.ts';
import { receiptsAfter } from '../report/receipts.ts';
import { type Turn, type TurnState, withNotices } from '../state.ts';
import { adjustedMessages, adjustmentNotices } from './adjustments.ts';
import { maskedMessages } from './masked-prompt.ts';
import { type Plan, planRequest } from './plan.ts';

export interface NextRequest {
  /** The limits that it was planned for. */
  traits: Traits;
  plan: Plan;
  prompt: Prompt;
}

export async function planNext(state: TurnState, turn: Turn, limits: Traits, tools: Tool[]): Promise<NextRequest> {
  const traits = { ...limits, ...state.form?.limits };
  const { model, strategy, history } = turn;
  const { adjustments } = state;
  const system = strategy.systemPrompt(turn);
  const specs = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  const masker = await maskerFor(model);
  const plan = await planRequest({
    modelKey: model.key,
    traits,
    loader: { fit: (image, fitLimits) => turn.loader.fit(image, fitLimits, turn, masker) },
    history: strategy.recalled(earlierMessages(turn, adjustments.excludesFailed), state.messages),
    current: state.messages,
    unread: turn.older?.count,
    refusedImages: [...history.flatMap(({ refusedImages }) => refusedImages), ...adjustments.refusedImages],
    undescribed: model.describer && state.undescribed,
    fixedBytes: Buffer.byteLength(JSON.stringify([system, specs])),
    maxOld: adjustments.maxOld,
  });
  keepFitted(plan, turn);

  const schema = state.form?.schema ?? turn.request.format?.schema;
  const prompt: Prompt = {
    system,
    messages: adjustedMessages(strategy.messages(plan, traits), adjustments),
    tools: specs,
    schema: schema && model.capabilities.takesSchema(schema) ? schema : undefined,
    detail: traits.lowDetail ? 'low' : undefined,
  };
  const checked = strategy.checked(prompt, state, turn);
  if (!masker) return { traits, plan, prompt: checked };
  return { traits, plan, prompt: { ...checked, messages: maskedMessages(checked.messages, plan.current, masker) } };
}

/** The state once a request is planned: its pictures are `ready`, or withheld. */
export function withPlan(state: TurnState, turn: Turn, plan: Plan): TurnState {
  const wanted = plan.current.filter(({ role }) => role === 'user').flatMap(picturesOf);
  const planned = {
    ...state,
    receipts: receiptsAfter(state.receipts, plan, 'ready'),
    withheld: wanted.flatMap((part) => plan.withheld.get(part) ?? []),
  };
  return withNotices(planned, [...earlierPictureNotices(plan, turn.history), ...turn.strategy.notices(plan)]);
}

/** The state once the server has taken the request: its pictures are `delivered`, at the sizes that later ones repeat. */
export function withAccepted(state: TurnState, turn: Turn, plan: Plan): TurnState {
  const receipts = receiptsAfter(state.receipts, plan, 'delivered', undelivered(turn));
  const notices = [...onlyTextNotices(plan), ...adjustmentNotices(state.adjustments)];
  return withNotices({ ...state, messages: plan.current, receipts }, notices);
}

/** Stores the exact bytes of the pictures that get a receipt, so that a person can see them later. */
function keepFitted(plan: Plan, turn: Turn): void {
  const own = new Set([...plan.current.flatMap(picturesOf).map(({ picture }) => picture), ...undelivered(turn)]);
  for (const [{ picture }, fit] of plan.fits) {
    if (isWithheld(picture) || !own.has(picture)) continue;
    turn.loader.keepSent(picture, fit);
    turn.onFitted?.(picture, fit);
  }
}
