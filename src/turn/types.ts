import type { Files } from '../access/files.ts';
import type { Failure } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import type { Usage } from '../models/adapter.ts';
import type { Message, TextPart } from '../models/conversation.ts';
import type { Model } from '../models/model.ts';
import type { Tool } from '../tools/tool.ts';
import type { Bytes, ImageLoader } from '../vision/image-loader.ts';
import type { View } from '../vision/picture.ts';
import type { Receipt } from '../vision/receipt.ts';
import type { AnswerFormat } from './answer/answer-format.ts';

/** A file that comes with a message, before anyone knows whether it is a picture. */
export interface Attachment {
  type: 'attachment';
  name: string;
  content: Bytes;
  view?: View;
}

/** A text file that comes with a message. The user has not named the files that it mentions. */
export interface AttachedText extends TextPart {
  filename: string;
}

export type RequestPart = TextPart | AttachedText | Attachment;

export interface TurnRequest {
  parts: RequestPart[];
  /** Fail, in place of going on, when a picture that the user attached or named is withheld. */
  requireImages: boolean;
  format?: AnswerFormat;
  /** The agents that asked one another on the way here. */
  via?: string[];
}

export type TurnEvent =
  | Progress
  | { type: 'text'; text: string }
  /** The text so far is void, because its stream broke. */
  | { type: 'restart' }
  /** The text so far was only a remark on the way to this call. */
  | { type: 'tool'; name: string; subject: string }
  /** A picture has come, or its fate has changed. */
  | ({ type: 'receipt' } & Shown);

/** A receipt, and what it takes to show the picture beside it. */
export interface Shown {
  receipt: Receipt;
  /** The stored original, and the part of it that was asked for. */
  sha256?: string;
  view?: View;
}

export interface TurnSetting {
  model: Model;
  loader: ImageLoader;
  files: Files;
  /** Asked before each request, since an MCP server's tools may change. */
  tools?(): Promise<Tool[]>;
  system: string;
  /** The conversation's completed turns; of a very long one, the last. */
  history: TurnRecord[];
  /** The turns before those: how many, and the one that holds a picture. */
  older?: { count: number; withPicture(id: string): TurnRecord | undefined };
  maxSteps: number;
  timeoutSecs: number;
  signal?: AbortSignal;
  onEvent(event: TurnEvent): void;
}

/** What a turn leaves for its user. */
export interface Outcome {
  text: string;
  /** The answer as JSON, when a schema was given. */
  data?: unknown;
  images: Receipt[];
  /** What else the user should know, such as that the answer was cut off. */
  notices: string[];
  usage: Usage;
  error?: Failure;
}

/** A picture that a server refused when it was sent alone. */
export interface Ban {
  id: string;
  model: string;
  detail: string;
}

/** What a turn leaves for the turns after it too. Stored as JSON; a change here needs a migration. */
export interface TurnRecord extends Outcome {
  messages: Message[];
  bans: Ban[];
  /** mur's own words on what the user attached or named and the model did not get. */
  missing?: string;
  /** Whether the model got a picture or a file. */
  delivered: boolean;
}
