// A picture's receipt, with a thumbnail of the very bytes that were sent.
import type { JSX } from 'preact';
import { baseName, count, formatBytes } from '../../../base/format.ts';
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
  const note = noteOf(receipt);
  return (
    <button
      type="button"
      class="receipt"
      data-status={receipt.status}
      title="Compare with the original"
      onClick={() => openOverlay({ kind: 'viewer', shown })}
    >
      {fault ? (
        <Icon name="file" />
      ) : (
        <img src={first && sentUrl(agentName.value, first.sha256)} alt="" loading="lazy" onError={onError} />
      )}
      <span>
        <strong>{region ? `Zoom into ${name}` : name}</strong>
        <Fate receipt={receipt} delivered="Seen by the model" />
        <small>
          {sizesOf(region ?? receipt.original, receipt)} · {changesOf(receipt)}
        </small>
        {note && <small class="note">{note}</small>}
        {fault && <small class="note">{fault}</small>}
      </span>
    </button>
  );
}

/** For a file that is read and not drawn. It has nothing to show in a viewer. */
export function FileReceipt({ receipt }: { receipt: SentReceipt }): JSX.Element {
  const { original, pages } = receipt;
  const note = noteOf(receipt);
  const length = pages && pages.count > 1 && count(pages.count, 'page');
  return (
    <div class="receipt" data-status={receipt.status}>
      <Icon name="file" />
      <span>
        <strong>{baseName(receipt.name)}</strong>
        <Fate receipt={receipt} delivered="Read by the model" />
        <small>{[formatBytes(original.bytes), length].filter(Boolean).join(' · ')}</small>
        {note && <small class="note">{note}</small>}
      </span>
    </div>
  );
}

function Fate({ receipt, delivered }: { receipt: SentReceipt; delivered: string }): JSX.Element {
  const words = { ready: 'On its way', delivered, described: `Described by ${receipt.describedBy}` };
  return (
    <span class="fate">
      {receipt.status !== 'ready' && <Icon name="check" />}
      {words[receipt.status]}
    </span>
  );
}

function sizesOf(original: Size, { sent, pages }: SentReceipt): string {
  const [first = original] = sent;
  if (sent[0]?.at !== undefined) return count(sent.length, 'frame');
  if (pages && pages.count > 1) return `${pages.shown.length} of ${count(pages.count, 'page')}`;
  if (sent.length > 1) return `${formatSize(original)} → ${sent.length} tiles`;
  return sameSize(first, original) ? formatSize(original) : `${formatSize(original)} → ${formatSize(first)}`;
}
