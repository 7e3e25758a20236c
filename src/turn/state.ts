// A running turn, as two values: what is fixed at its start, and what each step gives anew.

import type { Files } from '../access/files.ts';
import type { OnProgress } from '../base/progress.ts';
import type { Evidence } from '../extract/result.ts';
import type { PageExcerpt } from '../media/join-pages.ts';
import type { ImageRef, Picture } from '../media/picture.ts';
import type { Receipt, WithheldReceipt } from '../media/receipt.ts';
import type { Prompt, PromptMessage, Reply } from '../models/adapter.ts';
import { NO_USAGE, type Usage } from '../models/adapter.ts';
import type { Traits } from '../models/capabilities/providers.ts';
import type { Content, Message } from '../models/conversation.ts';
import type { Search } from '../search/collection.ts';
import type { PlainPage } from '../search/ranking.ts';
import type { AnswerSource, SearchReport } from '../search/result.ts';
import type { Form } from './answer/form.ts';
import type { Deadline } from './deadline.ts';
import type { DeclineReason } from './decline/reasons.ts';
import type { NamedFile } from './input/named-files.ts';
import { type Notice, sameNotice } from './report/notice.ts';
import { type Adjustments, NO_ADJUSTMENTS } from './request/adjustments.ts';
import type { Plan } from './request/plan.ts';
import type { TurnEvent, TurnRecord, TurnRequest, TurnSetting } from './types.ts';

export interface Turn extends TurnSetting {
  request: TurnRequest;
  strategy: Strategy;
  /** Without what cannot be masked for this model, or was read from a path that is now denied. The notices name those paths. */
  history: TurnRecord[];
  deniedNotices: Notice[];
  files: Files;
  /** False for a question that comes with all its files. */
  opensNamedFiles: boolean;
  deadline: Deadline;
  /** Aborts when the turn is canceled or out of time. */
  signal: AbortSignal;
  onEvent(event: TurnEvent): void;
  /** For downloads and reading, which do not count against the turn's time. */
  onProgress: OnProgress;
}

/** All that differs between a model that follows instructions and one that is too small to. Chosen once a turn. */
export interface Strategy {
  /** Whether a picture's bare name or URL in the text counts as a file that was not found. */
  reportsBareNames: boolean;
  /** Whether it needs the text of scanned pages, which a stronger model reads from their pictures. */
  readsScans: boolean;
  /** How many pages go as pictures when not all of a document does. */
  maxRankedPages: number;
  /** Whether it can keep the passages of several files apart. A model that gets no names cannot. */
  tellsFilesApart: boolean;
  /** What it gets of the text of a document's pages, which come most wanted first. */
  documentText(pages: PlainPage[], question: string, traits: Traits): PageExcerpt[];
  /** Adds OCR's text of the pictures, for a model that would misread them. */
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

/** What becomes of a model's answer. */
export type Review = (
  | { is: 'given'; notices: Notice[] }
  | { is: 'declined'; reason: DeclineReason }
  | { is: 'asked-again'; secondLook: SecondLook }
) & {
  /** Where the review asked the model itself: what that took, and a better answer, which takes the first one's place. */
  usages?: Usage[];
  better?: Reply;
};

/** The built-in model was unsure, and is asked again with small pictures enlarged. */
export interface SecondLook {
  /** What OCR read in them, unless the model has that already. */
  text: string;
}

export type TurnState = Readonly<{
  /** The turn's own messages. */
  messages: Message[];
  /** The files that the text names, and that the model has neither had nor been told about. */
  unopened: NamedFile[];
  /** Whether the model has been given a text file. */
  gotFile: boolean;
  /** The status of each sound picture that has been in a plan. */
  receipts: ReadonlyMap<Picture, Receipt>;
  /** The pictures that the user attached or named, and that the last plan withholds. */
  withheld: WithheldReceipt[];
  /** The pictures that the describer failed on. */
  undescribed: ReadonlyMap<ImageRef, WithheldReceipt>;
  notices: Notice[];
  usage: Usage;
  adjustments: Adjustments;
  /** Whether a request has been sent, and how many replies have come. */
  asked: boolean;
  replies: number;
  /** Whether the model has been asked to make an answer fit the schema. */
  corrected: boolean;
  /** What has been shown of the reply that is coming in. */
  partialText: string;
  /** The provider refused the turn, and would refuse any prompt that holds it. */
  excluded: boolean;
  /** For a small model: the pictures' text, and the fields that it settles. */
  form?: Form;
  secondLook?: SecondLook;
  /** How much of a folder went with the question. */
  searched?: SearchReport;
  /** That search, and those of the model's calls. */
  searches: Search[];
  /** Ends the turn. One with a `guess` is a decline. */
  answer?: {
    text: string;
    data?: unknown;
    evidence?: Evidence;
    sources?: AnswerSource[];
    missing?: string;
    guess?: string;
  };
}>;

/** Publishes a state, and gives it back. A turn that fails is recorded from the last one. */
export type Commit = (state: TurnState) => TurnState;

export const EMPTY_STATE: TurnState = {
  messages: [],
  unopened: [],
  gotFile: false,
  searches: [],
  receipts: new Map(),
  withheld: [],
  undescribed: new Map(),
  notices: [],
  usage: NO_USAGE,
  adjustments: NO_ADJUSTMENTS,
  asked: false,
  replies: 0,
  corrected: false,
  partialText: '',
  excluded: false,
};

export function withMessages(state: TurnState, ...added: Message[]): TurnState {
  return { ...state, messages: [...state.messages, ...added] };
}

/** Adds to the user's last message, or starts one. */
export function withUserParts(state: TurnState, parts: Content[]): TurnState {
  const last = state.messages.at(-1);
  if (!parts.length) return state;
  if (last?.role !== 'user') return withMessages(state, { role: 'user', parts });
  return { ...state, messages: state.messages.with(-1, { role: 'user', parts: [...last.parts, ...parts] }) };
}

export function withNotices(state: TurnState, notices: Notice[]): TurnState {
  const all = [...state.notices];
  for (const notice of notices) if (!all.some((known) => sameNotice(known, notice))) all.push(notice);
  return all.length > state.notices.length ? { ...state, notices: all } : state;
}

export function withUsage(state: TurnState, { input_tokens, output_tokens }: Usage): TurnState {
  const { usage } = state;
  return {
    ...state,
    usage: { input_tokens: usage.input_tokens + input_tokens, output_tokens: usage.output_tokens + output_tokens },
  };
}
