import type { JSX } from 'preact';
import { MaskEditor } from '../mask/mask-editor.tsx';
import { Setup } from '../setup/setup.tsx';
import { overlay } from '../state/route.ts';
import { turns } from '../state/thread.ts';
import { Checker } from '../table/checker.tsx';
import { ConfirmRemove } from '../table/confirm-remove.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { OutputViewer } from '../viewer/output-viewer.tsx';
import { Picker } from '../viewer/picker.tsx';
import { SourceViewer } from '../viewer/source-viewer.tsx';
import { Viewer } from '../viewer/viewer.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { ConfirmDelete } from './confirm-delete.tsx';
import { NewAgent } from './new-agent.tsx';

export function Overlays(): JSX.Element | null {
  const shown = overlay.value;
  switch (shown?.kind) {
    case 'new-agent':
      return (
        <Dialog title="Create an agent" size="narrow">
          <NewAgent />
        </Dialog>
      );
    case 'mask':
      return <MaskEditor attachment={shown.attachment} />;
    case 'timeline':
      return <Timeline />;
    case 'setup':
      return <Setup declined={turns.value?.filter(({ id }) => shown.declined?.includes(id)) ?? []} />;
    case 'delete':
      return <ConfirmDelete context={shown.context} title={shown.title} />;
    case 'viewer':
      return <Viewer shown={shown.shown} />;
    case 'output':
      return <OutputViewer output={shown.output} />;
    case 'source':
      return <SourceViewer source={shown.source} />;
    case 'checker':
      return <Checker tableId={shown.tableId} rowId={shown.rowId} pointer={shown.pointer} />;
    case 'remove-row':
      return <ConfirmRemove tableId={shown.tableId} rowId={shown.rowId} />;
    case 'picker':
      return <Picker attachment={shown.attachment} firstPage={shown.page} />;
    default:
      return null;
  }
}
