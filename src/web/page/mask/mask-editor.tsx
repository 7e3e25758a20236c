// A preview of an attachment with its secrets covered. What is kept takes the original's place in the draft.
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import { baseName } from '../../../base/format.ts';
import type { Region } from '../../../image/geometry.ts';
import type { PageMask } from '../../../mask/redact.ts';
import { postMasked } from '../server/mask-calls.ts';
import { type Attachment, attachmentOf, release } from '../state/attachments.ts';
import { changeDraft, draft } from '../state/draft.ts';
import { agentName, closeOverlay } from '../state/route.ts';
import { AttachmentDialog, type OpenAttachment } from '../viewer/attachment-dialog.tsx';
import { Original } from '../viewer/original.tsx';
import { Pane } from '../viewer/pane.tsx';
import { RegionFields } from '../viewer/region-fields.tsx';
import { Failure } from '../widgets/failure.tsx';
import { MaskBoxes } from './mask-boxes.tsx';
import { useMasks } from './use-masks.ts';

const EXTENSIONS: Record<string, string> = { 'application/pdf': 'pdf', 'image/jpeg': 'jpg', 'image/png': 'png' };

export function MaskEditor({ attachment }: { attachment: Attachment }): JSX.Element {
  const title = `Mask ${baseName(attachment.name)}`;
  return (
    <AttachmentDialog attachment={attachment} title={title} label="Preview" start={{ page: 1 }}>
      {(open) => <Editor {...open} />}
    </AttachmentDialog>
  );
}

function Editor({ attachment, sha256, pages: { page, size, fault }, zoom }: OpenAttachment): JSX.Element {
  const masks = useMasks(sha256);
  const [pending, showPending] = useState<Region>();
  // A drag ends in the same event that gives its last box.
  const latest = useRef<Region>();
  const [saving, setSaving] = useState<{ isRunning?: boolean; fault?: string }>({});
  const isBusy = masks.isSearching || Boolean(saving.isRunning);
  const setPending = (box?: Region): void => {
    latest.current = box;
    showPending(box);
  };
  const pendingMasks = (): PageMask[] => (latest.current ? [{ kind: 'region', page, box: latest.current }] : []);
  const addPending = (): void => {
    pendingMasks().forEach(masks.add);
    setPending();
  };
  const keep = async (): Promise<void> => {
    setSaving({ isRunning: true });
    try {
      replace(attachment, await postMasked(agentName.value, sha256, [...masks.all, ...pendingMasks()]));
      closeOverlay();
    } catch (error) {
      setSaving({ fault: messageOf(error) });
    }
  };
  const onPage = masks.all.filter((mask) => mask.page === page);
  return (
    <>
      <Pane label="Preview" zoom={zoom}>
        <Failure text={fault ?? saving.fault ?? (masks.fault && `${masks.fault} You can still draw boxes yourself.`)} />
        {size && (
          <Original key={page} sha256={sha256} page={page} size={size}>
            <MaskBoxes
              size={size}
              masks={onPage}
              pending={pending}
              onPending={setPending}
              onDragEnd={addPending}
              onRemove={masks.remove}
            />
          </Original>
        )}
      </Pane>
      <div class="choice">
        {size && <RegionFields size={size} region={pending} onChange={setPending} />}
        <button type="button" class="framed" aria-disabled={!pending || undefined} onClick={addPending}>
          Add box
        </button>
        <p role="status" class="muted">
          {masks.isSearching ? 'Looking for secrets…' : statusOf(masks.all.length, onPage.length)}
        </p>
        <button type="button" class="primary" aria-disabled={isBusy || undefined} onClick={isBusy ? undefined : keep}>
          Use the masked copy
        </button>
      </div>
    </>
  );
}

function statusOf(total: number, onPage: number): string {
  const boxes = `${total || 'No'} ${total === 1 ? 'box' : 'boxes'}${onPage < total ? `, ${onPage} on this page` : ''}.`;
  return `${boxes} Drag to add one, and press one to remove it. Names, faces and handwriting are not found.`;
}

/** The browser forgets the original. Its name tells the model that the boxes are masks. */
function replace(original: Attachment, masked: Blob): void {
  const { attachments } = draft.value;
  const stem = baseName(original.name).replace(/(-masked)?\.\w+$/, '');
  const file = new File([masked], `${stem}-masked.${EXTENSIONS[masked.type]}`, { type: masked.type });
  const copy = (): Attachment => ({ ...attachmentOf(file), view: original.view?.at ? undefined : original.view });
  changeDraft({ attachments: attachments.map((it) => (it.id === original.id ? copy() : it)) });
  release(original);
}
