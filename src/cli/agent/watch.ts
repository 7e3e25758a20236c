import { AgentFolder } from '../../agent/folder.ts';
import type { TimelineFilter } from '../../agent/store/timeline.ts';
import type { TimelineItem } from '../../agent/timeline-item.ts';
import { wordsOfItem } from '../../agent/timeline-words.ts';
import type { WatchStatus } from '../../agent/watch-entry.ts';
import { formatTime } from '../../base/format.ts';
import { shortName } from '../../files/inner-path.ts';
import type { Region } from '../../image/geometry.ts';
import { needsRestart } from '../../manage/agents.ts';
import { addWatch, listWatches, readTimeline, removeWatch } from '../../manage/watches.ts';
import { hintsOnFields } from '../../turn/answer/fields.ts';
import { printJson, printTable, setStatus, tell, tellAll } from '../terminal.ts';
import { printChange } from './change.ts';

interface AddFlags {
  fields?: string;
  dateOrder?: string;
  maxPerHour?: number;
  region?: Region;
}

export async function add(name: string, id: string, source: string, flags: AddFlags): Promise<void> {
  const folder = AgentFolder.existing(name);
  const { dateOrder, maxPerHour, region: box, ...rest } = flags;
  const region = box && [box.x, box.y, box.width, box.height].join();
  if (flags.fields) tellAll(hintsOnFields(flags.fields));
  setStatus('Trying the source…');
  const entry = { id, source, ...rest, region, date_order: dateOrder, max_per_hour: maxPerHour };
  const { silence } = await addWatch(folder, entry).finally(() => setStatus(''));
  if (silence)
    tell(`${silence} The watch keeps trying. If the URL is wrong: mur agent watch remove ${name} ${id}`, 'red');
  printChange(
    folder,
    `Added the watch ${id}.${needsRestart(folder) ? '' : ` It begins after: mur agent start ${name}`}`,
  );
}

export function list(name: string, { json }: { json?: boolean }): void {
  const watches = listWatches(AgentFolder.existing(name));
  const rows = watches.map(({ id, source, ask, targets }) => [id, source, targets.join(', '), ask]);
  if (json) printJson(watches);
  else if (rows.length) printTable([['WATCH', 'SOURCE', 'TARGETS', 'ASKS'], ...rows]);
  else tell(`${name} watches nothing. See: mur agent watch add --help`);
}

export async function remove(name: string, id: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  await removeWatch(folder, id);
  printChange(folder, `Removed the watch ${id}. Its events stay.`);
}

export function events(name: string, flags: TimelineFilter & { search?: string; json?: boolean }): void {
  const items = readTimeline(AgentFolder.existing(name), { ...flags, words: flags.search });
  if (flags.json) for (const item of items) printJson(item);
  else if (items.length) printTable([['TIME', 'WATCH', 'WHAT'], ...items.map(rowOf)]);
  else tell('There are no such events.');
}

/** The rows of `status`. `live` is absent while the agent is stopped. */
export function statusRows(folder: AgentFolder, live?: WatchStatus[]): string[][] {
  return listWatches(folder).flatMap(({ id, source }) => {
    const last = readTimeline(folder, { watch: id, limit: 1 }).find(({ kind }) => kind === 'event');
    const { faults = live ? [`it begins after: mur agent restart ${folder.name}`] : [] } =
      live?.find((it) => it.id === id) ?? {};
    return [
      [`watch ${id}`, source],
      ['  last event', last ? `${formatTime(last.at)}  ${oneLine(wordsOfItem(last))}` : 'none yet'],
      ...faults.map((fault) => ['  fault', oneLine(fault)]),
    ];
  });
}

function rowOf(item: TimelineItem): string[] {
  const words =
    item.kind === 'gap'
      ? `GAP until ${item.until ? preciseTime(item.until) : 'now'}. ${item.reason}`
      : `${item.file ? `${shortName(item.file)}: ` : ''}${wordsOfItem(item)}`;
  return [preciseTime(item.at), item.watch, oneLine(words)];
}

function preciseTime(iso: string): string {
  return formatTime(iso) + iso.slice(16, 19);
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ');
}
