// Proves that pictures reach a model, by having it read a code that it could not know otherwise.
import { randomInt } from 'node:crypto';
import { partsOf } from '../base/errors.ts';
import { ImageLoader } from '../media/image-loader.ts';
import { MemoryStore } from '../media/store.ts';
import { Refusal, type ToolSpec } from '../models/adapter.ts';
import { fitLimitsOf, type Traits } from '../models/capabilities/providers.ts';
import { type Message, type PicturePart, picturePart, textOf, textPart } from '../models/conversation.ts';
import type { Model } from '../models/model.ts';
import { type Adjustments, NO_ADJUSTMENTS, traitsWith } from '../turn/request/adjustments.ts';
import { planRequest } from '../turn/request/plan.ts';
import { messagesFor } from '../turn/request/prompt.ts';
import { recover } from '../turn/request/recovery.ts';
import { drawCode } from './draw-code.ts';

export interface Finding {
  verdict: 'sees' | 'blind' | 'unavailable';
  /** What the model read, or what went wrong. */
  detail: string;
  remedy?: string;
}

export function unavailable(error: unknown): Finding {
  const { problem, remedy } = partsOf(error);
  return { verdict: 'unavailable', detail: problem, remedy };
}

/** One way by which a picture comes to a model. */
export interface Route {
  messages(picture: PicturePart): Message[];
  tools: ToolSpec[];
  /** Why no picture ever takes it. */
  whyClosed(traits: Traits): string | undefined;
  remedy(traits: Traits): string;
}

/** A model that sees may still misread one code. */
const TRIES = 2;
const PATIENCE_MS = 300_000;
const QUESTION = textPart('What number is written in the picture?');
const TOOL = {
  name: 'show_picture',
  description: 'Shows the picture.',
  parameters: { type: 'object', properties: {} },
};

export const USER_TURN: Route = {
  messages: (picture) => [{ role: 'user', parts: [picture, QUESTION] }],
  tools: [],
  whyClosed: () => undefined,
  remedy: () =>
    'If its server drops pictures, set `capabilities: [chat, tools]` in models.yaml, so that you are told; ' +
    'with `vision.describer: builtin` the model then gets a description.',
};

/** The call is written for the model, so that what is tried is its sight and not its will to call. */
export const TOOL_RESULT: Route = {
  messages: (picture) => [
    { role: 'user', parts: [QUESTION] },
    { role: 'assistant', parts: [{ type: 'tool-call', id: 'call', name: TOOL.name, args: {} }] },
    { role: 'tool', callId: 'call', isError: false, parts: [picture, QUESTION] },
  ],
  tools: [TOOL],
  whyClosed: ({ callsTools, toolImages }) => {
    if (!callsTools) return 'The model calls no tools.';
    return toolImages === 'text' ? 'Its vision.tool_images is text.' : undefined;
  },
  remedy: ({ toolImages }) =>
    toolImages === 'native'
      ? 'Set `vision.tool_images: relay` in models.yaml.'
      : 'Set `vision.tool_images: text` in models.yaml, so that you are told of each picture that it misses.',
};

/** Never throws: a model that cannot be asked is `unavailable`. */
export async function checkSight(model: Model, route: Route, cancel?: AbortSignal): Promise<Finding> {
  await model.probe();
  for (let tries = 1; ; tries++) {
    const code = String(randomInt(1000, 10_000));
    const answer = await askAbout(code, model, route, cancel).catch(unavailable);
    if (typeof answer !== 'string') return answer;
    if (answer.replace(/[\s,.-]/g, '').includes(code)) return { verdict: 'sees', detail: `It read ${code}.` };
    const said = answer.replace(/\s+/g, ' ').trim().slice(0, 80);
    if (tries === TRIES) {
      return {
        verdict: 'blind',
        detail: `For ${code} it said "${said}".`,
        remedy: route.remedy(model.capabilities.traits),
      };
    }
  }
}

/** The model's answer, or the finding when the picture could not even be sent. */
async function askAbout(code: string, model: Model, route: Route, cancel?: AbortSignal): Promise<string | Finding> {
  const timeout = AbortSignal.timeout(PATIENCE_MS);
  const signal = cancel ? AbortSignal.any([cancel, timeout]) : timeout;
  const loader = new ImageLoader(new MemoryStore());
  const origin = { source: 'message', name: 'picture.png' };
  const current = route.messages(
    picturePart(await loader.admit(await drawCode(code), origin, fitLimitsOf(model.capabilities.traits))),
  );
  let adjustments = NO_ADJUSTMENTS;
  for (;;) {
    const traits = traitsWith(model, adjustments);
    const { refusedImages } = adjustments;
    const closed = route.whyClosed(traits);
    if (closed) return { verdict: 'unavailable', detail: closed };
    const plan = await planRequest({
      modelKey: model.key,
      traits,
      loader,
      history: [],
      current,
      refusedImages,
      fixedBytes: 0,
    });
    const [withheld] = plan.withheld.values();
    if (withheld) return { verdict: 'blind', detail: withheld.detail };
    const prompt = { system: '', tools: route.tools, messages: messagesFor(plan, traits) };
    try {
      return textOf((await model.ask(prompt, { signal })).parts, '');
    } catch (error) {
      if (timeout.aborted) throw new Error(`There was no answer within ${PATIENCE_MS / 1000} s.`);
      if (!(error instanceof Refusal)) throw error;
      const next: Adjustments | undefined = await recover(error, adjustments, { model, signal, traits, plan, prompt });
      if (!next) throw model.explain(error);
      adjustments = next;
    }
  }
}
