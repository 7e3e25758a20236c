// What the model got beside the original, on which the regions that it zoomed into are drawn.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { baseName } from '../../base/format.ts';
import type { Shown } from '../../turn/types.ts';
import { formatRegion, type Region, type Size } from '../../vision/geometry.ts';
import { Icon } from './icon.tsx';
import { changesOf, factsOf } from './receipt.tsx';
import { originalUrl, sentUrl } from './server.ts';
import { usePictureFault } from './use-picture-fault.ts';

/** A picture this many times as high as wide scrolls, since it would be a sliver if it were fitted. */
const LONG = 2.5;

interface Props {
  agent: string;
  shown: Shown;
  /** Every picture of the conversation. */
  all: Shown[];
  onShow(shown: Shown | undefined): void;
}

export function Viewer({ agent, shown, all, onShow }: Props): JSX.Element | null {
  const dialog = useRef<HTMLDialogElement>(null);
  const [sentFault, onSentError] = usePictureFault();
  const [originalFault, onOriginalError] = usePictureFault();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const { receipt, sha256 = '', view } = shown;
  if (receipt.status === 'withheld') return null;

  const isOfThisPage = (other: Shown): boolean =>
    other.sha256 === sha256 && (other.view?.page ?? 1) === (view?.page ?? 1);
  const seen = all.filter((other) => isOfThisPage(other) && other.receipt.status !== 'withheld');
  const zooms = [...new Map(seen.map((other) => [other.receipt.id, other])).values()].flatMap((zoom) =>
    zoom.view?.region ? [{ zoom, region: zoom.view.region }] : [],
  );
  return (
    <dialog ref={dialog} aria-label={baseName(receipt.name)} onClose={() => onShow(undefined)}>
      <header>
        <h2>{baseName(receipt.name)}</h2>
        <button type="button" class="icon" aria-label="Close" onClick={() => dialog.current?.close()}>
          <Icon name="close" />
        </button>
      </header>
      <div class="pair">
        <figure>
          <figcaption>
            <strong>What {receipt.describedBy ?? 'the model'} got</strong>
            <small>
              {receipt.sent.length > 1 ? `${receipt.sent.length} tiles` : receipt.sent.map(factsOf)} ·{' '}
              {changesOf(receipt)}
            </small>
          </figcaption>
          {receipt.sent.map((sent, i) => (
            <a
              key={sent.sha256}
              href={sentUrl(agent, sent.sha256)}
              target="_blank"
              rel="noreferrer"
              hidden={Boolean(sentFault) && receipt.sent.length === 1}
              title="Open at full size"
              style={receipt.sent.length > 1 ? {} : shapeOf(sent)}
            >
              <img
                src={sentUrl(agent, sent.sha256)}
                alt={`What was sent, ${i + 1} of ${receipt.sent.length}`}
                onError={onSentError}
              />
            </a>
          ))}
          {sentFault && <p class="failure">{sentFault}</p>}
        </figure>
        <figure>
          <figcaption>
            <strong>The original{view?.page && `, page ${view.page}`}</strong>
            <small>
              {factsOf(receipt.original)}
              {zooms.length > 0 && ' · the boxes are where it zoomed in'}
            </small>
          </figcaption>
          <div class="original" hidden={Boolean(originalFault)} style={shapeOf(receipt.original)}>
            <img src={originalUrl(agent, sha256, view?.page)} alt="The original" onError={onOriginalError} />
            {zooms.map(({ zoom, region }, i) => (
              <button
                key={zoom.receipt.id}
                type="button"
                class="region"
                style={boxOf(region, receipt.original)}
                aria-label={`Zoom ${i + 1}: ${formatRegion(region)}`}
                aria-pressed={zoom.receipt.id === receipt.id}
                onClick={() => onShow(zoom)}
              >
                <span>{i + 1}</span>
              </button>
            ))}
          </div>
          {originalFault && <p class="failure">{originalFault}</p>}
        </figure>
      </div>
    </dialog>
  );
}

/** The style sheet needs it to fit a picture into the window's height. */
function shapeOf({ width, height }: Size): JSX.CSSProperties {
  return height > LONG * width ? {} : { '--shape': width / height };
}

/** A region may reach past the edge, where it was cut off. */
function boxOf({ x, y, width, height }: Region, whole: Size): JSX.CSSProperties {
  const share = (length: number, of: number): string => `${(100 * length) / of}%`;
  return {
    left: share(x, whole.width),
    top: share(y, whole.height),
    width: share(Math.min(width, whole.width - x), whole.width),
    height: share(Math.min(height, whole.height - y), whole.height),
  };
}
