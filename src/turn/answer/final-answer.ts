// Judges a reply that has no calls: it ends the turn, or goes back to the model to be corrected.
import { MurError } from '../../base/errors.ts';
import type { Reply } from '../../models/adapter.ts';
import { textOf, textPart } from '../../models/conversation.ts';
import { type Notice, noticeText } from '../report/notice.ts';
import { type Commit, type Turn, type TurnState, withMessages, withNotices, withUserParts } from '../state.ts';

export function withAnswer(reply: Reply, start: TurnState, turn: Turn, commit: Commit): TurnState {
  const { author, stop } = reply;
  const { format } = turn.request;
  const stopped: Notice | undefined = stop === 'end' ? undefined : { kind: 'answer-stopped', reason: stop };
  // A provider that has stopped an answer under its policy would stop every later one that follows it.
  const judged = commit({ ...start, partialText: '', excluded: stop === 'refusal' });
  const said = textOf(reply.parts, '').trim();
  if (!said) {
    const cause = stopped ? noticeText(stopped) : 'Try again, or use another model.';
    throw new MurError('bad-answer', 'The model gave an empty answer.', cause);
  }

  const answer = start.form?.complete(said) ?? said;
  const parts = start.form ? [textPart(answer)] : reply.parts.filter(({ type }) => type !== 'tool-call');
  const state = commit(
    withNotices(withMessages(judged, { role: 'assistant', author, parts }), stopped ? [stopped] : []),
  );
  const text = turn.strategy.preface(state) + answer;
  if (!format) return { ...state, answer: { text } };

  const reading = format.read(answer);
  if ('data' in reading) {
    // Without it, a receipt that names what the model did not see would put the answer in doubt.
    const isInPart = [...state.receipts.values()].some((it) => it.status !== 'withheld' && it.omissions?.length);
    const told = withNotices(state, isInPart && state.form?.isAllFromPrint ? [{ kind: 'all-from-print' }] : []);
    return { ...told, answer: { text, data: reading.data, evidence: state.form?.evidenceFor(reading.data, said) } };
  }
  const cause = `The answer does not fit the schema: ${reading.problem}.`;
  if (state.corrected || state.excluded || !turn.strategy.correctsAnswers) {
    throw new MurError('bad-answer', cause, 'Simplify the schema, or use a stronger model.');
  }
  return withUserParts({ ...state, corrected: true }, [textPart(`${cause} Answer again, with fitting JSON alone.`)]);
}
