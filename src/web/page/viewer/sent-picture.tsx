import type { JSX } from 'preact';
import type { SentReceipt } from '../../../media/receipt.ts';
import { sentUrl } from '../server/calls.ts';
import { agentName } from '../state/route.ts';
import { Failure } from '../widgets/failure.tsx';
import { usePictureFault } from '../widgets/use-picture-fault.ts';
import { shapeOf } from './layout.ts';

export function SentPicture({ sent, alt }: { sent: SentReceipt['sent'][number]; alt: string }): JSX.Element {
  const [fault, onError] = usePictureFault();
  const url = sentUrl(agentName.value, sent.sha256);
  if (fault) return <Failure text={fault} />;
  return (
    <a class="sheet" href={url} target="_blank" rel="noreferrer" title="Open at full size" style={shapeOf(sent)}>
      <img src={url} alt={alt} onError={onError} />
    </a>
  );
}
