import type { Size } from '../../../../image/geometry.ts';
import type { Onnx, Session } from '../../../host/runtime.ts';
import { outputOf } from '../../../host/session.ts';

/** The detector or the recogniser: one picture in, one array of numbers out. */
export type Network = (planes: Float32Array, size: Size, signal: AbortSignal) => Promise<Float32Array>;

export function networkOf({ Tensor }: Onnx, session: Session): Network {
  return async (planes, { width, height }, signal) => {
    signal.throwIfAborted();
    return outputOf(await session.run({ x: new Tensor(planes, [1, 3, height, width]) }), 'fetch_name_0');
  };
}
