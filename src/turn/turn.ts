// The loop that every interface shares: plan a request, ask the model, run its calls, until there is an answer.

import { noFiles } from '../access/files.ts';
import { type Failure, failureOf, MurError } from '../base/errors.ts';
import { count } from '../base/format.ts';
import { FOUND } from '../media/picture.ts';
import type { WithheldReceipt } from '../media/receipt.ts';
import type { Reply } from '../models/adapter.ts';
import type { Traits } from '../models/capabilities/providers.ts';
import { callsOf } from '../models/conversation.ts';
import type { Tool } from '../tools/tool.ts';
import { withAnswer } from './answer/final-answer.ts';
import { Deadline } from './deadline.ts';
import { withoutDenied } from './input/denied.ts';
import { describePictures } from './input/describe.ts';
import { rankDocuments, withMatchingPages } from './input/documents.ts';
import { withNamedMoments } from './input/named-moments.ts';
import { hasUnopenedPicture, openAllNamed, openNamedPictures } from './input/open-named.ts';
import { withOwnText } from './input/own-text.ts';
import { readQuestion } from './input/question.ts';
import { withoutUnmasked } from './input/unmasked.ts';
import { readingFor } from './masking.ts';
import { addedOutputs } from './report/outputs.ts';
import { changedReceipts } from './report/receipts.ts';
import { recordOf } from './report/record.ts';
import { traitsWith } from './request/adjustments.ts';
import { askModel } from './request/ask.ts';
import { planNext, withPlan } from './request/next-request.ts';
import type { Plan } from './request/plan.ts';
import { wantsSources } from './sources/wanted.ts';
import { type Commit, EMPTY_STATE, type Turn, type TurnState, withMessages, withNotices } from './state.ts';
import { strategyFor } from './strategy/index.ts';
import { offerTools, runCalls } from './tools.ts';
import type { TurnRecord, TurnRequest, TurnSetting } from './types.ts';

/** Never throws: a failure is part of the record, beside all that came before it. */
export async function runTurn(request: TurnRequest, setting: TurnSetting): Promise<TurnRecord> {
  const turn = turnOf(request, setting);
  let latest = EMPTY_STATE;
  const commit: Commit = (state) => {
    for (const output of addedOutputs(latest.messages, state.messages)) turn.onEvent({ type: 'output', output });
    for (const shown of changedReceipts(latest, state)) turn.onEvent({ type: 'receipt', ...shown });
    latest = state;
    turn.onChange?.(() => recordOf(state, turn));
    return state;
  };

  const error = await readingFor(turn.model, () => loop(turn, commit))
    .finally(() => turn.loader.store.flush())
    .then(
      () => undefined,
      (thrown: unknown): Failure => failureOf(turn.signal.reason ?? thrown),
    );
  turn.deadline.clear();
  return recordOf(latest, turn, error);
}

async function loop(turn: Turn, commit: Commit): Promise<void> {
  const { model, request, signal } = turn;
  // The server is asked about its model while the pictures are being fitted.
  const probing = request.dryRun || request.answered ? undefined : model.probe();
  let state = await readQuestion(turn, commit);
  await probing;
  if (request.answered) state = { ...state, answer: { text: '', ...request.answered } };

  while (!state.answer) {
    if (state.replies >= turn.maxSteps) throw tooManySteps(turn);
    signal.throwIfAborted();
    const traits = traitsWith(model, state.adjustments);
    const { tools, notices } = await offerTools(state, turn, traits);
    state = commit(await openInputs(withNotices(state, notices), turn, traits));
    signal.throwIfAborted();

    const next = await planNext(state, turn, traits, tools);
    state = commit(withPlan(state, turn, next.plan));
    const required = request.requireImages ? withheldWhole(next.plan) : [];
    if (required.length) throw imagesWithheld(required);
    if (request.dryRun) return;

    const withoutModel = turn.strategy.answerWithoutModel(state, turn, next.plan);
    if (withoutModel) {
      state = commit({ ...state, answer: withoutModel });
      continue;
    }
    const asked = await askModel(state, turn, next, commit);
    state = commit(asked.state);
    if (asked.reply) state = commit(await actOn(asked.reply, state, turn, tools, commit));
  }
  if (request.format && request.options?.evidence && !state.answer.evidence) {
    commit(await (await import('./answer/evidence.ts')).withEvidence(state, turn, request.format));
  }
  if (wantsSources(state, turn)) commit(await (await import('./sources/sources.ts')).withSources(state, turn));
}

/** Readies the user's files, and does for a model what it cannot do itself: open the named ones, or see. */
async function openInputs(state: TurnState, turn: Turn, traits: Traits): Promise<TurnState> {
  const mayHaveFolder = !state.searched && (turn.request.folder || (!traits.callsTools && state.unopened.length > 0));
  const searched = mayHaveFolder ? await (await import('./input/folder.ts')).withFolder(state, turn, traits) : state;
  const opened = traits.callsTools ? searched : await openAllNamed(searched, turn);
  const ranked = await rankDocuments(opened, turn, traits);
  const followed =
    state.asked || ranked.searched
      ? ranked
      : await withMatchingPages(await withNamedMoments(ranked, turn, traits), turn, traits);
  if (traits.sees) return turn.strategy.withOcrText(followed, turn);
  return describePictures(await withOwnText(followed, turn, traits), turn, runTurn);
}

async function actOn(reply: Reply, state: TurnState, turn: Turn, tools: Tool[], commit: Commit): Promise<TurnState> {
  const calls = reply.stop === 'refusal' ? [] : callsOf(reply);
  // The same limit would cut the call off again at every step.
  if (reply.stop === 'length' && calls.length && calls.every(({ args }) => args === undefined)) throw callCutOff();
  if (calls.length) {
    const { author, parts } = reply;
    const calling = commit(withMessages({ ...state, partialText: '' }, { role: 'assistant', author, parts }));
    return runCalls(calls, calling, turn, tools);
  }
  // An answer about a named picture that is still unopened is a guess from its name, so it is thrown away.
  if (hasUnopenedPicture(state) && reply.stop !== 'refusal') return openNamedPictures(state, turn);
  return withAnswer(reply, state, turn, commit);
}

function turnOf(request: TurnRequest, setting: TurnSetting): Turn {
  const { model, files, onEvent = () => {} } = setting;
  const deadline = new Deadline(setting.timeoutSecs, setting.signal);
  const earlier = withoutDenied(setting);
  return {
    ...setting,
    request,
    strategy: strategyFor(model.capabilities.traits),
    ...(model.capabilities.traits.redacts ? withoutUnmasked(earlier) : earlier),
    files: files ?? request.folder?.files ?? noFiles(),
    opensNamedFiles: Boolean(files),
    deadline,
    signal: deadline.signal,
    onEvent,
    onProgress(progress) {
      deadline.reset();
      onEvent(
        progress.type === 'notice' ? { type: 'notice', notice: { kind: 'text', text: progress.text } } : progress,
      );
    },
  };
}

/** A file inside another, or one that a search found, is not among them, since it costs only itself. */
function withheldWhole({ current, withheld }: Plan): WithheldReceipt[] {
  const parts = current.flatMap((message) => (message.role === 'user' ? message.parts : []));
  return parts.flatMap(
    (part) => (part.type === 'picture' && part.picture.source !== FOUND && withheld.get(part)) || [],
  );
}

function imagesWithheld(withheld: WithheldReceipt[]): MurError {
  const names = withheld.map(({ name }) => name).join(', ');
  return new MurError('image-withheld', `No answer, since the model could not be shown ${names}.`);
}

function callCutOff(): MurError {
  const remedy = "Raise max_tokens in the model's entry in models.yaml, or the context of its server.";
  return new MurError('bad-answer', "The model's tool call was cut off at the limit on its length.", remedy);
}

function tooManySteps({ maxSteps }: Turn): MurError {
  const remedy = "Ask for less, or raise limits.max_steps in the agent's profile.";
  return new MurError('max-steps', `There was no answer after ${count(maxSteps, 'model call')}.`, remedy);
}
