import type { Size } from '../../../../image/geometry.ts';
import { runtime, type Session } from '../../../host/runtime.ts';
import { outputOf } from '../../../host/session.ts';

/** The detector or the recogniser: one picture in, one array of numbers out. */
export type Network = (planes: Float32Array, size: Size) => Promise<Float32Array>;

export function networkOf(session: Session, signal: AbortSignal): Network {
  return async (planes, { width, height }) => {
    signal.throwIfAborted();
    return outputOf(await session.run({ x: new runtime.onnx.Tensor(planes, [1, 3, height, width]) }), 'fetch_name_0');
  };
}
