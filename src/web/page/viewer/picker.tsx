// Choosing the part of an attachment to ask about: some pages, a time, or a region.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { baseName } from '../../../base/format.ts';
import { firstPageOf } from '../../../media/page-ranges.ts';
import { postOriginal } from '../server/calls.ts';
import { type Attachment, fileOf } from '../state/attachments.ts';
import { agentName } from '../state/route.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { Failure } from '../widgets/failure.tsx';
import { useLoaded } from '../widgets/use-loaded.ts';
import { Pager } from './pager.tsx';
import { PagesChoice } from './pages-choice.tsx';
import { Pane } from './pane.tsx';
import { TimeChoice } from './time-choice.tsx';
import { usePages } from './use-pages.ts';
import { Zoom } from './zoom.tsx';

export function Picker({ attachment, firstPage }: { attachment: Attachment; firstPage?: number }): JSX.Element {
  const { view = {} } = attachment;
  const upload = useLoaded(
    async () => attachment.sha256 ?? postOriginal(agentName.value, await fileOf(attachment)),
    [],
  );
  const sha256 = upload.value;
  const page = firstPage ?? view.page ?? (view.pages && firstPageOf(view.pages));
  const pages = usePages(sha256, { page, at: view.at?.[0] });
  const [zoom, setZoom] = useState(1);
  const Choice = pages.seconds === undefined ? PagesChoice : TimeChoice;

  const tools = (
    <div class="tools">
      <Pager pages={pages} />
      <Zoom zoom={zoom} onZoom={setZoom} />
    </div>
  );
  return (
    <Dialog title={baseName(attachment.name)} size="full" tools={tools} onKeyDown={pages.onKeyDown}>
      {sha256 ? (
        <Choice attachment={attachment} sha256={sha256} pages={pages} zoom={zoom} />
      ) : (
        <Pane label="Original" zoom={zoom}>
          <Failure text={upload.fault} />
        </Pane>
      )}
    </Dialog>
  );
}
