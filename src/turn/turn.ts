// The turn loop that every interface shares: plan a request, ask, run the tools, until there is an answer to show.

import { noFiles } from '../access/files.ts';
import { failureOf, MurError } from '../base/errors.ts';
import { count } from '../base/format.ts';
import { type Prompt, Refusal, type Reply, type StopReason } from '../models/adapter.ts';
import type { Traits } from '../models/capabilities/providers.ts';
import {
  type Content,
  callsOf,
  type Message,
  picturesOf,
  type ToolCall,
  textOf,
  textPart,
} from '../models/conversation.ts';
import type { Model } from '../models/model.ts';
import type { Fit } from '../vision/fit.ts';
import { Describer } from './input/describer.ts';
import { Opening } from './input/question.ts';
import { Disclosure } from './report/notices.ts';
import { Receipts } from './report/receipts.ts';
import { subjectOf } from './report/steps.ts';
import { type Plan, planRequest } from './request/plan.ts';
import { messagesFor } from './request/prompt.ts';
import { Recovery } from './request/recovery.ts';
import { ToolRunner } from './tool-runner.ts';
import type { Outcome, TurnEvent, TurnRecord, TurnRequest, TurnSetting } from './types.ts';

const STOP_NOTICES: Partial<Record<StopReason, string>> = {
  length: 'The answer was cut off at the limit on its length.',
  repetition: 'The answer was stopped because the model began to repeat itself.',
  refusal: 'The provider stopped the answer under its content policy.',
};
const CUT_NOTICE = "The model's context was full, so it got only the start of long results.";

type Answer = Pick<Outcome, 'text' | 'data'>;

export class Turn {
  readonly #request: TurnRequest;
  readonly #setting: TurnSetting;
  readonly #messages: Message[] = [];
  readonly #ledger = new Receipts(this.#messages, (shown) => this.#setting.onEvent({ type: 'receipt', ...shown }));
  readonly #opening: Opening;
  readonly #recovery: Recovery;
  readonly #bench: ToolRunner;
  readonly #disclosure: Disclosure;
  readonly #describer?: Describer;
  /** The describer's turns. */
  readonly #asides: Turn[] = [];
  readonly #usage = { input_tokens: 0, output_tokens: 0 };
  readonly #stop = new AbortController();
  #deadline?: NodeJS.Timeout;
  #plan?: Plan;
  #corrected = false;

  constructor(request: TurnRequest, setting: TurnSetting) {
    const { loader, model } = setting;
    this.#request = request;
    this.#setting = setting;
    this.#recovery = new Recovery(model, this.#stop.signal);
    this.#bench = new ToolRunner(setting, {
      messages: this.#messages,
      signal: this.#stop.signal,
      via: request.via ?? [],
      traits: () => this.#recovery.traits,
    });
    this.#disclosure = new Disclosure(setting.history, model.traits.guesses);
    this.#opening = new Opening(this.#bench, this.#disclosure);
    const { describer } = model;
    this.#describer = describer && new Describer(describer, loader.store, (aside) => this.#aside(aside, describer));
  }

  /** Never throws: a failure is part of the record. */
  run(): Promise<TurnRecord> {
    // The server is asked about its model while the pictures are being fitted.
    const inquiry = this.#setting.model.probe();
    return this.#record(() => inquiry.then(() => this.#loop()));
  }

  /** Does all that comes before the first request, and no more. */
  rehearse(): Promise<TurnRecord> {
    return this.#record(async () => {
      await this.#prepare(this.#recovery.traits);
      return { text: '' };
    });
  }

  /** The pictures of the last request that was planned, exactly as they go. */
  get fitted(): { name: string; fit: Fit }[] {
    const own = [...(this.#plan?.fits ?? [])].map(([{ picture }, fit]) => ({ name: picture.name, fit }));
    return [...own, ...this.#asides.flatMap(({ fitted }) => fitted)];
  }

  async #record(work: () => Promise<Answer>): Promise<TurnRecord> {
    const { signal, loader } = this.#setting;
    const cancel = (): void => this.#stop.abort(new MurError('canceled', 'The turn was canceled.'));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    let ending: Answer & Pick<Outcome, 'error'>;
    try {
      this.#messages.push(this.#opening.message);
      await this.#opening.receive(this.#request, this.#bench.images);
      ending = await work().finally(() => loader.store.flush());
    } catch (error) {
      ending = { text: '', error: failureOf(this.#stop.signal.reason ?? error) };
    }
    clearTimeout(this.#deadline);
    signal?.removeEventListener('abort', cancel);

    const images = this.#ledger.receipts(ending.error);
    const { notices, missing, gotFile } = this.#disclosure;
    return {
      ...ending,
      images,
      notices: [...notices],
      usage: this.#usage,
      messages: this.#messages,
      bans: this.#recovery.bans,
      missing,
      delivered: gotFile || images.some(({ status }) => status === 'delivered' || status === 'described'),
    };
  }

  async #loop(): Promise<Answer> {
    const { maxSteps } = this.#setting;
    for (let steps = 0; steps < maxSteps; ) {
      const { traits } = this.#recovery;
      const plan = await this.#prepare(traits);
      const own = this.#disclosure.replyInPlaceOfModel(plan);
      if (own && this.#request.format) throw new MurError('image-withheld', own);
      if (own) return { text: own };

      const reply = await this.#ask(plan, traits);
      if (!reply) continue;
      steps++;
      const answer = await this.#actOn(reply);
      if (answer) return answer;
    }
    const remedy = "Ask for less, or raise limits.max_steps in the agent's profile.";
    throw new MurError('max-steps', `There was no answer after ${count(maxSteps, 'model call')}.`, remedy);
  }

  async #prepare(traits: Traits): Promise<Plan> {
    const { model, loader, history, system } = this.#setting;
    this.#stop.signal.throwIfAborted();
    this.#disclosure.toolsOffered(traits.maxTools, await this.#bench.offerTools(traits));
    if (!traits.callsTools) this.#addToQuestion(await this.#opening.openAll(traits));
    if (!traits.sees) await this.#describer?.describe(this.#messages);
    this.#stop.signal.throwIfAborted();

    const plan = await planRequest({
      modelKey: model.key,
      traits,
      loader,
      // A turn that mur answered alone is none of the model's.
      history: history.map(({ messages }) => messages).filter((messages) => messages.at(-1)?.role === 'assistant'),
      current: this.#messages,
      unread: this.#setting.older?.count,
      bans: [...history.flatMap(({ bans }) => bans), ...this.#recovery.bans],
      undescribed: this.#describer?.failures,
      fixedBytes: Buffer.byteLength(JSON.stringify([system, this.#bench.specs, this.#request.format?.instruction])),
      maxOld: this.#recovery.maxOld,
    });
    this.#plan = plan;
    for (const part of this.#messages.flatMap(picturesOf)) loader.keepSent(plan.fits.get(part));
    this.#ledger.planned(plan);
    this.#disclosure.planned(plan, this.#messages);

    const names = this.#disclosure.withheld.map(({ name }) => name).join(', ');
    if (names && this.#request.requireImages) {
      throw new MurError('image-withheld', `No answer, since the model could not be shown ${names}.`);
    }
    return plan;
  }

  /** Gives `undefined` when the server refused, and something has been learnt or changed for the next try. */
  async #ask(plan: Plan, traits: Traits): Promise<Reply | undefined> {
    const { model, onEvent } = this.#setting;
    const { signal } = this.#stop;
    if (!this.#deadline) await this.#beforeFirstRequest();

    // While a named picture is unopened, whatever the model says may be a guess from the name.
    const shown = !this.#opening.hasUnopened && !this.#request.format;
    let started = false;
    const onText = (piece: string): void => {
      if (!shown || (!started && !piece.trim())) return;
      onEvent({ type: 'text', text: started ? piece : this.#disclosure.preface + piece.trimStart() });
      started = true;
    };
    const onRetry = (): void => {
      if (started) onEvent({ type: 'restart' });
      started = false;
    };
    try {
      this.#ledger.calling();
      const reply = await model.ask(this.#prompt(plan, traits), { signal, onText, onRetry });
      this.#ledger.accepted(plan);
      this.#recovery.accepted();
      if (this.#recovery.hasCutResults) this.#disclosure.notices.add(CUT_NOTICE);
      this.#usage.input_tokens += reply.usage.input_tokens;
      this.#usage.output_tokens += reply.usage.output_tokens;
      return reply;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      onRetry();
      await this.#recovery.refused(error, plan, traits);
      return undefined;
    }
  }

  /** A turn of another model's, on behalf of this one. */
  #aside(request: TurnRequest, model: Model): Promise<Outcome> {
    const onEvent = (event: TurnEvent): void => {
      if (event.type !== 'progress' && event.type !== 'notice') return;
      // A download does not count against the turn's time.
      this.#deadline?.refresh();
      this.#setting.onEvent(event);
    };
    const bare = {
      model,
      onEvent,
      files: noFiles(),
      tools: undefined,
      system: '',
      history: [],
      older: undefined,
      signal: this.#stop.signal,
    };
    const turn = new Turn(request, { ...this.#setting, ...bare });
    this.#asides.push(turn);
    return turn.run();
  }

  /** The clock starts after any download. */
  async #beforeFirstRequest(): Promise<void> {
    const { model, onEvent, timeoutSecs } = this.#setting;
    await model.pull(onEvent, this.#stop.signal);
    const remedy = "Try again, or raise limits.turn_timeout_secs in the agent's profile.";
    const expire = (): void =>
      this.#stop.abort(new MurError('timeout', `There was no answer within ${timeoutSecs} s.`, remedy));
    this.#deadline = setTimeout(expire, timeoutSecs * 1000);
  }

  #prompt(plan: Plan, traits: Traits): Prompt {
    const { format } = this.#request;
    return {
      system: [this.#setting.system, !traits.guesses && format?.instruction].filter(Boolean).join('\n\n'),
      messages: this.#recovery.mended(messagesFor(plan, traits)),
      tools: this.#bench.specs,
      schema: traits.takesSchema ? format?.schema : undefined,
    };
  }

  /** Gives the answer, or `undefined` when the model has to be asked again. */
  async #actOn(reply: Reply): Promise<Answer | undefined> {
    const calls = callsOf(reply);
    if (!calls.length && this.#opening.hasUnopened) {
      this.#addToQuestion(await this.#opening.openPictures());
      return undefined;
    }
    this.#messages.push({ role: 'assistant', author: reply.author, parts: reply.parts });
    if (!calls.length) return this.#conclude(reply);

    this.#messages.push(...(await Promise.all(calls.map((call) => this.#runTool(call)))));
    return undefined;
  }

  async #runTool(call: ToolCall): Promise<Message> {
    this.#setting.onEvent({ type: 'tool', name: call.name, subject: subjectOf(call.args) });
    const { parts, isError, settles } = await this.#bench.run(call);
    // A required picture that did not arrive stays unsettled. The runtime then opens it, and that fails the turn.
    const arrives = !isError && (this.#recovery.traits.sees || this.#describer);
    if (settles && (arrives || !this.#request.requireImages)) this.#opening.settle(settles);
    return { role: 'tool', callId: call.id, isError, parts };
  }

  #conclude(reply: Reply): Answer | undefined {
    const { format } = this.#request;
    const text = textOf(reply.parts, '').trim();
    const stopped = STOP_NOTICES[reply.stop];
    if (!text) {
      throw new MurError(
        'bad-answer',
        'The model gave an empty answer.',
        stopped ?? 'Try again, or use another model.',
      );
    }
    if (stopped) this.#disclosure.notices.add(stopped);
    if (!format) return { text: this.#disclosure.preface + text };

    const reading = format.read(text);
    if ('data' in reading) return { text: this.#disclosure.preface + text, data: reading.data };
    const cause = `The answer does not fit the schema: ${reading.problem}.`;
    // A model that guesses would give the same answer again.
    if (this.#corrected || this.#recovery.traits.guesses) {
      throw new MurError('bad-answer', cause, 'Simplify the schema, or use a stronger model.');
    }
    this.#corrected = true;
    this.#addToQuestion([textPart(`${cause} Answer again, with fitting JSON alone.`)]);
    return undefined;
  }

  #addToQuestion(parts: Content[]): void {
    const last = this.#messages.at(-1);
    if (last?.role === 'user') last.parts.push(...parts);
    else if (parts.length) this.#messages.push({ role: 'user', parts });
  }
}
