// A running turn, as two values: what is fixed at its start, and what each step gives anew.
import type { Files } from '../access/files.ts';
import type { OnProgress } from '../base/progress.ts';
import type { Evidence } from '../extract/result.ts';
import type { ImageRef, Picture } from '../media/picture.ts';
import type { Receipt, WithheldReceipt } from '../media/receipt.ts';
import { NO_USAGE, type Usage } from '../models/adapter.ts';
import type { Content, Message } from '../models/conversation.ts';
import type { Form } from './answer/form.ts';
import type { Deadline } from './deadline.ts';
import type { NamedFile } from './input/named-files.ts';
import { type Notice, sameNotice } from './report/notice.ts';
import { type Adjustments, NO_ADJUSTMENTS } from './request/recovery.ts';
import type { Strategy } from './strategy/strategy.ts';
import type { TurnEvent, TurnRecord, TurnRequest, TurnSetting } from './types.ts';

export interface Turn extends TurnSetting {
  request: TurnRequest;
  strategy: Strategy;
  /** Without what was read from a path that is now denied. The notices say what that is. */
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
  /** For a model whose values follow the print: that print, and the fields that it settles. */
  form?: Form;
  secondLook?: SecondLook;
  /** Ends the turn. One with a `guess` is a decline. */
  answer?: { text: string; data?: unknown; evidence?: Evidence; missing?: string; guess?: string };
}>;

/** Publishes a state, and gives it back. A turn that fails is recorded from the last one. */
export type Commit = (state: TurnState) => TurnState;

export const EMPTY_STATE: TurnState = {
  messages: [],
  unopened: [],
  gotFile: false,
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
  const fresh = notices.filter((notice) => !state.notices.some((known) => sameNotice(known, notice)));
  return fresh.length ? { ...state, notices: [...state.notices, ...fresh] } : state;
}

export function withUsage(state: TurnState, { input_tokens, output_tokens }: Usage): TurnState {
  const { usage } = state;
  return {
    ...state,
    usage: { input_tokens: usage.input_tokens + input_tokens, output_tokens: usage.output_tokens + output_tokens },
  };
}
