import type { JSX } from 'preact';
import { IconButton } from '../widgets/icon-button.tsx';

const MAX_ZOOM = 8;

/** `zoom` is 1 for a picture that fits its pane. */
export function Zoom({ zoom, onZoom }: { zoom: number; onZoom(zoom: number): void }): JSX.Element {
  return (
    <div class="pager">
      <IconButton class="small" icon="minus" label="Smaller" isOff={zoom <= 1} onClick={() => onZoom(zoom / 2)} />
      <IconButton class="small" icon="plus" label="Larger" isOff={zoom >= MAX_ZOOM} onClick={() => onZoom(zoom * 2)} />
    </div>
  );
}
