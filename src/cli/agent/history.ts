// Reading and deleting an agent's conversations, whether or not it runs.
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { AgentFolder } from '../../agent/folder.ts';
import { daemonOf } from '../../agent/lifecycle.ts';
import { Conversations, type StoredTurn } from '../../agent/store/conversations.ts';
import { MurError } from '../../base/errors.ts';
import { count, formatTime } from '../../base/format.ts';
import { makeSaveFolder, savedName } from '../../look/save.ts';
import { callsOf, picturesOf, textOf } from '../../models/conversation.ts';
import { finishedOf, summaryOf } from '../../transport/summary.ts';
import { isWithheld } from '../../vision/picture.ts';
import { receiptLine, wordsOf } from '../report.ts';
import { print, printJson, printTable, tell } from '../terminal.ts';

interface HistoryOptions {
  json?: boolean;
  save?: string;
}

export async function history(
  name: string,
  contextId: string | undefined,
  { json, save }: HistoryOptions,
): Promise<void> {
  const folder = AgentFolder.existing(name);
  if (contextId === undefined) {
    if (save) throw new MurError('usage', '--save goes with a conversation.', listThem(name));
    return list(folder, json);
  }
  const turns = turnsOf(folder, contextId);
  if (save) await makeSaveFolder(save);
  const jsonOf = (turn: StoredTurn): object => ({ ...summaryOf(finishedOf(turn)), updatedAt: turn.updatedAt });
  if (json) printJson({ contextId, turns: turns.map(jsonOf) });
  else print(turns.map(transcriptOf).join('\n\n'));
  if (save) saveOriginals(folder, turns, save);
}

export function forget(name: string, contextId: string | undefined, { olderThan }: { olderThan?: number }): void {
  const folder = AgentFolder.existing(name);
  if ((contextId === undefined) === (olderThan === undefined)) {
    throw new MurError('usage', 'Give either a conversation or --older-than.', listThem(name));
  }
  if (contextId === undefined) {
    const gone = Conversations.of(folder).cleanup.olderThan(olderThan ?? 0);
    print(`Forgot ${count(gone, 'conversation')}.`);
    return;
  }
  if (turnsOf(folder, contextId).some(({ state }) => state === 'working') && daemonOf(folder).pid()) {
    const remedy = `Wait for it, or end it with: mur agent stop ${name}`;
    throw new MurError('agent-unavailable', `A turn of ${contextId} is running.`, remedy);
  }
  Conversations.of(folder).cleanup.conversation(contextId);
  print(`Forgot ${contextId}.`);
}

function listThem(name: string): string {
  return `List them with: mur agent history ${name}`;
}

function list(folder: AgentFolder, json: boolean | undefined): void {
  const summaries = Conversations.of(folder).summaries();
  const rows = summaries.map((it) => [it.contextId, formatTime(it.updatedAt), String(it.turns), it.title]);
  if (json) printJson(summaries);
  else if (rows.length) printTable([['CONTEXT', 'LAST TURN', 'TURNS', 'BEGINS'], ...rows]);
  else tell(`${folder.name} has no conversations yet. Start one with: mur agent cli ${folder.name}`);
}

function turnsOf(folder: AgentFolder, contextId: string): StoredTurn[] {
  const turns = Conversations.of(folder).turns(contextId);
  if (turns.length) return turns;
  throw new MurError(
    'unknown-conversation',
    `${folder.name} has no conversation "${contextId}".`,
    listThem(folder.name),
  );
}

function transcriptOf(turn: StoredTurn): string {
  const { asked, state, text, partialText, images, notices, error } = finishedOf(turn);
  const remarks = turn.record?.messages.flatMap((message) =>
    message.role === 'assistant' && callsOf(message).length ? textOf(message.parts, '').trim() : [],
  );
  const lines = [
    formatTime(turn.updatedAt),
    wordsOf(asked).join('\n').replace(/^/gm, '> '),
    ...(remarks ?? []),
    partialText,
    state === 'completed' ? text : `(${state}) ${error?.message ?? ''}`.trim(),
    ...images.map(receiptLine),
    ...notices,
  ];
  return lines.filter(Boolean).join('\n');
}

function saveOriginals(agent: AgentFolder, turns: StoredTurn[], folder: string): void {
  const pictures = turns.flatMap(({ record }) => record?.messages.flatMap(picturesOf) ?? []);
  const originals = new Map(
    pictures.flatMap(({ picture }) => (isWithheld(picture) ? [] : [[picture.sha256, picture]])),
  );
  const gone: string[] = [];
  for (const [sha256, { name, original }] of originals) {
    const stored = agent.picture(sha256);
    if (existsSync(stored)) copyFileSync(stored, join(folder, savedName(name, sha256, original.mimeType)));
    else gone.push(name);
  }
  tell(`Saved ${count(originals.size - gone.length, 'picture')} in ${folder}.`);
  if (gone.length) {
    const remedy = `Restore ${agent.file('pictures')} from a backup, if you have one.`;
    throw new MurError('internal', `The stored copy of ${gone.join(', ')} has been deleted.`, remedy);
  }
}
