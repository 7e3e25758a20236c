import type { JSX } from 'preact';
import type { Region, Size } from '../../../image/geometry.ts';

const LABELS = { x: 'Left', y: 'Top', width: 'Width', height: 'Height' };

interface Props {
  size: Size;
  region?: Region;
  onChange(region: Region): void;
}

export function RegionFields({ size, region, onChange }: Props): JSX.Element {
  const now = region ?? { x: 0, y: 0, width: size.width, height: size.height };
  const change = (side: keyof Region, value: number): void => {
    const wanted = { ...now, [side]: Math.round(value) || 0 };
    const within = (length: number, least: number, most: number): number => Math.min(Math.max(length, least), most);
    const [x, y] = [within(wanted.x, 0, size.width - 1), within(wanted.y, 0, size.height - 1)];
    onChange({
      x,
      y,
      width: within(wanted.width, 1, size.width - x),
      height: within(wanted.height, 1, size.height - y),
    });
  };
  return (
    <fieldset class="numbers" aria-label="Region">
      {(['x', 'y', 'width', 'height'] as const).map((side) => (
        <label key={side}>
          {LABELS[side]}
          <input
            type="number"
            value={region?.[side] ?? ''}
            placeholder={String(now[side])}
            onChange={(event) => change(side, event.currentTarget.valueAsNumber)}
          />
        </label>
      ))}
    </fieldset>
  );
}
