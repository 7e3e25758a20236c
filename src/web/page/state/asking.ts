// What starts and stops turns: sending the draft, asking again, editing and granting.

import { batch, computed, signal } from '@preact/signals';
import type { MessageOptions } from '../../api.ts';
import { fieldsOf, textIn } from '../../fields.ts';
import { postCancel, postGrant, postTurn, type Route } from '../server/calls.ts';
import { type Attachment, asMessage, attachmentOf, attachmentsIn, release } from './attachments.ts';
import { listLoader } from './conversations.ts';
import { type Draft, discardDraft, draft, draftAt, draftKey, keyOf, saveDraft } from './draft.ts';
import { attempt } from './faults.ts';
import { go, place } from './route.ts';
import { lastId, runningId, type ThreadTurn, threadLoader, turns } from './thread.ts';

/** An agent lets 256 turns wait. */
const MAX_ROWS = 200;

/** Present while something is on its way to the agent. Aborting it holds back the rest of a pile of files. */
const sending = signal<{ controller: AbortController; isPile: boolean }>();
export const isSending = computed(() => Boolean(sending.value));
/** A quick model may have answered each file of a pile before the next has arrived. */
export const canStop = computed(() => Boolean(runningId.value || sending.value?.isPile));
export const canSend = computed(
  () => !isSending.value && Boolean(draft.value.text.trim() || draft.value.attachments.length),
);

export function send(): Promise<void> {
  return canSend.value ? asking(sendDraft, isRowEach(draft.value)) : Promise.resolve();
}

export function askAgain(turn: ThreadTurn): Promise<void> {
  return asking(() => repeat(place.value, turn));
}

export function askAllAgain(all: ThreadTurn[]): Promise<void> {
  const here = place.value;
  // The conversation's last turn is retried in its place, which works only while it is the last.
  const ordered = all.toSorted((a, b) => Number(b.id === lastId.value) - Number(a.id === lastId.value));
  return asking(async (signal) => {
    for (const turn of ordered) if (!signal.aborted) await repeat(here, turn);
  }, all.length > 1);
}

export function grantAndAskAgain(turn: ThreadTurn, path: string): Promise<void> {
  const here = place.value;
  return asking(async () => {
    await postGrant(here.agent, turn.id, path);
    await repeat(here, turn);
  });
}

/** Asks about more files what `row` was asked. */
export function addRows(row: ThreadTurn, files: File[]): Promise<void> {
  const here = place.value;
  return asking(async (signal) => {
    refuseTooMany(files);
    for (const file of files) if (!signal.aborted) await askLike(here, row, [attachmentOf(file)]);
  }, true);
}

/** With the files of all of `rows`. */
export function edit(turn: ThreadTurn, rows = [turn]): void {
  const key = keyOf(place.value, 'edit');
  discardDraft(key);
  saveDraft(key, {
    ...questionOf(turn),
    attachments: rows.flatMap(({ asked }) => attachmentsIn(asked)),
    edits: turn.id,
  });
}

/** The last goes first, so that none starts when the one before it ends. */
export function stop(): Promise<void> {
  sending.value?.controller.abort();
  const { agent } = place.value;
  const running = turns.value?.filter(({ state }) => state === 'running') ?? [];
  return attempt(async () => {
    for (const { id } of running.toReversed()) await postCancel(agent, id);
  });
}

export function reload(): Promise<unknown> {
  return Promise.all([threadLoader.load(), listLoader.load()]);
}

/** One at a time, so that a double click asks once. */
async function asking(work: (signal: AbortSignal) => Promise<unknown>, isPile = false): Promise<void> {
  if (sending.value) return;
  const controller = new AbortController();
  sending.value = { controller, isPile };
  await attempt(async () => {
    await work(controller.signal);
    await threadLoader.load();
    void listLoader.load();
  });
  sending.value = undefined;
}

/** What is not sent stays in the draft, to be sent again. */
async function sendDraft(signal: AbortSignal): Promise<void> {
  const [from, written] = [place.value, draft.value];
  const to = { ...from, context: from.context || crypto.randomUUID() };
  const groups = groupsOf(written);
  const replace = Boolean(written.edits) && written.edits === lastId.value && groups.length === 1;
  let key = draftKey.value;
  for (const group of groups) {
    if (signal.aborted) return;
    await postTurn(to, { ...messageOf(written), replace, standalone: isRowEach(written), ...(await asMessage(group)) });
    group.forEach(release);
    const attachments = draftAt(key).attachments.filter(({ id }) => !group.some((sent) => sent.id === id));
    const rest = group === groups.at(-1) ? { text: '', attachments } : { ...written, attachments };
    batch(() => {
      saveDraft(key, undefined);
      if (!written.edits) key = keyOf(to);
      saveDraft(key, rest);
      if (!from.context && place.value === from) go(to, { replace: true });
    });
  }
}

async function repeat(at: Route, turn: ThreadTurn): Promise<unknown> {
  if (turn.id === lastId.value) return postTurn(at, { retry: true });
  const lost = turn.asked.flatMap((part) => ('filename' in part && !part.sha256 ? part.filename : []));
  if (lost.length) throw new Error(`${lost.join(', ')} did not arrive the first time. Attach it again.`);
  return askLike(at, turn, attachmentsIn(turn.asked));
}

async function askLike(at: Route, turn: ThreadTurn, attachments: Attachment[]): Promise<unknown> {
  const files = await asMessage(attachments);
  attachments.forEach(release);
  return postTurn(at, { ...messageOf(questionOf(turn)), standalone: turn.standalone, ...files });
}

/** The text, the fields and the options of a draft, without what only the composer needs. */
function messageOf({
  attachments,
  together,
  edits,
  fields,
  ...rest
}: Partial<Draft>): MessageOptions & { text?: string } {
  return { ...rest, fields: fields?.trim() };
}

function isRowEach({ fields, together, attachments }: Draft): boolean {
  return Boolean(fields?.trim()) && attachments.length > 0 && !together;
}

/** The files of each message that the draft makes. */
function groupsOf(written: Draft): Attachment[][] {
  const { attachments } = written;
  if (!isRowEach(written)) return [attachments];
  refuseTooMany(attachments);
  return attachments.map((attachment) => [attachment]);
}

function refuseTooMany(files: unknown[]): void {
  if (files.length <= MAX_ROWS) return;
  throw new Error(`The page takes ${MAX_ROWS} files at a time. For a whole folder, use \`mur look --each\`.`);
}

function questionOf(turn: ThreadTurn): Omit<Draft, 'attachments'> {
  const { schema, options, standalone } = turn;
  const together = Boolean(schema) && !standalone;
  // The page has no control for evidence, which is on whenever there are fields.
  return { ...options, evidence: undefined, text: textIn(turn), fields: fieldsOf(schema), together };
}
