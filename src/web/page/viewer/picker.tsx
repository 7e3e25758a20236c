// Choosing the part of an attachment to ask about: some pages, a time, or a region.
import type { JSX } from 'preact';
import { baseName } from '../../../base/format.ts';
import { firstPageOf } from '../../../media/page-ranges.ts';
import type { Attachment } from '../state/attachments.ts';
import { AttachmentDialog } from './attachment-dialog.tsx';
import { PagesChoice } from './pages-choice.tsx';
import { TimeChoice } from './time-choice.tsx';

export function Picker({ attachment, firstPage }: { attachment: Attachment; firstPage?: number }): JSX.Element {
  const { name, view = {} } = attachment;
  const page = firstPage ?? view.page ?? (view.pages && firstPageOf(view.pages));
  return (
    <AttachmentDialog
      attachment={attachment}
      title={baseName(name)}
      label="Original"
      start={{ page, at: view.at?.[0] }}
    >
      {(open) => (open.pages.seconds === undefined ? <PagesChoice {...open} /> : <TimeChoice {...open} />)}
    </AttachmentDialog>
  );
}
