// What starts turns: sending the draft, asking again, editing and granting.

import { batch, computed } from '@preact/signals';
import { fieldsOf, textIn } from '../../fields.ts';
import { postGrant, postPassword, postTable, postTurn, type Route } from '../server/calls.ts';
import { asMessage, attachmentsIn, checkReadable, release } from './attachments.ts';
import { type Draft, discardDraft, draft, draftAt, draftKey, keyOf, messageOf, saveDraft } from './draft.ts';
import { go, place } from './route.ts';
import { rowFilesOf } from './row-files.ts';
import { asking, isSending } from './sending.ts';
import { addRows } from './table-actions.ts';
import { lastId, type ThreadTable, type ThreadTurn, tables } from './thread.ts';
import { keepFiles, rowOf, upload } from './uploads.ts';

/** The table whose question the draft changes. */
const editedTable = computed(() => tables.value.find(({ id, question }) => question && id === draft.value.edits));

export const canSend = computed(() => {
  const { text, attachments, fields } = draft.value;
  return !isSending.value && Boolean(editedTable.value ? fields?.trim() : text.trim() || attachments.length);
});

export async function send(): Promise<void> {
  if (!canSend.value) return;
  const table = editedTable.value;
  if (table) await asking((signal) => changeTable(table, signal), true);
  else if (isRowEach(draft.value)) await asking(createTable, true);
  else await asking(sendMessage);
}

export function askAgain(turn: ThreadTurn): Promise<void> {
  return asking(() => repeat(place.value, turn));
}

/** With a `password`, their locked files are tried with that. */
export function askAllAgain(all: ThreadTurn[], password?: string): Promise<void> {
  const here = place.value;
  const rows = all.flatMap(({ rowId }) => rowId ?? []);
  const table = tables.value.find((it) => it.question && it.rows.some(({ id }) => rows.includes(id)));
  return asking(async () => {
    if (password) await postPassword(here, password);
    if (table) await postTable(here.agent, 'ask-rows', { table: table.id, rows });
    else for (const turn of all) await repeat(here, turn);
  });
}

export function grantAndAskAgain(turn: ThreadTurn, path: string): Promise<void> {
  const here = place.value;
  return asking(async () => {
    await postGrant(here.agent, turn.id, path);
    await repeat(here, turn);
  });
}

export function edit(turn: ThreadTurn): void {
  const key = keyOf(place.value, 'edit');
  discardDraft(key);
  saveDraft(key, { ...questionOf(turn), attachments: attachmentsIn(turn.asked), edits: turn.id });
}

/** The draft as it is now, and where it goes. `clear` is for when the agent has it. Until then it can be sent again. */
function takeDraft(): { written: Draft; to: Route; clear(): void } {
  const [from, written, key] = [place.value, draft.value, draftKey.value];
  const to = { ...from, context: from.context || crypto.randomUUID() };
  const clear = (): void => {
    const added = draftAt(key).attachments.filter(({ id }) => !written.attachments.some((sent) => sent.id === id));
    batch(() => {
      saveDraft(key, undefined);
      saveDraft(written.edits ? key : keyOf(to), { text: '', attachments: added });
      if (!from.context && place.value === from) go(to, { replace: true });
    });
  };
  return { written, to, clear };
}

async function sendMessage(): Promise<void> {
  const { written, to, clear } = takeDraft();
  const replace = Boolean(written.edits) && written.edits === lastId.value;
  await postTurn(to, { ...messageOf(written), replace, ...(await asMessage(written.attachments)) });
  written.attachments.forEach(release);
  clear();
}

async function createTable(signal: AbortSignal): Promise<void> {
  const { written, to, clear } = takeDraft();
  await checkReadable(written.attachments);
  const table = crypto.randomUUID();
  const attachments = await rowFilesOf(to.agent, table, written.attachments);
  const [first, rest] = [attachments.slice(0, 1), attachments.slice(1)];
  const request = { table, context: to.context, rows: attachments.map(rowOf) };
  await postTable(to.agent, 'create-table', request, { ...messageOf(written), ...(await asMessage(first)) });
  written.attachments.filter((it) => !rest.includes(it)).forEach(release);
  keepFiles(to, rest);
  clear();
  await upload(to, table, rest, signal);
}

/** Files that are attached to the new question become rows. */
async function changeTable(table: ThreadTable, signal: AbortSignal): Promise<void> {
  const { written, to, clear } = takeDraft();
  await postTable(to.agent, 'change-question', { table: table.id }, messageOf(written));
  const files = await rowFilesOf(to.agent, table.id, written.attachments);
  await addRows(to, table, files);
  written.attachments.filter((it) => !files.includes(it)).forEach(release);
  clear();
  await upload(to, table.id, files, signal);
}

async function repeat(at: Route, turn: ThreadTurn): Promise<unknown> {
  if (turn.id === lastId.value) return postTurn(at, { retry: true });
  const lost = turn.asked.flatMap((part) => ('filename' in part && !part.sha256 ? part.filename : []));
  if (lost.length) throw new Error(`${lost.join(', ')} did not arrive the first time. Attach it again.`);
  const attachments = attachmentsIn(turn.asked);
  const files = await asMessage(attachments);
  attachments.forEach(release);
  return postTurn(at, { ...messageOf(questionOf(turn)), standalone: turn.standalone, ...files });
}

function isRowEach({ fields, together, attachments }: Draft): boolean {
  return Boolean(fields?.trim()) && attachments.length > 0 && !together;
}

function questionOf(turn: ThreadTurn): Omit<Draft, 'attachments'> {
  const { schema, options, standalone } = turn;
  const together = Boolean(schema) && !standalone;
  // The page has no control for evidence, which is on whenever there are fields.
  return { ...options, evidence: undefined, text: textIn(turn), fields: fieldsOf(schema), together };
}
