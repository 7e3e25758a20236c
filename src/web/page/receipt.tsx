// A picture's receipt: a thumbnail of what was sent, or an alarm in its place.
import type { JSX } from 'preact';
import { baseName, formatBytes } from '../../base/format.ts';
import type { Shown } from '../../turn/types.ts';
import { formatSize, type Size, sameSize } from '../../vision/geometry.ts';
import { describeOmissions } from '../../vision/omissions.ts';
import type { ImageFacts, SentReceipt } from '../../vision/receipt.ts';
import { Icon } from './icon.tsx';
import { sentUrl } from './server.ts';
import { usePictureFault } from './use-picture-fault.ts';

interface Props {
  agent: string;
  shown: Shown;
  onOpen(shown: Shown): void;
}

export function ReceiptCard({ agent, shown, onOpen }: Props): JSX.Element {
  const { receipt, view } = shown;
  const [fault, onError] = usePictureFault();
  const name = baseName(receipt.name);
  if (receipt.status === 'withheld') {
    return (
      <div class="withheld" role="alert">
        <Icon name="warning" />
        <div>
          <strong>The model did not see {name}</strong>
          <p>{receipt.detail.split('`').map((piece, i) => (i % 2 ? <code key={piece}>{piece}</code> : piece))}</p>
        </div>
      </div>
    );
  }
  const [first] = receipt.sent;
  // Receipts from before omissions were stored have only their note.
  const note = receipt.omissions ? describeOmissions(receipt.omissions, 'page').join(' ') : receipt.note;
  return (
    <button
      type="button"
      class="receipt"
      data-status={receipt.status}
      title="Compare with the original"
      onClick={() => onOpen(shown)}
    >
      <img src={first && sentUrl(agent, first.sha256)} alt="" loading="lazy" onError={onError} />
      <span>
        <strong>{view?.region ? `Zoom into ${name}` : name}</strong>
        <span class="fate">
          {receipt.status !== 'ready' && <Icon name="check" />}
          {
            { ready: 'On its way', delivered: 'Seen by the model', described: `Described by ${receipt.describedBy}` }[
              receipt.status
            ]
          }
        </span>
        <small>{sizesOf(view?.region ?? receipt.original, receipt)}</small>
        <small>{changesOf(receipt)}</small>
        {note && <small class="note">{note}</small>}
        {fault && <small class="note">{fault}</small>}
      </span>
    </button>
  );
}

export function factsOf(facts: ImageFacts): string {
  const type = facts.mimeType.replace(/^.*\/(x-)?|\+xml$/g, '').toUpperCase();
  return `${type} · ${formatSize(facts)} · ${formatBytes(facts.bytes)}`;
}

export function changesOf({ changes }: SentReceipt): string {
  return changes.join(', ').replace('-', ' ') || 'unchanged';
}

function sizesOf(original: Size, { sent }: SentReceipt): string {
  const [first = original] = sent;
  if (sent.length > 1) return `${formatSize(original)} → ${sent.length} tiles`;
  return sameSize(first, original) ? formatSize(original) : `${formatSize(original)} → ${formatSize(first)}`;
}
