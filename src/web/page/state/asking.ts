// What starts turns: sending the draft, asking again, editing and granting.

import { computed } from '@preact/signals';
import { fieldsOf, textIn } from '../../fields.ts';
import { postGrant, postPassword, postTable, postTurn, type Route } from '../server/calls.ts';
import { asMessage, attachmentsIn, checkReadable, release } from './attachments.ts';
import { clearSent, deliver, takeDraft } from './delivery.ts';
import { beginEdit, type Draft, draft, messageOf } from './draft.ts';
import { place } from './route.ts';
import { rowFilesOf } from './row-files.ts';
import { asking, isSending } from './sending.ts';
import { addRows } from './table-actions.ts';
import { lastId, type ThreadTable, type ThreadTurn, tables } from './thread.ts';
import { rowOf, upload } from './uploads.ts';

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
  beginEdit(turn.id, () => ({ ...questionOf(turn), attachments: attachmentsIn(turn.asked) }));
}

async function sendMessage(): Promise<void> {
  const [written, sent] = [draft.value, takeDraft()];
  const replace = Boolean(written.edits) && written.edits === lastId.value;
  const message = { ...messageOf(written), replace, ...(await asMessage(written.attachments)) };
  await deliver(sent, () => postTurn(sent.to, message, sent.id));
}

async function createTable(signal: AbortSignal): Promise<void> {
  const [written, sent] = [draft.value, takeDraft()];
  const { to, id: table } = sent;
  await checkReadable(written.attachments);
  const attachments = await rowFilesOf(to.agent, table, written.attachments);
  const [first, rest] = [attachments.slice(0, 1), attachments.slice(1)];
  const request = { table, context: to.context, rows: attachments.map(rowOf) };
  const message = { ...messageOf(written), ...(await asMessage(first)) };
  await deliver({ ...sent, rows: rest }, () => postTable(to.agent, 'create-table', request, message, sent.id));
  await upload(to, table, rest, signal);
}

/** Files that are attached to the new question become rows. */
async function changeTable(table: ThreadTable, signal: AbortSignal): Promise<void> {
  const [written, sent] = [draft.value, takeDraft()];
  const { to } = sent;
  await postTable(to.agent, 'change-question', { table: table.id }, messageOf(written));
  const files = await rowFilesOf(to.agent, table.id, written.attachments);
  await addRows(to, table, files);
  clearSent({ ...sent, rows: files });
  await upload(to, table.id, files, signal);
}

async function repeat(at: Route, turn: ThreadTurn): Promise<unknown> {
  if (turn.id === lastId.value) return postTurn(at, { retry: true });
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
