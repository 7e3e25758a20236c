// A dialog around an attachment's original, which is uploaded first, with a pager and a zoom.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { postOriginal } from '../server/calls.ts';
import { type Attachment, fileOf } from '../state/attachments.ts';
import { agentName } from '../state/route.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { Failure } from '../widgets/failure.tsx';
import { useLoaded } from '../widgets/use-loaded.ts';
import { Pager } from './pager.tsx';
import { Pane } from './pane.tsx';
import { type Pages, usePages } from './use-pages.ts';
import { Zoom } from './zoom.tsx';

export interface OpenAttachment {
  attachment: Attachment;
  sha256: string;
  pages: Pages;
  zoom: number;
}

interface Props {
  attachment: Attachment;
  title: string;
  /** Of the pane that stands there until the upload is done. */
  label: string;
  start: Parameters<typeof usePages>[1];
  children(open: OpenAttachment): JSX.Element;
}

export function AttachmentDialog({ attachment, title, label, start, children }: Props): JSX.Element {
  const { value: sha256, fault } = useLoaded(
    async () => attachment.sha256 ?? postOriginal(agentName.value, await fileOf(attachment)),
    [],
  );
  const pages = usePages(sha256, start);
  const [zoom, setZoom] = useState(1);
  const tools = (
    <div class="tools">
      <Pager pages={pages} />
      <Zoom zoom={zoom} onZoom={setZoom} />
    </div>
  );
  return (
    <Dialog title={title} size="full" tools={tools} onKeyDown={pages.onKeyDown}>
      {sha256 ? (
        children({ attachment, sha256, pages, zoom })
      ) : (
        <Pane label={label} zoom={zoom}>
          <Failure text={fault} />
        </Pane>
      )}
    </Dialog>
  );
}
