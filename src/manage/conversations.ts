// Reading, saving and deleting an agent's conversations, whether or not it runs.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentFolder } from '../agent/folder.ts';
import { daemonOf } from '../agent/lifecycle.ts';
import { Conversations, type Summary } from '../agent/store/conversations.ts';
import { LOST } from '../agent/store/lost.ts';
import type { StoredTurn } from '../agent/store/turn.ts';
import { MurError, messageOf } from '../base/errors.ts';
import { Unshowable } from '../image/unshowable.ts';
import { savedName } from '../look/save.ts';
import { sniff } from '../media/file-type.ts';
import { type ImageRef, isWithheld } from '../media/picture.ts';
import { readStored, writeContent } from '../media/store.ts';
import { picturesOf } from '../models/conversation.ts';
import { textCache } from '../text/cache.ts';

export interface Saved {
  saved: number;
  unsaved: { name: string; fault: Unshowable }[];
}

/** The most recent first. */
export function listConversations(folder: AgentFolder): Summary[] {
  return new Conversations(folder).summaries().conversations;
}

export function readConversation(folder: AgentFolder, contextId: string): StoredTurn[] {
  return turnsIn(new Conversations(folder), folder, contextId);
}

/** Writes each original that is whole into `target`, which exists. */
export async function saveOriginals(folder: AgentFolder, turns: StoredTurn[], target: string): Promise<Saved> {
  const originals = new Map(turns.flatMap((turn) => originalsOf(folder, turn)));
  const unsaved: Saved['unsaved'] = [];
  for (const [sha256, name] of originals) {
    try {
      const content = await readStored(folder.picture(''), sha256);
      const file = savedName(name, sha256, sniff(Buffer.isBuffer(content) ? content : content.head)?.mimeType ?? 'bin');
      await writeContent(join(target, file), content);
    } catch (fault) {
      if (!(fault instanceof Unshowable)) throw fault;
      unsaved.push({ name, fault });
    }
  }
  return { saved: originals.size - unsaved.length, unsaved };
}

export function forgetConversation(folder: AgentFolder, contextId: string): void {
  const conversations = new Conversations(folder);
  if (turnsIn(conversations, folder, contextId).some(({ state }) => state === 'working') && daemonOf(folder).pid()) {
    const remedy = `Wait for it, or end it with: mur agent stop ${folder.name}`;
    throw new MurError('agent-unavailable', `A turn of ${contextId} is running.`, remedy);
  }
  conversations.cleanup.conversation(contextId);
}

/** Gives how many conversations went. */
export function forgetOlderThan(folder: AgentFolder, ageMs: number): number {
  return new Conversations(folder).cleanup.olderThan(ageMs);
}

/** Deletes the text that was cached for any of its conversations. */
export function forgetAllText(folder: AgentFolder): void {
  if (!existsSync(folder.file('conversations.db')) && !existsSync(folder.picture(''))) return;
  try {
    const conversations = new Conversations(folder);
    if (conversations.get(LOST)) textCache.clear();
    else conversations.cleanup.allText();
  } catch {
    // With its database unreadable, nothing tells which text was this agent's.
    textCache.clear();
  }
}

/** What is wrong with the database of an agent that is not running. One that runs says so itself. */
export function databaseWarnings(folder: AgentFolder): string[] {
  if (!existsSync(folder.file('conversations.db')) && !existsSync(folder.picture(''))) return [];
  try {
    return new Conversations(folder).warnings();
  } catch (error) {
    return [messageOf(error)];
  }
}

function turnsIn(conversations: Conversations, { name }: AgentFolder, contextId: string): StoredTurn[] {
  const turns = conversations.turns(contextId);
  if (turns.length) return turns;
  const remedy = `List them with: mur agent history ${name}`;
  throw new MurError('unknown-conversation', `${name} has no conversation "${contextId}".`, remedy);
}

/** Hashes with names. */
function originalsOf(folder: AgentFolder, { id, record }: StoredTurn): [string, string][] {
  if (id === LOST) return new Conversations(folder).lostPictures().map((sha256) => [sha256, 'lost']);
  const pictures = record?.messages.flatMap(picturesOf) ?? [];
  // What was drawn of a file with a password was never stored.
  const isStored = ({ isProtected, original }: ImageRef): boolean =>
    !isProtected || !original.mimeType.startsWith('image/');
  return pictures.flatMap(({ picture }) =>
    isWithheld(picture) || !isStored(picture) ? [] : [[picture.sha256, picture.name]],
  );
}
