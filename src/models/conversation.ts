// A conversation as it is stored: plain data, appended to and never rewritten, and richer than any prompt.

import { isObject } from '../base/json-schema.ts';
import type { Grant } from '../image/unshowable.ts';
import type { PageExcerpt } from '../media/join-pages.ts';
import type { Omission } from '../media/omissions.ts';
import type { Output } from '../media/output.ts';
import type { PageRange } from '../media/page-ranges.ts';
import { type ImageRef, isWithheld, type Picture } from '../media/picture.ts';
import type { SentReceipt } from '../media/receipt.ts';

export interface TextPart {
  type: 'text';
  text: string;
  /** The same without the names of files, for a model that would answer from a name. */
  nameless?: string;
  /** The file that it was read from, under the entitlements. */
  path?: string;
  /** The pages' own text in it, where a search found them. */
  excerpt?: string;
}

export interface PicturePart {
  type: 'picture';
  picture: Picture;
  /** Where an attachment's `file:` link led, or the file that an output was drawn from. */
  path?: string;
  /** Set when the model has put the picture into its reply. */
  output?: Pick<Output, 'marks' | 'note'>;
  /** It came with more pictures than one request takes, so only its id was sent. */
  overBudget?: true;
  /** It came with too many bytes of other pictures, and was shrunk to this. Later requests repeat those bytes. */
  maxBytes?: number;
  /** Of a video: how many of its key frames there was room for. Later requests repeat those. */
  maxFrames?: number;
  /** What another model saw in it, for one that cannot see. */
  description?: Description;
  /** OCR's text of it, for a model that reads poorly. Empty when that would not help. Stored under this name. */
  print?: string;
  /** The file's own text of the one page or region that this shows, for a model that cannot see. */
  ownText?: OwnText;
  /** Set when the picture is the first page of a document that is asked about whole. */
  document?: DocumentPages;
  /** Set for a file that is read and not drawn. `picture` then stands for the file, and has no size. */
  contents?: SentContents;
}

export interface SentContents {
  /** Of its pages. */
  count: number;
  /** The pages that the user chose. Without it, all. */
  ranges?: PageRange[];
  /** In reading order. */
  items: FileItem[];
  omissions: Omission[];
  /** The user did not attach it again: these passages match a later question. */
  isFollowUp?: true;
}

export type FileItem =
  | Passage
  /** Text for which there was no room. */
  | { type: 'gap'; page: number }
  | { type: 'child'; page: number; part: PicturePart }
  /** A child that the file shows once more. */
  | { type: 'repeat'; page: number; name: string };

export interface Passage extends PageExcerpt {
  type: 'passage';
  /** From 0, for the one that is wanted most. */
  rank: number;
}

export interface FilePart extends PicturePart {
  picture: ImageRef;
  contents: SentContents;
}

export interface DocumentPages {
  count: number;
  /** The pages that the user chose. Without it, all. */
  ranges?: PageRange[];
  /** The pages that go as pictures, and those that go as text. The most wanted come first, so a plan cuts the end. */
  shown: number[];
  texts: PageExcerpt[];
  /** Its pages have not been read and ranked yet. */
  isUnranked?: true;
  /** The user did not attach it again: these pages match a later question. */
  isFollowUp?: true;
}

export type OwnText = Pick<DocumentPages, 'count' | 'texts'>;

export interface DocumentPart extends PicturePart {
  picture: ImageRef;
  document: DocumentPages;
}

export interface Description {
  text: string;
  receipt: SentReceipt;
}

export type Content = TextPart | PicturePart;

export interface ToolCall {
  type: 'tool-call';
  id: string;
  name: string;
  /** `undefined` when the model wrote something that is not JSON. */
  args: unknown;
}

/** A provider's own record of a model's thinking, to be handed back untouched to that model alone. */
export interface Reasoning {
  type: 'reasoning';
  block: Record<string, unknown>;
  /** A digest of all that the model had read, for an API that refuses the block after any other history. */
  boundTo?: string;
}

export interface UserMessage<Part = Content> {
  role: 'user';
  parts: Part[];
}

export interface AssistantMessage {
  role: 'assistant';
  /** A digest of the server and the model that wrote it. */
  author?: string;
  parts: (TextPart | ToolCall | Reasoning)[];
}

export interface ToolMessage<Part = Content> {
  role: 'tool';
  callId: string;
  isError: boolean;
  /** What would lift a refusal. It is for the user, and no model gets it. */
  grant?: Grant;
  /** The files whose content it holds. */
  paths?: string[];
  parts: Part[];
}

export type Message<Part = Content> = UserMessage<Part> | AssistantMessage | ToolMessage<Part>;

export function textPart(text: string): TextPart {
  return { type: 'text', text };
}

/** mur's own words to the model. A model that takes them for things to describe does not get them. */
export function notePart(text: string): TextPart {
  return { type: 'text', text: `[${text}]`, nameless: '' };
}

export function picturePart(picture: Picture): PicturePart {
  return { type: 'picture', picture };
}

export function textOf(parts: readonly { type: string; text?: string }[], separator = '\n'): string {
  return parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join(separator);
}

export function callsOf({ parts }: AssistantMessage): ToolCall[] {
  return parts.filter((part) => part.type === 'tool-call');
}

export function isFilePart(part: Content): part is FilePart {
  return part.type === 'picture' && part.contents !== undefined;
}

/** Whether some or all of its text is missing. */
export function isLeftOut(item: FileItem): boolean {
  return item.type === 'gap' || (item.type === 'passage' && Boolean(item.isPart));
}

/** Each file is followed by those inside it. */
export function picturesOf(message: Message): PicturePart[] {
  return message.role === 'assistant' ? [] : message.parts.flatMap(withChildren);
}

export function withChildren(part: Content): PicturePart[] {
  if (part.type === 'text') return [];
  const items = part.contents?.items ?? [];
  return [part, ...items.flatMap((item) => (item.type === 'child' ? withChildren(item.part) : []))];
}

/** The text that goes with a picture or in its place, without any words of ours. */
export function textsOf({ print, document, contents }: PicturePart): string[] {
  const excerpts = document?.texts ?? contents?.items.filter((item) => item.type === 'passage') ?? [];
  return print === undefined ? excerpts.map(({ text }) => text) : [print];
}

/** The sound pictures, in order. */
export function imageRefsIn(messages: Message[]): ImageRef[] {
  return messages.flatMap(picturesOf).flatMap(({ picture }) => (isWithheld(picture) ? [] : picture));
}

export function documentsIn(messages: Message[]): DocumentPart[] {
  return messages.flatMap(picturesOf).filter((part): part is DocumentPart => part.document !== undefined);
}

export function mapPictures(messages: Message[], change: (part: PicturePart) => PicturePart): Message[] {
  const deeply = (part: PicturePart): PicturePart => {
    const changed = change(part);
    const { contents } = changed;
    if (!contents) return changed;
    const items = contents.items.map((item) => (item.type === 'child' ? { ...item, part: deeply(item.part) } : item));
    return { ...changed, contents: { ...contents, items } };
  };
  return messages.map((message) =>
    message.role === 'assistant'
      ? message
      : { ...message, parts: message.parts.map((part) => (part.type === 'picture' ? deeply(part) : part)) },
  );
}

export function reasoningOf({ parts }: AssistantMessage): Reasoning[] {
  return parts.filter((part) => part.type === 'reasoning');
}

/** For an API that takes arguments only as an object. */
export function argumentsOf({ args }: ToolCall): Record<string, unknown> {
  return isObject(args) ? args : {};
}
