// Whether something is on its way to the agent, and stopping it.
import { computed, signal } from '@preact/signals';
import { postStop } from '../server/calls.ts';
import { listLoader } from './conversations.ts';
import { attempt } from './faults.ts';
import { place } from './route.ts';
import { runningId, threadLoader } from './thread.ts';

/** Aborting `controller` holds back the files of a table that are not uploaded yet. */
const sending = signal<{ controller: AbortController; isPile: boolean }>();
export const isSending = computed(() => Boolean(sending.value));
export const isUploading = computed(() => Boolean(sending.value?.isPile));
/** A quick model may have answered each file of a pile before the next has arrived. */
export const canStop = computed(() => Boolean(runningId.value) || isUploading.value);

/** Runs one action at a time, so that a double click asks once. */
export async function asking(work: (signal: AbortSignal) => Promise<unknown>, isPile = false): Promise<void> {
  if (sending.value) return;
  const controller = new AbortController();
  sending.value = { controller, isPile };
  await attempt(async () => {
    await work(controller.signal);
    await threadLoader.load();
    void listLoader.load();
  });
  sending.value = undefined;
}

export function stop(): Promise<void> {
  sending.value?.controller.abort();
  return attempt(async () => {
    await postStop(place.value);
    await threadLoader.load();
  });
}

export function reload(): Promise<unknown> {
  return Promise.all([threadLoader.load(), listLoader.load()]);
}
