// Pictures whose turns are gone, because the database was emptied, deleted or replaced by an older copy.
// One stand-in turn holds them, so `history` lists them, and `retention` and `forget` delete them like any others.
import { count } from '../../base/format.ts';
import { NO_USAGE } from '../../models/adapter.ts';
import type { AgentFolder } from '../folder.ts';
import type { StoredTurn } from './turn.ts';

/** The id of that turn, and of its conversation. */
export const LOST = 'lost-conversations';

const CAUSE = 'was emptied, deleted or replaced, and conversations were lost';

export function lostTurn(updatedAt: Date): StoredTurn {
  const error = { code: 'internal', message: `The database ${CAUSE}. Their pictures are kept with this one.` } as const;
  const nothing = {
    text: '',
    images: [],
    usage: NO_USAGE,
    notices: [],
    messages: [],
    refusedImages: [],
    delivered: false,
  };
  return {
    id: LOST,
    contextId: LOST,
    state: 'failed',
    updatedAt: updatedAt.toISOString(),
    asked: { messageId: LOST, parts: [{ text: 'Lost conversations' }] },
    record: { ...nothing, error, excluded: true },
  };
}

export function lossWarning(folder: AgentFolder, pictures: number): string {
  const left = pictures ? ` They left ${count(pictures, 'picture')}.` : '';
  const remedy = `Stop the agent and restore a backup, or give them up with: mur agent forget ${folder.name} ${LOST}`;
  return `${folder.file('conversations.db')} ${CAUSE}.${left}\n${remedy}`;
}

export function erasedWarning(folder: AgentFolder): string {
  return `${folder.file('conversations.db')} ${CAUSE}. Retention has deleted their pictures.`;
}

export function detachedWarning(folder: AgentFolder): string {
  const cause = `${folder.file('conversations.db')} was emptied, deleted or replaced while the agent ran`;
  return `${cause}, so new turns will be lost.\nRestart it with: mur agent restart ${folder.name}`;
}
