import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { baseName } from '../../../base/format.ts';
import { hasPictureName, kindOf, typeByName } from '../../../media/file-type.ts';
import { MaskButton } from '../mask/mask-button.tsx';
import { type Attachment, fileOf, isTooLarge } from '../state/attachments.ts';
import { detach } from '../state/draft.ts';
import { openOverlay } from '../state/route.ts';
import { describeSelection } from '../viewer/selection.ts';
import { Icon } from '../widgets/icon.tsx';
import { IconButton } from '../widgets/icon-button.tsx';
import { useLoaded } from '../widgets/use-loaded.ts';
import { focusMessage } from './focus.ts';

/** An SVG's own URL would open as a document. */
const PLAIN_PIXELS = /^image\/(png|jpeg|gif|webp)$/;

export function AttachmentChip({ attachment }: { attachment: Attachment }): JSX.Element {
  const name = baseName(attachment.name);
  const isRead = kindOf(typeByName(name))?.shownAs === 'contents';
  const canOpen =
    !isRead &&
    !attachment.isMissing &&
    (Boolean(attachment.sha256) || (hasPictureName(name) && !isTooLarge(attachment)));
  const remove = ({ currentTarget }: JSX.TargetedEvent<HTMLElement>): void => {
    const chip = currentTarget.parentElement;
    const neighbour = (chip?.nextElementSibling ?? chip?.previousElementSibling)?.lastElementChild;
    if (neighbour instanceof HTMLElement) neighbour.focus();
    else focusMessage();
    detach(attachment);
  };
  const face = (
    <>
      <Thumbnail attachment={attachment} />
      <span>
        <span>{name}</span>
        {isTooLarge(attachment) && <small class="note">Over 50 MB: write its path instead</small>}
        {attachment.isMissing && <small class="note">It did not arrive: attach it again</small>}
        {canOpen && <small>{describeSelection(attachment.view) || 'All of it · choose a part'}</small>}
      </span>
    </>
  );
  return (
    <li class="chip">
      {canOpen ? (
        <button type="button" onClick={() => openOverlay({ kind: 'picker', attachment })}>
          {face}
        </button>
      ) : (
        <div>{face}</div>
      )}
      <MaskButton attachment={attachment} />
      <IconButton class="small" icon="close" label={`Remove ${name}`} onClick={remove} />
    </li>
  );
}

function Thumbnail({ attachment }: { attachment: Attachment }): JSX.Element {
  const [isBroken, setBroken] = useState(false);
  const { value: url = '' } = useLoaded(
    async () => (PLAIN_PIXELS.test(attachment.type ?? '') ? URL.createObjectURL(await fileOf(attachment)) : ''),
    [attachment.id],
  );
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return url && !isBroken ? (
    <img src={url} alt="" loading="lazy" onError={() => setBroken(true)} />
  ) : (
    <Icon name="file" />
  );
}
