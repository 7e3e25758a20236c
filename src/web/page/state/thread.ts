// The turns of the open conversation: as they are stored, and for the one that runs, as it is heard.
import { computed, signal } from '@preact/signals';
import type { Progress } from '../../../base/progress.ts';
import { advanced, concluded, type Step } from '../../../turn/report/steps.ts';
import type { LiveMessage, PageEvent, Thread, TurnSteps } from '../../api.ts';
import type { Row, Table } from '../../table/table.ts';
import { getThread } from '../server/calls.ts';
import { afterStart, agent } from './agents.ts';
import { blocksOf } from './blocks.ts';
import { Loader } from './loader.ts';
import { place } from './route.ts';

/** A conversation may have any length, such as that of a camera. Its tables are always loaded whole. */
const TURNS_AT_ONCE = 250;

export interface ThreadTurn extends TurnSteps {
  steps: Step[];
  /** `heard`: its end is known from the live connection alone. `stored`: it will not change again. */
  state: 'running' | 'heard' | 'stored';
  download?: Extract<Progress, { type: 'progress' }>;
}

export type ThreadTable = Table<ThreadTurn>;
export type ThreadRow = Row<ThreadTurn>;

const EMPTY: Thread = { turns: [], hasEarlier: false, tables: [], corrections: {} };

export const limit = signal(TURNS_AT_ONCE);
/** `undefined` until they have loaded. */
export const turns = signal<ThreadTurn[]>();
export const hasEarlier = signal(false);
export const corrections = signal(EMPTY.corrections);
const storedTables = signal(EMPTY.tables);
export const blocks = computed(() => blocksOf(turns.value ?? [], storedTables.value, corrections.value));
/** Each table that is drawn, those of single answers included. */
export const tables = computed(() => blocks.value.flatMap(({ table }) => table ?? []));
export const lastId = computed(() => turns.value?.at(-1)?.id);
/** The turns of a conversation run in order, so only the first that is running has anything to say. */
export const runningId = computed(() => turns.value?.find(({ state }) => state === 'running')?.id);
/** Every picture of the conversation. */
export const pictures = computed(
  () => turns.value?.flatMap(({ steps }) => steps.filter((step) => step.type === 'receipt')) ?? [],
);

export const threadLoader = new Loader(
  computed(() => ({ ...place.value, limit: limit.value })),
  async (query) => (query.context ? afterStart(() => getThread(query, query.limit)) : EMPTY),
  (stored) => {
    const known = new Map(turns.value?.map((turn) => [turn.id, turn]));
    turns.value = stored.turns.map((turn) => merged(known.get(turn.id), turn));
    hasEarlier.value = stored.hasEarlier;
    storedTables.value = stored.tables;
    corrections.value = stored.corrections;
  },
);

export function resetThread(): void {
  limit.value = TURNS_AT_ONCE;
  turns.value = undefined;
  hasEarlier.value = false;
  storedTables.value = [];
  threadLoader.fault.value = '';
}

export function showEarlier(): void {
  limit.value += TURNS_AT_ONCE;
}

export function hear(message: Extract<LiveMessage, { id: string }>): void {
  // A row's JSON is never shown, and each word of it would draw the whole table again.
  const isText = message.type === 'event' && message.event.type === 'text';
  if (isText && turns.value?.some(({ id, rowId }) => rowId && id === message.id)) return;
  turns.value = turns.value?.map((turn) => {
    if (turn.id !== message.id || turn.state !== 'running') return turn;
    return message.type === 'replay' ? { ...turn, steps: [] } : after(turn, message.event);
  });
}

function after(turn: ThreadTurn, event: PageEvent): ThreadTurn {
  if (event.type === 'end') return { ...turn, ...event, steps: concluded(turn.steps, event.steps), state: 'heard' };
  const download = event.type === 'progress' && event.done < event.total ? event : undefined;
  return { ...turn, steps: advanced(turn.steps, event), download };
}

/** A turn that has not changed stays the same object, and is not drawn again. */
function merged(known: ThreadTurn | undefined, stored: TurnSteps): ThreadTurn {
  if (!stored.steps) return known ?? { ...stored, steps: [], state: 'running' };
  if (known?.state === 'stored') return known;
  // The live connection tells more of a crash that this page has seen, and a killed agent's last draft may lag.
  if (known && stored.error?.code === 'interrupted' && !agent.value?.pid) return known;
  const told = new Set(stored.steps.map((step) => JSON.stringify(step)));
  const heard = known?.steps.filter((step) => !told.has(JSON.stringify(step))) ?? [];
  return { ...stored, steps: concluded(heard, stored.steps), state: 'stored' };
}
