// A table's files on their way to the agent. The agent has a row for each before the upload, and the browser keeps
// each until it has arrived. So a stop or a reload loses none.
import type { RowName } from '../../api.ts';
import { postStop, postTable, type Route } from '../server/calls.ts';
import { type Attachment, asMessage, release } from './attachments.ts';
import { draftAt, keyOf, saveDraft } from './draft.ts';

/** Each has the id of its row. */
export function waitingFiles(at: Route): Attachment[] {
  return draftAt(keyOf(at, 'rows')).attachments;
}

export function keepFiles(at: Route, files: Attachment[]): void {
  const others = waitingFiles(at).filter(({ id }) => !files.some((file) => file.id === id));
  saveDraft(keyOf(at, 'rows'), { text: '', attachments: [...others, ...files] });
}

export function dropFile(at: Route, rowId: string): void {
  release({ id: rowId });
  saveDraft(keyOf(at, 'rows'), { text: '', attachments: waitingFiles(at).filter(({ id }) => id !== rowId) });
}

export function rowOf({ id, name }: Attachment): RowName {
  return { id, name };
}

/** A file that the browser cannot read any more leaves its row empty, and does not hold back the others. */
export async function upload(at: Route, table: string, files: Attachment[], signal: AbortSignal): Promise<void> {
  const unreadable: string[] = [];
  for (const file of files) {
    if (signal.aborted) break;
    const message = await asMessage([file]).catch(() => undefined);
    if (message) await postTable(at.agent, 'set-file', { table, row: rowOf(file) }, message);
    else unreadable.push(file.name);
    dropFile(at, file.id);
  }
  // The file that was on its way has started a turn since the stop.
  if (signal.aborted) await postStop(at);
  if (unreadable.length)
    throw new Error(`The browser cannot read ${unreadable.join(', ')}. Press Add files, and choose it again.`);
}
