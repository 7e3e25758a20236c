// Reading and deleting an agent's conversations, whether or not it runs.
import { copyFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { finishedOf, summaryOf } from '../a2a/summary.ts';
import { AgentFolder } from '../agent/folder.ts';
import { daemonOf } from '../agent/lifecycle.ts';
import { Conversations, type StoredTurn } from '../agent/store/conversations.ts';
import { MurError } from '../base/errors.ts';
import { count, formatTime } from '../base/format.ts';
import { makeSaveFolder, savedName } from '../look/save.ts';
import { picturesOf } from '../models/conversation.ts';
import { isWithheld } from '../vision/picture.ts';
import { receiptLine } from './report.ts';
import { print, printJson, printTable, tell } from './terminal.ts';

interface HistoryOptions {
  json?: boolean;
  save?: string;
}

export async function history(
  name: string,
  contextId: string | undefined,
  { json, save }: HistoryOptions,
): Promise<void> {
  const conversations = open(AgentFolder.existing(name));
  if (contextId === undefined) {
    if (save)
      throw new MurError('usage', '--save goes with a conversation.', `List them with: mur agent history ${name}`);
    list(conversations, name, json);
    return;
  }
  const turns = turnsOf(conversations, name, contextId);
  if (save) await makeSaveFolder(save);
  if (json)
    printJson({
      contextId,
      turns: turns.map((turn) => ({ ...summaryOf(finishedOf(turn)), updatedAt: turn.updatedAt })),
    });
  else print(turns.map(transcriptOf).join('\n\n'));
  if (save) tell(`Saved ${count(saveOriginals(conversations, turns, save), 'picture')} in ${save}.`);
}

export function forget(name: string, contextId: string | undefined, { olderThan }: { olderThan?: number }): void {
  const folder = AgentFolder.existing(name);
  if ((contextId === undefined) === (olderThan === undefined)) {
    throw new MurError(
      'usage',
      'Give either a conversation or --older-than.',
      `List them with: mur agent history ${name}`,
    );
  }
  const conversations = open(folder);
  if (contextId === undefined) {
    print(`Forgot ${count(conversations.forgetting.olderThan(olderThan ?? 0), 'conversation')}.`);
    return;
  }
  if (turnsOf(conversations, name, contextId).some(({ state }) => state === 'working') && daemonOf(folder).pid()) {
    const remedy = `Wait for it, or end it with: mur agent stop ${name}`;
    throw new MurError('agent-unavailable', `A turn of ${contextId} is running.`, remedy);
  }
  conversations.forgetting.conversation(contextId);
  print(`Forgot ${contextId}.`);
}

function open(folder: AgentFolder): Conversations {
  const conversations = new Conversations(folder);
  process.once('exit', () => conversations.close());
  return conversations;
}

function list(conversations: Conversations, name: string, json: boolean | undefined): void {
  const summaries = conversations.summaries();
  const rows = summaries.map((it) => [it.contextId, formatTime(it.updatedAt), String(it.turns), it.title]);
  if (json) printJson(summaries);
  else if (rows.length) printTable([['CONTEXT', 'LAST TURN', 'TURNS', 'BEGINS'], ...rows]);
  else tell(`${name} has no conversations yet. Start one with: mur agent cli ${name}`);
}

function turnsOf(conversations: Conversations, name: string, contextId: string): StoredTurn[] {
  const turns = conversations.turns(contextId);
  if (turns.length) return turns;
  const remedy = `List them with: mur agent history ${name}`;
  throw new MurError('unknown-conversation', `${name} has no conversation "${contextId}".`, remedy);
}

function transcriptOf({ asked, record, state, updatedAt }: StoredTurn): string {
  const question = asked.parts.map((part) => ('text' in part ? part.text : `[${basename(part.filename)}]`));
  const { text, images = [], notices = [], error } = record ?? {};
  return [
    formatTime(updatedAt),
    question.join('\n').replace(/^/gm, '> '),
    state === 'completed' ? text : `(${state}) ${error?.message ?? ''}`.trim(),
    ...images.map(receiptLine),
    ...notices,
  ].join('\n');
}

function saveOriginals(conversations: Conversations, turns: StoredTurn[], folder: string): number {
  const pictures = turns.flatMap(({ record }) => record?.messages.flatMap(picturesOf) ?? []);
  const originals = new Map(
    pictures.flatMap(({ picture }) => (isWithheld(picture) ? [] : [[picture.sha256, picture]])),
  );
  for (const [sha256, { name, original }] of originals) {
    copyFileSync(conversations.picturePath(sha256), join(folder, savedName(name, sha256, original.mimeType)));
  }
  return originals.size;
}
