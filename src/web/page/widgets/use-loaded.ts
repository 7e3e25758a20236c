import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';

/** What `load` gives for these inputs, or why it does not. The last value stays until the next has come. */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: unknown[]): { value?: Value; fault?: string } {
  const [outcome, setOutcome] = useState<{ value?: Value; fault?: string }>({});
  useEffect(() => {
    let isCurrent = true;
    load().then(
      (value) => isCurrent && setOutcome({ value }),
      (error: unknown) => isCurrent && setOutcome((last) => ({ ...last, fault: messageOf(error) })),
    );
    return () => {
      isCurrent = false;
    };
  }, inputs);
  return outcome;
}
