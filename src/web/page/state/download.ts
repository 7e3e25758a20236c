import type { SheetKind } from '../../api.ts';
import { postSheet } from '../server/calls.ts';
import { attempt } from './faults.ts';
import { agentName } from './route.ts';
import type { ThreadTurn } from './thread.ts';

/** Until the browser has begun to save the file. */
const KEPT_MS = 60_000;

export function downloadSheet(rows: ThreadTurn[], kind: SheetKind): Promise<void> {
  return attempt(async () => {
    const ids = rows.map(({ id }) => id);
    const href = URL.createObjectURL(await postSheet(agentName.value, ids, kind));
    Object.assign(document.createElement('a'), { href, download: `${agentName.value}.${kind}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  });
}
