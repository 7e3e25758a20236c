import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const MAX_GARBAGE_BYTES = 32_000_000;

let collect: (() => void) | undefined;
let afterLast = 0;

function inUse(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** V8 lets over 100 MB of finished buffers pile up before it collects them. A collection takes a few milliseconds. */
export function collectPiledGarbage(): void {
  afterLast ||= inUse();
  if (inUse() - afterLast < MAX_GARBAGE_BYTES) return;
  if (!collect) {
    setFlagsFromString('--expose-gc');
    // Otherwise buffers are freed, and counted as such, only some time later.
    setFlagsFromString('--no-concurrent-array-buffer-sweeping');
    collect = runInNewContext('gc');
  }
  collect?.();
  afterLast = inUse();
}
