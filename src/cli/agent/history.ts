import { AgentFolder } from '../../agent/folder.ts';
import type { StoredTurn } from '../../agent/store/turn.ts';
import { MurError } from '../../base/errors.ts';
import { count, formatTime } from '../../base/format.ts';
import { makeSaveFolder } from '../../look/save.ts';
import {
  forgetConversation,
  forgetOlderThan,
  listConversations,
  readConversation,
  saveOriginals,
} from '../../manage/conversations.ts';
import { callsOf, textOf } from '../../models/conversation.ts';
import { textCache } from '../../text/cache.ts';
import { finishedOf, summaryOf } from '../../transport/summary.ts';
import { outputLines } from '../outputs.ts';
import { receiptLine, showProgress, wordsOf } from '../report.ts';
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
  const turns = readConversation(folder, contextId);
  if (save) await makeSaveFolder(save);
  const jsonOf = (turn: StoredTurn): object => ({ ...summaryOf(finishedOf(turn)), updatedAt: turn.updatedAt });
  if (json) printJson({ contextId, turns: turns.map(jsonOf) });
  else print(turns.map(transcriptOf).join('\n\n'));
  if (save) await savePictures(folder, turns, save);
}

export function forget(name: string, contextId: string | undefined, { olderThan }: { olderThan?: number }): void {
  const folder = AgentFolder.existing(name);
  if ((contextId === undefined) === (olderThan === undefined)) {
    throw new MurError('usage', 'Give either a conversation or --older-than.', listThem(name));
  }
  if (contextId === undefined) {
    const gone = forgetOlderThan(folder, olderThan ?? 0);
    print(`Forgot ${count(gone, 'conversation')}.`);
  } else {
    forgetConversation(folder, contextId);
    print(`Forgot ${contextId}.`);
  }
  textCache.tellNotice(showProgress);
}

function listThem(name: string): string {
  return `List them with: mur agent history ${name}`;
}

function list(folder: AgentFolder, json: boolean | undefined): void {
  const summaries = listConversations(folder);
  const rows = summaries.map((it) => [it.contextId, formatTime(it.updatedAt), String(it.turns), it.title]);
  if (json) printJson(summaries);
  else if (rows.length) printTable([['CONTEXT', 'LAST TURN', 'TURNS', 'BEGINS'], ...rows]);
  else tell(`${folder.name} has no conversations yet. Start one with: mur chat ${folder.name}`);
}

function transcriptOf(turn: StoredTurn): string {
  const { asked, state, text, partialText, images, outputs = [], notices, error } = finishedOf(turn);
  const remarks = turn.record?.messages.flatMap((message) =>
    message.role === 'assistant' && callsOf(message).length ? textOf(message.parts, '').trim() : [],
  );
  const lines = [
    formatTime(turn.updatedAt),
    wordsOf(asked).join('\n').replace(/^/gm, '> '),
    ...(remarks ?? []),
    partialText,
    state === 'completed' ? text : `(${state}) ${error?.message ?? ''}`.trim(),
    ...outputs.flatMap(outputLines),
    ...images.map(receiptLine),
    ...notices,
  ];
  return lines.filter(Boolean).join('\n');
}

async function savePictures(folder: AgentFolder, turns: StoredTurn[], target: string): Promise<void> {
  const { saved, unsaved } = await saveOriginals(folder, turns, target);
  tell(`Saved ${count(saved, 'picture')} in ${target}.`);
  if (!unsaved.length) return;
  const causes = unsaved.map(({ name, fault }) => `${name} was not saved. ${fault.message}`);
  throw new MurError('internal', causes.join('\n'), `Or restore ${folder.file('pictures')} from a backup.`);
}
