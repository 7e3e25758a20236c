// A picture's receipt, with a thumbnail of the very bytes that were sent.
import type { JSX } from 'preact';
import { baseName, count } from '../../../base/format.ts';
import { formatSize, type Size, sameSize } from '../../../image/geometry.ts';
import type { SentReceipt } from '../../../media/receipt.ts';
import type { Shown } from '../../../turn/types.ts';
import { sentUrl } from '../server/calls.ts';
import { agentName, openOverlay } from '../state/route.ts';
import { changesOf, noteOf } from '../viewer/facts.ts';
import { Icon } from '../widgets/icon.tsx';
import { usePictureFault } from '../widgets/use-picture-fault.ts';

export function ReceiptCard({ shown, receipt }: { shown: Shown; receipt: SentReceipt }): JSX.Element {
  const region = shown.view?.region;
  const [fault, onError] = usePictureFault();
  const name = baseName(receipt.name);
  const [first] = receipt.sent;
  const fate = {
    ready: 'On its way',
    delivered: 'Seen by the model',
    described: `Described by ${receipt.describedBy}`,
  };
  const note = noteOf(receipt);
  return (
    <button
      type="button"
      class="receipt"
      data-status={receipt.status}
      title="Compare with the original"
      onClick={() => openOverlay({ kind: 'viewer', shown })}
    >
      <img src={first && sentUrl(agentName.value, first.sha256)} alt="" loading="lazy" onError={onError} />
      <span>
        <strong>{region ? `Zoom into ${name}` : name}</strong>
        <span class="fate">
          {receipt.status !== 'ready' && <Icon name="check" />}
          {fate[receipt.status]}
        </span>
        <small>
          {sizesOf(region ?? receipt.original, receipt)} · {changesOf(receipt)}
        </small>
        {note && <small class="note">{note}</small>}
        {fault && <small class="note">{fault}</small>}
      </span>
    </button>
  );
}

function sizesOf(original: Size, { sent, pages }: SentReceipt): string {
  const [first = original] = sent;
  if (sent[0]?.at !== undefined) return count(sent.length, 'frame');
  if (pages && pages.count > 1) return `${pages.shown.length} of ${count(pages.count, 'page')}`;
  if (sent.length > 1) return `${formatSize(original)} → ${sent.length} tiles`;
  return sameSize(first, original) ? formatSize(original) : `${formatSize(original)} → ${formatSize(first)}`;
}
