// Queues the jobs of every local model, and loads and unloads the models within one memory budget.
import pLimit, { type LimitFunction } from 'p-limit';

const MEMORY_BUDGET = 2e9;

export interface LocalModel<In, Out> {
  /** Differs whenever `load` would load something else. */
  id: string;
  /** Peak memory while it runs. */
  residentBytes: number;
  load(): Promise<Runner<In, Out>>;
}

export interface Runner<In, Out> {
  run(input: In, signal: AbortSignal): Promise<Out>;
  release(): Promise<void>;
}

export interface Job<In, Out> {
  model: LocalModel<In, Out>;
  input: In;
}

interface Loaded extends Pick<LocalModel<unknown, unknown>, 'id' | 'residentBytes'> {
  runner: Runner<unknown, unknown>;
  lastJob: Promise<unknown>;
}

/** Each task, such as chat or OCR, has its own queue and at most one model in memory. */
export class Host {
  readonly #queues = new Map<string, LimitFunction>();
  readonly #loaded = new Map<string, Loaded>();
  readonly #loading = pLimit(1);

  get isIdle(): boolean {
    return [...this.#queues.values()].every((queue) => queue.activeCount + queue.pendingCount === 0);
  }

  /** Calls `readJob` only when its turn comes, so that a long queue of pictures takes no memory. */
  run<In, Out>(task: string, readJob: () => Promise<Job<In, Out>>, signal: AbortSignal): Promise<Out> {
    const queue = this.#queues.get(task) ?? pLimit(1);
    this.#queues.set(task, queue);
    return queue(async () => {
      signal.throwIfAborted();
      const { model, input } = await readJob();
      const start = (runner: Runner<unknown, unknown>): Loaded => {
        const loaded = { ...model, runner, lastJob: runner.run(input, signal) };
        this.#loaded.set(task, loaded);
        return loaded;
      };
      const current = this.#loaded.get(task);
      if (current?.id === model.id) return start(current.runner).lastJob as Promise<Out>;
      // The job starts under the lock, or the next load could unload its model first.
      const { lastJob } = await this.#loading(async () => {
        await this.#makeRoom(task, model.residentBytes);
        return start(await model.load());
      });
      return lastJob as Promise<Out>;
    });
  }

  async #makeRoom(task: string, bytes: number): Promise<void> {
    await this.#unload(task);
    for (const other of [...this.#loaded.keys()]) {
      const needed = [...this.#loaded.values()].reduce((sum, { residentBytes }) => sum + residentBytes, bytes);
      if (needed > MEMORY_BUDGET) await this.#unload(other);
    }
  }

  /** Lets the running job finish first. */
  async #unload(task: string): Promise<void> {
    const loaded = this.#loaded.get(task);
    this.#loaded.delete(task);
    await loaded?.lastJob.catch(() => {});
    await loaded?.runner.release();
  }
}
