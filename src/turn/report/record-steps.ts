// Makes steps from a turn's record and its tool calls. Apart from steps.ts, so that the page bundles no tool.

import { isObject } from '../../base/json-schema.ts';
import type { Picture, View } from '../../media/picture.ts';
import { Region } from '../../media/selection.ts';
import { parseSpan } from '../../media/video/time-range.ts';
import {
  callsOf,
  type Message,
  picturesOf,
  type ToolCall,
  type ToolMessage,
  textOf,
} from '../../models/conversation.ts';
import { displayOf } from '../../tools/table.ts';
import type { TurnRecord } from '../types.ts';
import { outputsIn } from './outputs.ts';
import { advanced, type EventOf, failed, isSame, type Step, shownOf } from './steps.ts';

const MAX_SUBJECT_LENGTH = 300;
const MAX_FAILURE_LENGTH = 1000;

/** The steps of a turn that has ended. */
export function stepsOf(record: TurnRecord): Step[] {
  const { messages, images, sources, notices, error } = record;
  const untold = new Set(images);
  const told = (picture: Picture): Step[] =>
    images
      .filter((receipt) => isSame(receipt, picture) && untold.delete(receipt))
      .map((receipt) => ({ type: 'receipt', ...shownOf(receipt, picture) }));

  const unshown = new Set(outputsIn(messages).map(({ id }) => id));
  const put = (message: Message): Step[] =>
    outputsIn([message]).flatMap((output) => (unshown.delete(output.id) ? { type: 'output', output } : []));

  let steps: Step[] = [];
  for (const message of messages) {
    if (message.role === 'tool' && message.isError) steps = advanced(steps, failedCall(message));
    if (message.role !== 'assistant')
      steps.push(...put(message), ...picturesOf(message).flatMap(({ picture }) => told(picture)));
    else if (callsOf(message).length) {
      steps.push(...said(textOf(message.parts, '').trim()), ...callsOf(message).map(stepOfCall));
    }
  }
  return [
    ...steps,
    ...[...untold].map((receipt): Step => ({ type: 'receipt', receipt })),
    ...replyOf(record),
    ...(sources?.length ? [{ type: 'sources', sources } as const] : []),
    ...notices.map((notice): Step => ({ type: 'notice', notice })),
    ...failed(error),
  ];
}

export function stepOfCall({ id, name, args }: ToolCall): EventOf<'tool'> {
  const display = displayOf(name);
  const given = isObject(args) ? args : {};
  const subject = display.subject.map((key) => given[key]).find((value) => typeof value === 'string') ?? '';
  const view = display.showsView ? viewIn(given) : undefined;
  return { type: 'tool', callId: id, name, subject: subject.slice(0, MAX_SUBJECT_LENGTH), view };
}

export function failedCall({ callId, parts, grant }: Omit<ToolMessage, 'role'>): EventOf<'tool-failed'> {
  return { type: 'tool-failed', callId, failure: { text: textOf(parts).slice(0, MAX_FAILURE_LENGTH), grant } };
}

/** A call is shown before its arguments are checked, so a malformed one is left out. */
function viewIn({ page, at, region }: Record<string, unknown>): View | undefined {
  const view = {
    page: typeof page === 'number' ? page : undefined,
    at: parseSpan(String(at)),
    region: Region.safeParse(region).data,
  };
  return view.page || view.at || view.region ? view : undefined;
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

function said(text: string): Step[] {
  return text ? [{ type: 'text', text }] : [];
}
