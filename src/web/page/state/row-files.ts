// The files that get a row of a table. As with `--each`, a ZIP or a mail stands for the files inside it.
import { signal } from '@preact/signals';
import { innerPath } from '../../../files/inner-path.ts';
import { typeByName } from '../../../media/file-type.ts';
import { getAttached, postOriginal } from '../server/calls.ts';
import { type Attachment, fileOf, isTooLarge } from './attachments.ts';

/** By a table's id: what its ZIPs and mails hold that got no row. It lasts until a reload. */
export const leftOutOfTables = signal<Record<string, string[]>>({});

export async function rowFilesOf(agent: string, table: string, attachments: Attachment[]): Promise<Attachment[]> {
  const files: Attachment[] = [];
  for (const attachment of attachments) {
    // A file that cannot be opened gets a row itself, whose receipt says why.
    const inner = await filesInside(agent, table, attachment).catch(() => []);
    files.push(...(inner.length ? inner : [attachment]));
  }
  return files;
}

async function filesInside(agent: string, table: string, outer: Attachment): Promise<Attachment[]> {
  if (!typeByName(outer.name)?.hasAttachments || isTooLarge(outer)) return [];
  const sha256 = await postOriginal(agent, await fileOf(outer));
  const { paths, leftOut } = await getAttached(agent, sha256);
  const { [table]: told = [] } = leftOutOfTables.value;
  if (leftOut) leftOutOfTables.value = { ...leftOutOfTables.value, [table]: [...told, `${outer.name}: ${leftOut}`] };
  return paths.map((path) => ({
    id: crypto.randomUUID(),
    name: innerPath(outer.name, path),
    inside: { sha256, path },
  }));
}
