import type { PageExcerpt } from '../../media/join-pages.ts';
import type { Prompt, PromptMessage, Reply } from '../../models/adapter.ts';
import type { Traits } from '../../models/capabilities/providers.ts';
import type { Message } from '../../models/conversation.ts';
import type { PlainPage } from '../../search/ranking.ts';
import type { DeclineReason } from '../decline/reasons.ts';
import type { Notice } from '../report/notice.ts';
import type { Plan } from '../request/plan.ts';
import type { SecondLook, Turn, TurnState } from '../state.ts';
import type { TurnRecord } from '../types.ts';

/** What becomes of a model's answer. */
export type Review =
  | { is: 'given'; notices: Notice[] }
  | { is: 'declined'; reason: DeclineReason }
  | { is: 'asked-again'; secondLook: SecondLook };

/** All that differs between a model that follows instructions and one that is too small to. Chosen once a turn. */
export interface Strategy {
  /** Whether a picture's bare name or URL in the text counts as a file that was not found. */
  reportsBareNames: boolean;
  /** Whether it needs the text of scanned pages, which a stronger model reads from their pictures. */
  readsScans: boolean;
  /** How many pages go as pictures when not all of a document does. */
  maxRankedPages: number;
  /** What it gets of the text of a document's pages, which come most wanted first. */
  documentText(pages: PlainPage[], question: string, traits: Traits): PageExcerpt[];
  /** Reads for the model what it would misread itself. */
  withOcrText(state: TurnState, turn: Turn): Promise<TurnState>;
  systemPrompt(turn: Turn): string;
  /** Whether an earlier turn belongs in the prompt. */
  remembers(record: TurnRecord): boolean;
  /** Those of the earlier turns that bear on this one. */
  recalled(earlier: Message[][], current: Message[]): Message[][];
  messages(plan: Plan, traits: Traits): PromptMessage[];
  /** What the user has to hear of a plan, because the model cannot be told. */
  notices(plan: Plan): Notice[];
  /** mur's own reply, when the model must not be asked. */
  answerWithoutModel(state: TurnState, turn: Turn, plan: Plan): TurnState['answer'];
  /** The prompt, with what `review` needs in order to judge its answer. */
  checked(prompt: Prompt, state: TurnState, turn: Turn): Prompt;
  /** Judges an answer in words. One with fields is judged by the state's `form`. */
  review(reply: Reply, state: TurnState, turn: Turn): Promise<Review>;
  /** mur's own words before the model's. */
  preface(state: TurnState): string;
  /** What this model is asked when it describes a picture for another. */
  describePrompt(question: string): string;
}
