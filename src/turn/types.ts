// What goes into a turn, and what comes out of it.

import type { Files } from '../access/files.ts';
import type { Failure } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import type { Evidence } from '../extract/result.ts';
import type { Walk } from '../files/walk.ts';
import type { Grant } from '../image/unshowable.ts';
import type { Fit } from '../media/fit.ts';
import type { ImageLoader, Input } from '../media/image-loader.ts';
import type { Output } from '../media/output.ts';
import type { ImageRef, Selection, View } from '../media/picture.ts';
import type { Receipt } from '../media/receipt.ts';
import type { Usage } from '../models/adapter.ts';
import type { Message, TextPart } from '../models/conversation.ts';
import type { Model } from '../models/model.ts';
import type { AnswerSource, SearchReport } from '../search/result.ts';
import type { Tool } from '../tools/tool.ts';
import type { AnswerFormat } from './answer/answer-format.ts';
import type { QuestionOptions } from './question.ts';
import type { Notice } from './report/notice.ts';

/** A file that comes with a message, before anyone knows whether it is a picture. */
export interface Attachment {
  type: 'attachment';
  name: string;
  content: Input;
  view?: Selection;
  /** Set when it came as a link. */
  url?: string;
}

export type RequestPart = TextPart | Attachment;

export interface FolderRequest {
  /** As the user gave them: folders, or more documents than one request takes. */
  names: string[];
  walk: Walk;
  /** Reaches these files and no others. */
  files: Files;
}

export interface TurnRequest {
  parts: RequestPart[];
  /** Fail when a picture that the user attached or named is withheld. */
  requireImages: boolean;
  options?: QuestionOptions;
  /** `options.schema`, compiled. */
  format?: AnswerFormat;
  /** Files that are searched for the question, and of which the model gets what bears on it. */
  folder?: FolderRequest;
  /** The agents that asked one another on the way here. */
  via?: string[];
  /** It repeats the conversation's last question, and takes that turn's place in prompts. */
  isRetry?: boolean;
  /** An earlier answer, which only needs its evidence. No model is asked. */
  answered?: { data: unknown };
  /** It asks for a description on behalf of a model that cannot see, so the answer is never declined. */
  isDescription?: boolean;
  /** Stop before the first request. */
  dryRun?: boolean;
}

/** All that a turn needs of a model. A test scripts `ask`. */
export interface TurnModel
  extends Pick<Model, 'key' | 'capabilities' | 'probe' | 'pull' | 'ask' | 'explain' | 'quote'> {
  readonly describer?: TurnModel;
}

export interface TurnSetting {
  model: TurnModel;
  loader: ImageLoader;
  /** Without it, a file that the text names is never opened. */
  files?: Files;
  /** Called before each request, since an MCP server's tools may change. It gets the turn's messages. */
  tools?(messages: Message[]): Promise<Tool[]>;
  /** The user's system prompt, and mur's own instructions. */
  system?: { own: string; guidance: string };
  /** The conversation's earlier turns; of a very long one, the last. */
  history?: TurnRecord[];
  /** The turns before those: how many, and the one that holds a picture. */
  older?: { count: number; withPicture(id: string): TurnRecord | undefined };
  /** When the user sent the message. The model is told, where this is set. */
  sentAt?: Date;
  maxSteps: number;
  timeoutSecs: number;
  signal?: AbortSignal;
  onEvent?(event: TurnEvent): void;
  /** Called after each change. `snapshot` gives the record so far, to be kept in case the process is killed. */
  onChange?(snapshot: () => TurnRecord): void;
  /** Called with the hash of each file whose text a tool may cache, so that the text can be deleted with the turn. */
  onRead?(sha256: string): void;
  /** Called with the exact bytes of each new picture, whenever a request is planned. */
  onFitted?(image: ImageRef, fit: Fit): void;
}

export type TurnEvent =
  | Extract<Progress, { type: 'progress' }>
  | { type: 'notice'; notice: Notice }
  | { type: 'text'; text: string }
  /** The text so far is void: its stream broke, and another has begun. */
  | { type: 'restart' }
  /** The text so far was only a remark on the way to this call. */
  | { type: 'tool'; callId: string; name: string; subject: string; view?: View }
  | { type: 'tool-failed'; callId: string; failure: ToolFailure }
  /** The model has put a picture into its reply. */
  | { type: 'output'; output: Output }
  /** A picture has come, or its status has changed. */
  | ({ type: 'receipt' } & Shown);

export interface ToolFailure {
  /** Empty when a picture's receipt gives the cause. */
  text: string;
  grant?: Grant;
}

/** A receipt, and what it takes to show the picture beside it. */
export interface Shown {
  receipt: Receipt;
  /** The stored original, and the part of it that was asked for. */
  sha256?: string;
  view?: View;
}

/** A picture that a server refused when it was sent alone. */
export interface RefusedImage {
  id: string;
  model: string;
  detail: string;
}

/** All that a turn leaves, for its user and for the turns after it. Stored as JSON: see agent/store/record-format.ts. */
export interface TurnRecord {
  /** The reply. Empty when there is an `error`. */
  text: string;
  /** The answer as JSON, when a schema was given. */
  data?: unknown;
  evidence?: Evidence;
  searched?: SearchReport;
  sources?: AnswerSource[];
  /** The built-in model declined. `text` is then mur's own, and `guess` is what the model said. */
  unsure?: true;
  guess?: string;
  /** What was shown of an answer that broke off. */
  partialText?: string;
  error?: Failure;
  images: Receipt[];
  notices: Notice[];
  usage: Usage;
  messages: Message[];
  refusedImages: RefusedImage[];
  /** mur's own words on what the user attached or named and the model did not get. */
  missing?: string;
  /** Whether the model got a picture or a file. */
  delivered: boolean;
  /** The paths of the pictures that the text names, and that the turn ended without opening. */
  unopened?: string[];
  /** It would make later turns fail too, so their prompts have a note in its place. */
  excluded?: true;
  /** The failed turns just before it made it fail until they were left out. */
  excludesFailed?: true;
  /** Its model got no secrets, so its files were masked as they were read. */
  masked?: true;
  /** It is a retry of the turn before it. */
  replacesLast?: true;
  /** `messages` lack the text of files with a password. A running agent has them whole, under this id. */
  copyId?: string;
}
