import { setFlagsFromString } from 'node:v8';

/** In bytes of bytecode: how much of a function runs before V8 thinks of optimising it. */
const BUDGET = { usual: 67_584, raised: 600_000 };
/** The same for WebAssembly. At 50 million, the text of a long PDF stays too long in slow code. */
const WASM_BUDGET = { usual: 1_800_000, raised: 20_000_000 };

// Only thresholds may change while V8 runs: a flag that switches a step of its compiler crashes a compilation under way.
/** Later versions of V8 lack the first flag, and the second was measured only on this one. */
const IS_NODE_20 = process.versions.v8.startsWith('11.');
let isDue = IS_NODE_20;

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

/**
 * Has V8 optimise only the hottest functions of the module that `compile` makes. It would spend longer on the others
 * than they ever run. The module keeps its budget, so the flag is taken back at once.
 */
export function withSparingWasm<Module>(compile: () => Module): Module {
  if (!IS_NODE_20) return compile();
  setFlagsFromString(`--wasm-tiering-budget=${WASM_BUDGET.raised}`);
  try {
    return compile();
  } finally {
    setFlagsFromString(`--wasm-tiering-budget=${WASM_BUDGET.usual}`);
  }
}
