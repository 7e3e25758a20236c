// Judges a reply that has no calls: it ends the turn, or the model is asked again.
import { MurError } from '../../base/errors.ts';
import type { Reply } from '../../models/adapter.ts';
import { textOf, textPart } from '../../models/conversation.ts';
import { declineText, FIND_A_STRONGER_ONE } from '../decline/reasons.ts';
import { withoutTypedWords } from '../input/nameless.ts';
import { type Notice, noticeText } from '../report/notice.ts';
import { missingIn } from '../report/record.ts';
import {
  type Commit,
  type Turn,
  type TurnState,
  withMessages,
  withNotices,
  withUsage,
  withUserParts,
} from '../state.ts';
import type { AnswerFormat } from './answer-format.ts';
import type { Form } from './form.ts';

export async function withAnswer(reply: Reply, start: TurnState, turn: Turn, commit: Commit): Promise<TurnState> {
  const { format } = turn.request;
  // A provider that has stopped an answer under its policy would stop every later one that follows it.
  const state = commit({ ...start, partialText: '', excluded: reply.stop === 'refusal' });
  if (!saidIn(reply)) {
    const [cause = 'Try again, or use another model.'] = earlyStop(reply).map(noticeText);
    throw new MurError('bad-answer', 'The model gave an empty answer.', cause);
  }
  if (!format) return withText(reply, state, turn);
  if (state.form) return withFilledForm(reply, state.form, format, state, turn);
  return withData(reply, format, commit(withReply(state, reply)));
}

async function withText(first: Reply, start: TurnState, turn: Turn): Promise<TurnState> {
  const { better: reply = first, usages = [], ...review } = await turn.strategy.review(first, start, turn);
  const state = usages.reduce(withUsage, start);
  if (review.is === 'asked-again') return { ...state, secondLook: review.secondLook };
  if (review.is === 'given') {
    const text = turn.strategy.preface(state) + saidIn(reply);
    return { ...withNotices(withReply(state, reply), review.notices), answer: { text } };
  }
  // The guess stays out of the conversation, where a later model would take it for a fact.
  const text = [missingIn(state), declineText(review.reason)].filter(Boolean).join('\n');
  return { ...withoutTypedWords(state, turn.request), answer: { text, guess: saidIn(reply) } };
}

function withData(reply: Reply, format: AnswerFormat, state: TurnState): TurnState {
  const text = saidIn(reply);
  const reading = format.read(text);
  if ('data' in reading) return { ...state, answer: { text, data: reading.data } };
  const error = misfit(reading.problem);
  if (state.corrected || state.excluded) throw error;
  const correction = `${error.problem} Answer again, with fitting JSON alone.`;
  return withUserParts({ ...state, corrected: true }, [textPart(correction)]);
}

/** The built-in model is not asked to correct itself, since it would give the same answer again. */
async function withFilledForm(
  reply: Reply,
  form: Form,
  format: AnswerFormat,
  before: TurnState,
  turn: Turn,
): Promise<TurnState> {
  const page = form.pageOfUnsureSeller;
  const named = page && (await (await import('./ask-seller.ts')).askForSeller(page, before, turn));
  const start = named?.usages.reduce(withUsage, before) ?? before;
  const said = { json: saidIn(reply), confidence: reply.confidence, seller: named?.opinion };
  const whole = format.read(form.complete(said));
  if ('problem' in whole) throw misfit(whole.problem);
  const { data, evidence, unsure } = form.checked(whole.data, said);
  const json = JSON.stringify(data);
  if ('problem' in format.read(json)) {
    const names = unsure.map((pointer) => pointer.slice(1) || 'the answer').join(', ');
    const cause = `The built-in model cannot tell ${names}, and the schema does not allow null.`;
    throw new MurError('bad-answer', cause, `Allow null there. ${FIND_A_STRONGER_ONE}`);
  }

  const state = withReply(start, { ...reply, parts: [textPart(json)] });
  // Without it, a receipt that names what the model did not see would put the answer in doubt.
  const isInPart = [...state.receipts.values()].some((it) => it.status !== 'withheld' && it.omissions?.length);
  const notices: Notice[] = isInPart && form.isAllFromText ? [{ kind: 'all-from-print' }] : [];
  const text = turn.strategy.preface(state) + json;
  return { ...withNotices(state, [...notices, { kind: 'small-model-invents' }]), answer: { text, data, evidence } };
}

function withReply(state: TurnState, reply: Reply): TurnState {
  const parts = reply.parts.filter(({ type }) => type !== 'tool-call');
  return withNotices(withMessages(state, { role: 'assistant', author: reply.author, parts }), earlyStop(reply));
}

function saidIn({ parts }: Reply): string {
  return textOf(parts, '').trim();
}

function earlyStop({ stop }: Reply): Notice[] {
  return stop === 'end' ? [] : [{ kind: 'answer-stopped', reason: stop }];
}

function misfit(problem: string): MurError {
  const cause = `The answer does not fit the schema: ${problem}.`;
  return new MurError('bad-answer', cause, 'Simplify the schema, or use a stronger model.');
}
