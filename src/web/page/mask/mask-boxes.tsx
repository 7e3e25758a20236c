import type { JSX } from 'preact';
import { formatRegion, type Region, type Size } from '../../../image/geometry.ts';
import type { PageMask } from '../../../mask/redact.ts';
import { placeOf } from '../viewer/layout.ts';
import { RegionDrag } from '../viewer/region-drag.tsx';

const NAMES: Record<PageMask['kind'], string> = {
  'private-key': 'private key',
  key: 'key',
  password: 'password',
  card: 'card number',
  iban: 'IBAN',
  email: 'e-mail address',
  phone: 'phone number',
  unread: 'unreadable line',
  text: 'words',
  region: 'box',
};

interface Props {
  size: Size;
  masks: PageMask[];
  /** The box that is being dragged or typed. */
  pending?: Region;
  onPending(region: Region | undefined): void;
  onDragEnd(): void;
  onRemove(mask: PageMask): void;
}

/** Lies over a page. A drag adds a box, and pressing a box removes it. */
export function MaskBoxes({ size, masks, pending, onPending, onDragEnd, onRemove }: Props): JSX.Element {
  const remove = (mask: PageMask, pressed: HTMLElement): void => {
    const neighbour = [pressed.nextElementSibling, pressed.previousElementSibling].find((it) => it?.matches('.mask'));
    const next = neighbour ?? pressed.closest('.pane');
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    onRemove(mask);
  };
  return (
    <div
      class="masks"
      onPointerUp={({ target }) => target instanceof Element && target.matches('.drag') && onDragEnd()}
    >
      <RegionDrag size={size} region={pending} onChange={onPending} />
      {masks.map((mask) => (
        <button
          key={mask}
          type="button"
          class="mask"
          style={placeOf(mask.box, size)}
          title={`Uncover this ${NAMES[mask.kind]}`}
          aria-label={`Uncover the ${NAMES[mask.kind]} at ${formatRegion(mask.box)}`}
          onClick={({ currentTarget }) => remove(mask, currentTarget)}
        />
      ))}
    </div>
  );
}
