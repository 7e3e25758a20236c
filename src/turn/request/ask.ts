// Sends one request and streams its reply. Each piece is committed, so that a turn that ends now keeps it.
import { Refusal, type Reply } from '../../models/adapter.ts';
import type { Listener } from '../../models/exchange.ts';
import { lastFailed } from '../input/history.ts';
import { hasUnopenedPicture } from '../input/open-named.ts';
import { type Commit, type Turn, type TurnState, withUsage } from '../state.ts';
import { afterAcceptance } from './adjustments.ts';
import { type NextRequest, withAccepted } from './next-request.ts';
import { recover } from './recovery.ts';

/** About the account and not the prompt, so the turn can stay in later prompts. */
const ACCOUNT_STATUSES = [401, 402];

/** Gives no `reply` when the server refused, and something has been learnt or changed for the next try. */
export async function askModel(
  start: TurnState,
  turn: Turn,
  next: NextRequest,
  commit: Commit,
): Promise<{ state: TurnState; reply?: Reply }> {
  if (!start.asked) await downloadModel(turn);
  turn.deadline.start();

  const stream = new ReplyStream(commit({ ...start, asked: true }), turn, next, commit);
  try {
    const reply = await turn.model.ask(next.prompt, stream);
    const state = withUsage(stream.finish(), reply.usage);
    const adjustments = afterAcceptance(state.adjustments, turn.model);
    return { state: { ...state, adjustments, replies: state.replies + 1 }, reply };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    stream.onRetry();
    return { state: await afterRefusal(error, stream.state, turn, next, commit) };
  }
}

async function downloadModel({ model, onEvent, onProgress, signal }: Turn): Promise<void> {
  if (await model.pull(onProgress, signal)) onEvent({ type: 'notice', notice: { kind: 'small-model-caveat' } });
}

async function afterRefusal(
  refusal: Refusal,
  state: TurnState,
  turn: Turn,
  next: NextRequest,
  commit: Commit,
): Promise<TurnState> {
  const { model, signal } = turn;
  const isAboutAccount = ACCOUNT_STATUSES.includes(refusal.status);
  const holdsFailed = !isAboutAccount && lastFailed(turn).length > 0;
  const adjustments = await recover(refusal, state.adjustments, { ...next, model, signal, holdsFailed });
  if (adjustments) return { ...state, adjustments };
  const error = model.explain(refusal);
  commit({ ...state, excluded: !isAboutAccount && error.code !== 'model-unavailable' });
  throw error;
}

/** Follows a reply through its tries: shows its text, and keeps the turn's state up with it. */
class ReplyStream implements Listener {
  readonly signal: AbortSignal;
  state: TurnState;
  readonly #turn: Turn;
  readonly #commit: Commit;
  readonly #accepted: TurnState;
  readonly #showsText: boolean;
  /** What the state falls back to when a try fails. Text from the model proves that it had the pictures. */
  #proven: TurnState;
  /** The text on the screen is of a try that failed. It stays there until another has something to say. */
  #isStale: boolean;

  constructor(state: TurnState, turn: Turn, { plan, prompt }: NextRequest, commit: Commit) {
    this.signal = turn.signal;
    this.state = state;
    this.#turn = turn;
    this.#commit = commit;
    this.#accepted = withAccepted(state, turn, plan);
    // While a named picture is unopened, whatever the model says may be a guess from the name. And the answer
    // to a `question` may yet be declined.
    this.#showsText = !hasUnopenedPicture(state) && !turn.request.format && !prompt.question;
    this.#proven = state;
    this.#isStale = Boolean(state.partialText);
  }

  readonly onStart = (): void => this.#accept(this.state.partialText);

  readonly onText = (piece: string): void => {
    const before = this.#isStale ? '' : this.state.partialText;
    const text = !this.#showsText ? '' : before ? piece : piece.trimStart();
    if (text) this.#dropStaleText();
    this.#accept(this.state.partialText + text);
    this.#proven = this.state;
    if (text)
      this.#turn.onEvent({ type: 'text', text: (before ? '' : this.#turn.strategy.preface(this.state)) + text });
  };

  readonly onRetry = (): void => {
    this.state = this.#commit(this.#proven);
    this.#isStale = Boolean(this.state.partialText);
  };

  finish(): TurnState {
    this.#dropStaleText();
    return { ...this.#accepted, partialText: this.state.partialText };
  }

  #accept(partialText: string): void {
    this.state = this.#commit({ ...this.#accepted, partialText });
  }

  #dropStaleText(): void {
    if (!this.#isStale) return;
    this.#isStale = false;
    this.state = { ...this.state, partialText: '' };
    this.#turn.onEvent({ type: 'restart' });
  }
}
