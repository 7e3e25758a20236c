// What the user does to a table: adding, replacing and removing files, finishing it, and correcting its values.

import type { Correction } from '../../api.ts';
import { fieldsOf } from '../../fields.ts';
import { isUnfinished } from '../../table/table.ts';
import { postTable, type Route } from '../server/calls.ts';
import { type Attachment, asMessage, attachmentOf, release } from './attachments.ts';
import { beginEdit, discardDrafts } from './draft.ts';
import { attempt } from './faults.ts';
import { go, place } from './route.ts';
import { rowFilesOf } from './row-files.ts';
import { asking, isUploading, reload } from './sending.ts';
import { corrections, type ThreadRow, type ThreadTable, threadLoader, turns } from './thread.ts';
import { dropFile, keepFiles, rowOf, upload, waitingFiles } from './uploads.ts';

/** A file that is named like a row whose upload was lost goes into that row. */
export function addFiles(table: ThreadTable, chosen: File[]): Promise<void> {
  const at = place.value;
  const empty = table.rows.filter(({ last }) => !last);
  return asking(async (signal) => {
    const attachments = chosen.map((file) => {
      const index = empty.findIndex(({ name }) => name === file.name);
      const [row] = index < 0 ? [] : empty.splice(index, 1);
      if (row) dropFile(at, row.id);
      return attachmentOf(file, row?.id);
    });
    const files = await rowFilesOf(at.agent, table.id, attachments);
    attachments.filter((it) => !files.includes(it)).forEach(release);
    await addRows(at, table, files);
    await upload(at, table.id, files, signal);
  }, true);
}

export async function addRows(at: Route, table: ThreadTable, files: Attachment[]): Promise<void> {
  const rows = files.filter(({ id }) => !table.rows.some((row) => row.id === id)).map(rowOf);
  keepFiles(at, files);
  await postTable(at.agent, 'add-rows', { table: table.id, rows });
  void threadLoader.load();
}

export function replaceFile(table: ThreadTable, { id }: ThreadRow, file: File): Promise<void> {
  const at = place.value;
  return attempt(async () => {
    const message = await asMessage([attachmentOf(file, id)]);
    await postTable(at.agent, 'set-file', { table: table.id, row: { id, name: file.name } }, message);
    dropFile(at, id);
    await threadLoader.load();
  });
}

export function retryRow(table: ThreadTable, row: ThreadRow): Promise<void> {
  return attempt(async () => {
    await postTable(place.value.agent, 'ask-rows', { table: table.id, rows: [row.id] });
    await threadLoader.load();
  });
}

/** A conversation goes with its last row. */
export function removeRow(table: ThreadTable, row: ThreadRow): Promise<void> {
  const at = place.value;
  return attempt(async () => {
    await postTable(at.agent, 'remove-row', { table: table.id, row: row.id });
    dropFile(at, row.id);
    await reload();
    if (place.value !== at || turns.value?.length !== 0) return;
    discardDrafts(at);
    go({ ...at, context: '' }, { replace: true });
  });
}

export function isRowBusy({ last }: ThreadRow): boolean {
  return last ? last.state === 'running' : isUploading.value;
}

/** What `finish` would do: the rows to ask again, and the files to upload. */
export function restOf({ rows }: ThreadTable): { rows: ThreadRow[]; files: Attachment[] } {
  const empty = new Set(rows.filter(({ last }) => !last).map(({ id }) => id));
  return { rows: rows.filter(isUnfinished), files: waitingFiles(place.value).filter(({ id }) => empty.has(id)) };
}

export function finish(table: ThreadTable): Promise<void> {
  const [at, { rows, files }] = [place.value, restOf(table)];
  return asking(async (signal) => {
    await postTable(at.agent, 'ask-rows', { table: table.id, rows: rows.map(({ id }) => id) });
    await upload(at, table.id, files, signal);
  }, true);
}

/** Opens the table's question in the composer. */
export function editQuestion({ id, question }: ThreadTable): void {
  const { schema, evidence, ...options } = question?.options ?? {};
  beginEdit(id, () => ({ ...options, text: question?.text ?? '', fields: fieldsOf(schema), attachments: [] }));
}

/** Resolves once the agent has stored it. Without a `correction`, the field is the model's again. */
export async function correct({ id }: ThreadRow, field: string, correction?: Correction): Promise<void> {
  await postTable(place.value.agent, 'correct', { row: id, field, correction });
  threadLoader.dropPending();
  const { [field]: _, ...others } = corrections.value[id] ?? {};
  corrections.value = { ...corrections.value, [id]: correction ? { ...others, [field]: correction } : others };
  void threadLoader.load();
}
