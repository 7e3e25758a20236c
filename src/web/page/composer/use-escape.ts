import { useLayoutEffect } from 'preact/hooks';
import { closeOverlay, overlay } from '../state/route.ts';
import { canStop, stop } from '../state/sending.ts';

/** Wherever the focus is, Esc closes what lies over the conversation, or else stops its turn. */
export function useEscape(): void {
  useLayoutEffect(() => {
    const onKeyDown = ({ key, target, isComposing, repeat }: KeyboardEvent): void => {
      const clearsSearch = target instanceof HTMLInputElement && target.type === 'search' && target.value;
      if (key !== 'Escape' || isComposing || repeat || clearsSearch) return;
      if (overlay.value) closeOverlay();
      else if (canStop.value) void stop();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
