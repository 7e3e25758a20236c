import { availableParallelism } from 'node:os';
import { runtime, type Session, type Tensor } from './runtime.ts';

/** A small model gains little from more threads. */
const MAX_THREADS = 8;

/** `graph` is a path, or the bytes of a file. */
export function openSession(graph: string | Uint8Array): Promise<Session> {
  return runtime.onnx.InferenceSession.create(graph, {
    intraOpNumThreads: Math.min(availableParallelism(), MAX_THREADS),
    // A plan is kept for every new input shape, and the decoder's shapes change with each token.
    enableMemPattern: false,
    // Threads that spin while they wait slow everything down when other programs want the cores.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  });
}

export function outputOf(outputs: Record<string, Tensor<Float32Array>>, name: string): Float32Array {
  const tensor = outputs[name];
  if (!tensor) throw new Error(`The graph has no output ${name}.`);
  return tensor.data;
}
