// Starts the WebAssembly of a library that Emscripten built.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { withSparingWasm } from '../../base/jit.ts';

interface Instance {
  exports: Record<string, () => unknown>;
}

/** Node's types leave this out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => Instance;
};

/**
 * Emscripten's `instantiateWasm`, for a file in a package. Its own copies the file twice, and has each thread validate
 * it. Here a second thread waits for the first, and V8 gives both the same code.
 */
export function instantiating(
  file: string,
): (imports: object, receive: (instance: Instance) => void) => Instance['exports'] {
  return (imports, receive) => {
    const bytes = readFileSync(createRequire(import.meta.url).resolve(file));
    const module = withSparingWasm(() => new WebAssembly.Module(bytes));
    const instance = new WebAssembly.Instance(module, imports);
    receive(instance);
    return instance.exports;
  };
}
