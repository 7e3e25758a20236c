import { setFlagsFromString } from 'node:v8';

/** In bytes of bytecode: how much of a function runs before V8 thinks of optimising it. */
const BUDGET = { usual: 67_584, raised: 600_000 };

/** Later versions of V8 lack the flag. */
let isDue = process.versions.v8.startsWith('11.');

/**
 * Has V8 optimise only the hottest code, in every thread. Node 20 has just one optimiser, a slow one, which would take
 * a third of the CPU time of a command that runs much code for a few seconds. For mur's own processes only.
 * Call it once the threads have started: cached code is refused under other flags, Node's own too.
 */
export function optimiseSparingly(): void {
  if (!isDue) return;
  isDue = false;
  setFlagsFromString(`--interrupt-budget=${BUDGET.raised}`);
  // Before the launcher caches our code.
  process.prependOnceListener('exit', () => setFlagsFromString(`--interrupt-budget=${BUDGET.usual}`));
}
