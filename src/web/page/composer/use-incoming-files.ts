import { useLayoutEffect, useState } from 'preact/hooks';
import { attachFiles, changeDraft } from '../state/draft.ts';
import { focusMessage } from './focus.ts';

/** Takes files that are dropped or pasted anywhere on the page. Gives whether some are being held over it. */
export function useIncomingFiles(): boolean {
  const [isDragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const hover = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(true);
    };
    addEventListener('paste', paste, { signal });
    addEventListener('drop', drop, { signal });
    addEventListener('drop', () => setDragging(false), { signal });
    addEventListener('dragover', hover, { signal });
    addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || setDragging(false), { signal });
    return () => listening.abort();
  }, []);
  return isDragging;
}

function drop(event: DragEvent): void {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  attachFiles(event.dataTransfer.files);
  focusMessage();
}

function paste(event: ClipboardEvent): void {
  const data = event.clipboardData;
  // Office programs put a picture of copied text beside the text.
  if (!data?.files.length || data.types.includes('text/rtf')) return;
  event.preventDefault();
  const [files, text] = [[...data.files], data.getData('text/plain')];
  attachFiles(files);
  focusMessage();
  const field = document.activeElement;
  if (!(field instanceof HTMLTextAreaElement) || onlyNames(text, files)) return;
  field.setRangeText(text, field.selectionStart, field.selectionEnd, 'end');
  changeDraft({ text: field.value });
}

/** A file manager gives the names or paths of the files that it copies as text too. */
function onlyNames(text: string, files: File[]): boolean {
  const lines = text.split(/[\r\n]+/).filter(Boolean);
  return lines.every((line) =>
    files.some(({ name }) => line === name || (line.startsWith('/') && line.endsWith(`/${name}`))),
  );
}
