import { useState } from 'preact/hooks';
import { whyNotServed } from '../server/http.ts';

/** Why an `<img>` did not load, and the `onError` that finds it out. */
export function usePictureFault(): [string, (event: { currentTarget: HTMLImageElement }) => void] {
  const [fault, setFault] = useState('');
  return [fault, ({ currentTarget }) => void whyNotServed(currentTarget.src).then(setFault)];
}
