// A turn as a person follows it: remarks, calls and pictures in order. The chat and the page both draw this,
// so it is pure, and runs in a browser too.

import type { Failure } from '../../base/errors.ts';
import { isWithheld, type Picture, turnFailed } from '../../media/picture.ts';
import type { Receipt } from '../../media/receipt.ts';
import type { AnswerSource } from '../../search/result.ts';
import type { Shown, ToolFailure, TurnEvent } from '../types.ts';

const FILE_TOOLS = ['read_file', 'view_image', 'show_image'];

export type EventOf<Type> = Extract<TurnEvent, { type: Type }>;

export type ToolStep = EventOf<'tool'> & { failure?: ToolFailure };

export type Step =
  | EventOf<'text' | 'receipt' | 'notice' | 'output'>
  | ToolStep
  /** mur's words in place of an answer of the built-in model, which is the `guess`. */
  | { type: 'declined'; text: string; guess: string }
  | { type: 'sources'; sources: AnswerSource[] }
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

/** All that the model wrote in a turn, before its calls and after them. Of an answer that is data, only the JSON. */
export function answerOf({ steps = [], data }: { steps?: Step[]; data?: unknown }): string {
  const texts = steps.flatMap((step) => (step.type === 'text' ? step.text.trim() || [] : []));
  return (data === undefined ? texts : texts.slice(-1)).join('\n\n');
}

export function shownOf(receipt: Receipt, picture: Picture): Shown {
  return isWithheld(picture) ? { receipt } : { receipt, sha256: picture.sha256, view: picture.view };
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

export function failed(failure?: Failure): Step[] {
  return failure ? [{ type: 'failure', text: failure.message, canceled: failure.code === 'canceled' }] : [];
}

export function isSame(a: { id?: string; name: string }, b: { id?: string; name: string }): boolean {
  return a.id === b.id && a.name === b.name;
}
