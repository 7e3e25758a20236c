// Adding and removing an agent's watches, and reading its timeline, whether or not it runs.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { AgentFolder } from '../agent/folder.ts';
import { daemonOf } from '../agent/lifecycle.ts';
import { editProfile, readProfile } from '../agent/profile.ts';
import { Conversations } from '../agent/store/conversations.ts';
import type { TimelineFilter } from '../agent/store/timeline.ts';
import type { TimelineItem } from '../agent/timeline-item.ts';
import { WatchEntry } from '../agent/watch-entry.ts';
import { MurError, messageOf } from '../base/errors.ts';
import { expandTilde } from '../base/home.ts';
import { anchoredReference } from '../models/config/secrets.ts';
import { recordBaseline } from '../watch/baseline.ts';
import { conditionOf, optionsOf } from '../watch/question.ts';
import { checkCommand } from '../watch/targets/command.ts';
import { notifiersOf } from '../watch/targets/index.ts';
import { NoAnswer, type Trigger } from '../watch/trigger.ts';
import { isReference, openTrigger, shownSource, sourceKindOf } from '../watch/triggers/index.ts';

const KEY = ['watches'];
const ONLY_FOR = { folder: ['existing', 'out'], camera: ['every', 'region'] } as const;

export interface ListedWatch {
  id: string;
  /** Of a URL, only the scheme and the host. */
  source: string;
  ask: string;
  /** The keys of its targets. Their addresses are often secrets. */
  targets: string[];
}

export function listWatches(folder: AgentFolder): ListedWatch[] {
  return readProfile(folder).value.watches.map((entry) => ({
    id: entry.id,
    source: shownSource(entry.source),
    ask: entry.ask,
    targets: [...notifiersOf(entry), ...(entry.out ? ['out'] : [])],
  }));
}

/** Tries all that can be tried. A camera that is only down is taken, and `silence` then says what happened. */
export async function addWatch(folder: AgentFolder, written: unknown): Promise<{ silence?: string }> {
  const entry = checked(written);
  refuseNamesake(folder, readProfile(folder).value.watches, entry);
  const trigger = await openTrigger(entry);
  const { silence } = await probe(trigger);
  if (entry.run) checkCommand(entry.run);
  if (entry.out) await (await (await import('../watch/targets/sheet.ts')).openSheet(entry, [])).close();
  await recordBaseline(entry, trigger, new Conversations(folder).stateOf(entry.id));
  await editProfile(folder, (file) => {
    refuseNamesake(folder, file.value.watches, entry);
    file.append(KEY, file.value.watches, entry);
  });
  return { silence };
}

export function removeWatch(folder: AgentFolder, id: string): Promise<void> {
  return editProfile(folder, (file) => {
    const { watches } = file.value;
    const doomed = watches.filter((entry) => entry.id === id);
    if (!doomed.length) throw unknownWatch(folder, id);
    file.removeItems(KEY, watches, doomed);
  });
}

/** What a camera shows now. */
export async function previewOf(source: string): Promise<Buffer> {
  const { picture, silence } = await probe(await openTrigger(checked({ id: 'preview', source, ask: 'preview' })));
  if (!picture) throw new MurError('usage', silence ?? 'A folder has no preview.');
  return picture;
}

export function readTimeline(folder: AgentFolder, filter: TimelineFilter): TimelineItem[] {
  const timeline = existsSync(folder.file('conversations.db')) ? new Conversations(folder).timeline : undefined;
  if (!daemonOf(folder).pid()) timeline?.noteStopped();
  const items = timeline?.list(filter) ?? [];
  const { watch } = filter;
  // A misspelt watch must not look like one that saw nothing.
  if (watch && !items.length && watch !== 'webhook' && !listWatches(folder).some(({ id }) => id === watch)) {
    if (!timeline?.list({ watch, limit: 1 }).length) throw unknownWatch(folder, watch);
  }
  return items;
}

/** The entry as it is stored: agents run from any folder. */
function checked(written: unknown): WatchEntry {
  const { data: entry, error } = WatchEntry.safeParse(written);
  if (!entry) {
    const [{ path = [], message = '' } = {}] = error.issues;
    const key = String(path[0]);
    throw new MurError('usage', `${['id', 'source'].includes(key) ? `The watch's ${key}` : flagOf(key)} ${message}.`);
  }
  const kind = sourceKindOf(entry);
  const misplaced = ONLY_FOR[kind === 'folder' ? 'camera' : 'folder'].find((key) => entry[key]);
  if (misplaced) throw new MurError('usage', `${flagOf(misplaced)} does not go with a ${kind}.`, 'Leave it out.');
  const idle = (['when', 'cooldown'] as const).find((key) => entry[key] && !notifiersOf(entry).length);
  if (idle)
    throw new MurError(
      'usage',
      `${flagOf(idle)} is about telling, and nobody is told.`,
      'Add --notify, --ntfy or --run.',
    );
  if (entry.ntfy && new URL(entry.ntfy).pathname === '/') {
    throw new MurError('usage', '--ntfy names no topic.', 'Give a URL such as https://ntfy.sh/my-door.');
  }
  optionsOf(entry);
  conditionOf(entry);
  const { source, out } = entry;
  const anchored = (path: string): string => resolve(expandTilde(path));
  return {
    ...entry,
    source: isReference(source) ? anchoredReference(source) : kind === 'folder' ? anchored(source) : source,
    ...(out && { out: anchored(out) }),
  };
}

async function probe(trigger: Trigger): Promise<{ picture?: Buffer; silence?: string }> {
  try {
    return { picture: await trigger.probe(new AbortController().signal) };
  } catch (error) {
    if (error instanceof NoAnswer) return { silence: error.message };
    throw error instanceof MurError ? error : new MurError('usage', messageOf(error), undefined, { cause: error });
  }
}

function flagOf(key: string): string {
  return `--${key.replaceAll('_', '-')}`;
}

function refuseNamesake({ name }: AgentFolder, watches: WatchEntry[], { id }: WatchEntry): void {
  if (!watches.some((entry) => entry.id === id)) return;
  throw new MurError(
    'usage',
    `${name} has a watch "${id}" already.`,
    `Remove it first: mur agent watch remove ${name} ${id}`,
  );
}

function unknownWatch({ name }: AgentFolder, id: string): MurError {
  return new MurError('usage', `${name} has no watch "${id}".`, `List them with: mur agent watch list ${name}`);
}
