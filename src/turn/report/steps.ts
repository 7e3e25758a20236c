// A turn as a person follows it: remarks, calls and pictures in order. The chat and the page both draw this,
// so it is pure, and runs in a browser too.

import type { Failure } from '../../base/errors.ts';
import { isObject } from '../../base/json-schema.ts';
import { callsOf, picturesOf, type ToolCall, type ToolMessage, textOf } from '../../models/conversation.ts';
import { isWithheld, type Picture, turnFailed, type View } from '../../vision/picture.ts';
import type { Receipt } from '../../vision/receipt.ts';
import { parseSpan } from '../../vision/video/span.ts';
import type { Shown, ToolFailure, TurnEvent, TurnRecord } from '../types.ts';

const MAX_SUBJECT_LENGTH = 300;
const MAX_FAILURE_LENGTH = 1000;
const FILE_TOOLS = ['read_file', 'view_image'];

type EventOf<Type> = Extract<TurnEvent, { type: Type }>;

export type ToolStep = EventOf<'tool'> & { failure?: ToolFailure };

export type Step =
  | EventOf<'text' | 'receipt' | 'notice'>
  | ToolStep
  /** mur's words in place of an answer of the built-in model, which is the `guess`. */
  | { type: 'declined'; text: string; guess: string }
  | { type: 'failure'; text: string; canceled: boolean };

/** The steps of a running turn after one more event. Those that it does not touch stay the same objects. */
export function advanced(steps: Step[], event: TurnEvent): Step[] {
  const last = steps.at(-1);
  switch (event.type) {
    case 'text':
      return last?.type === 'text' ? steps.with(-1, { ...last, text: last.text + event.text }) : [...steps, event];
    case 'restart':
      return last?.type === 'text' ? steps.slice(0, -1) : steps;
    case 'receipt': {
      const at = steps.findIndex((step) => step.type === 'receipt' && isSame(step.receipt, event.receipt));
      const all = at < 0 ? [...steps, event] : steps.with(at, event);
      const receipts = all.flatMap((step) => (step.type === 'receipt' ? step.receipt : []));
      return all.filter((step) => step.type !== 'receipt' || !isSuperseded(step.receipt, receipts));
    }
    case 'tool-failed': {
      // Some servers number the calls of each reply anew.
      const call = steps.findLast((step) => step.type === 'tool' && step.callId === event.callId);
      return steps.map((step) => (step === call ? { ...step, failure: event.failure } : step));
    }
    case 'progress':
      return steps;
    default:
      return [...steps, event];
  }
}

/** The steps of a turn that has ended. */
export function stepsOf(record: TurnRecord): Step[] {
  const { messages, images, notices, error } = record;
  const untold = new Set(images);
  const told = (picture: Picture): Step[] =>
    images
      .filter((receipt) => isSame(receipt, picture) && untold.delete(receipt))
      .map((receipt) => ({ type: 'receipt', ...shownOf(receipt, picture) }));

  let steps: Step[] = [];
  for (const message of messages) {
    if (message.role === 'tool' && message.isError) steps = advanced(steps, failedCall(message));
    if (message.role !== 'assistant') steps.push(...picturesOf(message).flatMap(({ picture }) => told(picture)));
    else if (callsOf(message).length) {
      steps.push(...said(textOf(message.parts, '').trim()), ...callsOf(message).map(stepOfCall));
    }
  }
  return [
    ...steps,
    ...[...untold].map((receipt): Step => ({ type: 'receipt', receipt })),
    ...replyOf(record),
    ...notices.map((notice): Step => ({ type: 'notice', notice })),
    ...failed(error),
  ];
}

/** The steps at the end, after the notices that came on the way, which no record keeps. */
export function concluded(live: Step[], final: Step[]): Step[] {
  return [...live.filter(({ type }) => type === 'notice'), ...final];
}

/** The last steps of a turn whose record cannot be had: what was heard of it, with no picture still on its way. */
export function brokenOff(live: Step[], failure?: Failure): Step[] {
  const heard = live
    .filter(({ type }) => type !== 'notice')
    .map(
      (step): Step =>
        step.type === 'receipt' && step.receipt.status === 'ready'
          ? { type: 'receipt', receipt: turnFailed(step.receipt) }
          : step,
    );
  return [...heard, ...failed(failure)];
}

export function shownOf(receipt: Receipt, picture: Picture): Shown {
  return isWithheld(picture) ? { receipt } : { receipt, sha256: picture.sha256, view: picture.view };
}

export function stepOfCall({ id, name, args }: ToolCall): EventOf<'tool'> {
  return { type: 'tool', callId: id, name, subject: subjectOf(args), view: viewIn(args) };
}

export function failedCall({ callId, parts, grant }: Omit<ToolMessage, 'role'>): EventOf<'tool-failed'> {
  return { type: 'tool-failed', callId, failure: { text: textOf(parts).slice(0, MAX_FAILURE_LENGTH), grant } };
}

/** The page, the time and the region that a call asks for, as far as they are numbers. */
function viewIn(args: unknown): View | undefined {
  if (!isObject(args)) return undefined;
  const { x, y, width, height } = isObject(args.region) ? args.region : {};
  const isRegion = isNumber(x) && isNumber(y) && isNumber(width) && isNumber(height);
  const view = {
    page: isNumber(args.page) ? args.page : undefined,
    at: parseSpan(String(args.at)),
    region: isRegion ? { x, y, width, height } : undefined,
  };
  return view.page || view.at || view.region ? view : undefined;
}

function isNumber(value: unknown): value is number {
  return typeof value === 'number';
}

/** What a call is about. Not just any argument: one may be a password that the model types into a page. */
function subjectOf(args: unknown): string {
  const subject = isObject(args) && (args.path ?? args.id ?? args.url ?? args.agent);
  return typeof subject === 'string' ? subject.slice(0, MAX_SUBJECT_LENGTH) : '';
}

/** A refusal needs no ✗ when another call has delivered the picture, or has said more about the same file. */
export function isSuperseded(receipt: Receipt, all: Receipt[]): boolean {
  if (receipt.status !== 'withheld') return false;
  const { id, name, source, reason } = receipt;
  const others = all.filter((other) => other !== receipt && other.name === name);
  const sent = others.filter(({ status }) => status !== 'withheld');
  if (id && sent.some((other) => other.id === id)) return true;
  // Other sources give one name to different pictures.
  if (!FILE_TOOLS.includes(source)) return false;
  if (id) return reason === 'turn-failed' && sent.length > 0;
  return others.some((other) => other.id || all.indexOf(other) > all.indexOf(receipt));
}

/** The model's own words. What mur put before them, or in their place, repeats the receipts and notices. */
function replyOf({ messages, text, guess, partialText, error, images, notices }: TurnRecord): Step[] {
  const last = messages.at(-1);
  if (error) return said(partialText ?? '');
  if (guess !== undefined) return [{ type: 'declined', text, guess }];
  if (last?.role === 'assistant') return said(textOf(last.parts, '').trim());
  const isExplained = images.length > 0 || notices.some(({ kind }) => kind === 'file-not-shown');
  return isExplained ? [{ type: 'notice', notice: { kind: 'model-not-asked' } }] : said(text);
}

function failed(failure?: Failure): Step[] {
  return failure ? [{ type: 'failure', text: failure.message, canceled: failure.code === 'canceled' }] : [];
}

function said(text: string): Step[] {
  return text ? [{ type: 'text', text }] : [];
}

function isSame(a: { id?: string; name: string }, b: { id?: string; name: string }): boolean {
  return a.id === b.id && a.name === b.name;
}
