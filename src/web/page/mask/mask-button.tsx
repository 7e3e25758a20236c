import type { JSX } from 'preact';
import { baseName } from '../../../base/format.ts';
import { kindOf, typeByName } from '../../../media/file-type.ts';
import { type Attachment, isTooLarge } from '../state/attachments.ts';
import { openOverlay } from '../state/route.ts';
import { IconButton } from '../widgets/icon-button.tsx';

/** Nothing for a file that has no pages to draw. */
export function MaskButton({ attachment }: { attachment: Attachment }): JSX.Element | null {
  const name = baseName(attachment.name);
  const shownAs = kindOf(typeByName(name))?.shownAs;
  if ((shownAs !== 'picture' && shownAs !== 'page') || isTooLarge(attachment)) return null;
  const open = (): void => openOverlay({ kind: 'mask', attachment });
  return <IconButton class="small" icon="hide" label={`Mask secrets in ${name}`} onClick={open} />;
}
