import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { closeOverlay } from '../state/route.ts';
import { IconButton } from './icon-button.tsx';

interface Props {
  title: string;
  size: 'narrow' | 'full';
  /** Beside the title. */
  tools?: ComponentChildren;
  onKeyDown?(event: KeyboardEvent): void;
  children: ComponentChildren;
}

/** Esc and the browser's Back close it, and the focus returns to what opened it. */
export function Dialog({ title, size, tools, onKeyDown, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  const cancel = (event: Event): void => {
    event.preventDefault();
    closeOverlay();
  };
  return (
    <dialog ref={dialog} class={size} aria-label={title} onCancel={cancel} onKeyDown={onKeyDown}>
      <div class="bar">
        <h2>{title}</h2>
        {tools}
        <IconButton icon="close" label="Close" onClick={closeOverlay} />
      </div>
      {children}
    </dialog>
  );
}
