// The turns of the open conversation: as they are stored, and for the one that runs, as it is heard.
import { computed, signal } from '@preact/signals';
import type { Progress } from '../../../base/progress.ts';
import { advanced, concluded, type Step } from '../../../turn/report/steps.ts';
import type { LiveMessage, PageEvent, TurnSteps } from '../../api.ts';
import { getTurns } from '../server/calls.ts';
import { blocksOf } from './blocks.ts';
import { Loader } from './loader.ts';
import { place } from './route.ts';

/** A camera may talk in one conversation for ever. */
const TURNS_AT_ONCE = 250;

export interface ThreadTurn extends TurnSteps {
  steps: Step[];
  /** `heard`: its end is known from the live connection alone. `stored`: it will not change again. */
  state: 'running' | 'heard' | 'stored';
  download?: Extract<Progress, { type: 'progress' }>;
}

const limit = signal(TURNS_AT_ONCE);
/** `undefined` until they have loaded. */
export const turns = signal<ThreadTurn[]>();
export const blocks = computed(() => blocksOf(turns.value ?? []));
export const hasEarlier = computed(() => turns.value?.length === limit.value);
export const lastId = computed(() => turns.value?.at(-1)?.id);
/** The turns of a conversation run in order, so only the first that is running has anything to say. */
export const runningId = computed(() => turns.value?.find(({ state }) => state === 'running')?.id);
/** Every picture of the conversation. */
export const pictures = computed(
  () => turns.value?.flatMap(({ steps }) => steps.filter((step) => step.type === 'receipt')) ?? [],
);

export const threadLoader = new Loader(
  computed(() => ({ ...place.value, limit: limit.value })),
  async (query) => (query.context ? getTurns(query, query.limit) : []),
  (stored) => {
    const known = new Map(turns.value?.map((turn) => [turn.id, turn]));
    turns.value = stored.map((turn) => merged(known.get(turn.id), turn));
  },
);

export function resetThread(): void {
  limit.value = TURNS_AT_ONCE;
  turns.value = undefined;
  threadLoader.fault.value = '';
}

export function showEarlier(): void {
  limit.value += TURNS_AT_ONCE;
}

export function hear(message: Extract<LiveMessage, { id: string }>): void {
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
  const told = new Set(stored.steps.map((step) => JSON.stringify(step)));
  const heard = known?.steps.filter((step) => !told.has(JSON.stringify(step))) ?? [];
  return { ...stored, steps: concluded(heard, stored.steps), state: 'stored' };
}
