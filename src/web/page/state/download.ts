import type { SheetKind } from '../../api.ts';
import { getSheet } from '../server/calls.ts';
import { attempt } from './faults.ts';
import { place } from './route.ts';
import { limit } from './thread.ts';

/** Until the browser has begun to save the file. */
const KEPT_MS = 60_000;

/** With `list`, a CSV of that list's lines. */
export function downloadSheet(table: string, kind: SheetKind, list?: string): Promise<void> {
  const { agent, context } = place.value;
  return attempt(async () => {
    const href = URL.createObjectURL(await getSheet(agent, { context, limit: limit.value, table, kind, list }));
    const download = `${list === undefined ? agent : `${agent}-${list}`}.${kind}`;
    Object.assign(document.createElement('a'), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  });
}
