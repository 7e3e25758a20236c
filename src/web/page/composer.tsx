// Where a message is written, and pictures are dropped, pasted or chosen.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

/** What is not sent yet, by conversation, so that a look elsewhere does not lose it. */
const drafts = new Map<string, { text: string; files: File[] }>();

interface Props {
  context: string;
  onSend(text: string, files: File[]): Promise<boolean>;
  /** Present while a turn runs. */
  onStop?(): void;
}

export function Composer({ context, onSend, onStop }: Props): JSX.Element {
  const [text, setText] = useState(drafts.get(context)?.text ?? '');
  const [files, setFiles] = useState(drafts.get(context)?.files ?? []);
  const [sending, setSending] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const add = (more: FileList | null | undefined): void => {
    const added = [...(more ?? [])];
    setFiles((now) => [...now, ...added]);
    field.current?.focus();
  };
  const dragging = useFilesFromAnywhere(add);
  useLayoutEffect(() => field.current?.focus(), []);
  useLayoutEffect(() => void drafts.set(context, { text, files }), [text, files]);
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = 'auto';
    field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);

  const canSend = !sending && !onStop && Boolean(text.trim() || files.length);
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (!canSend) return;
    setSending(true);
    // What could not be sent stays, to be sent again.
    if (await onSend(text, files)) {
      // The user may have gone elsewhere meanwhile, and then no effect runs.
      drafts.delete(context);
      setText('');
      setFiles((now) => now.filter((file) => !files.includes(file)));
    }
    setSending(false);
    field.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') onStop?.();
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) void submit(event);
  };
  // Its button is about to go, and would take the focus along.
  const stop = (): void => {
    onStop?.();
    field.current?.focus();
  };
  const chosen = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void => {
    add(input.files);
    input.value = '';
  };

  return (
    <form class="composer" onSubmit={submit}>
      {dragging && <div class="drop">Drop to attach</div>}
      <ul aria-label="Attached" hidden={!files.length}>
        {files.map((file, i) => (
          <Attached key={file} file={file} onRemove={() => setFiles(files.toSpliced(i, 1))} />
        ))}
      </ul>
      <div class="row">
        <input ref={chooser} type="file" multiple hidden onChange={chosen} />
        <button
          type="button"
          class="icon"
          aria-label="Choose pictures"
          title="Choose pictures"
          onClick={() => chooser.current?.click()}
        >
          <Icon name="picture" />
        </button>
        <textarea
          ref={field}
          rows={1}
          value={text}
          readOnly={sending}
          aria-label="Message"
          placeholder="Ask about a picture"
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {onStop ? (
          <button key="stop" type="button" class="icon primary" aria-label="Stop" title="Stop (Esc)" onClick={stop}>
            <Icon name="stop" />
          </button>
        ) : (
          <button
            key="send"
            type="submit"
            class="icon primary"
            aria-label="Send"
            title="Send (Enter)"
            disabled={!canSend}
          >
            <Icon name="send" />
          </button>
        )}
      </div>
    </form>
  );
}

function Attached({ file, onRemove }: { file: File; onRemove(): void }): JSX.Element {
  // An SVG's own URL would open as a document.
  const preview = useMemo(
    () => (/^image\/(png|jpeg|gif|webp)$/.test(file.type) ? URL.createObjectURL(file) : ''),
    [file],
  );
  const [broken, setBroken] = useState(false);
  useEffect(() => () => URL.revokeObjectURL(preview), [preview]);
  return (
    <li>
      {preview && !broken ? <img src={preview} alt="" onError={() => setBroken(true)} /> : <Icon name="picture" />}
      <span>{file.name}</span>
      <button type="button" class="icon" aria-label={`Remove ${file.name}`} onClick={onRemove}>
        <Icon name="close" />
      </button>
    </li>
  );
}

/** Takes files that are dropped or pasted anywhere on the page. Gives whether some are being held over it. */
function useFilesFromAnywhere(add: (files: FileList | undefined) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const take = (event: Event, data: DataTransfer | null): void => {
      setDragging(false);
      // Office programs put a picture of copied text beside the text.
      if (!data?.files.length || data.types.includes('text/rtf')) return;
      event.preventDefault();
      add(data.files);
    };
    const hover = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(true);
    };
    addEventListener('paste', (event) => take(event, event.clipboardData), { signal });
    addEventListener('drop', (event) => take(event, event.dataTransfer), { signal });
    addEventListener('dragover', hover, { signal });
    addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || setDragging(false), { signal });
    return () => listening.abort();
  }, []);
  return dragging;
}
