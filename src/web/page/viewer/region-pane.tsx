import type { JSX } from 'preact';
import type { Region } from '../../../image/geometry.ts';
import { Failure } from '../widgets/failure.tsx';
import { Original } from './original.tsx';
import { Pane } from './pane.tsx';
import { RegionDrag } from './region-drag.tsx';
import type { Pages } from './use-pages.ts';

interface Props {
  sha256: string;
  pages: Pages;
  zoom: number;
  region?: Region;
  onChange(region: Region | undefined): void;
}

export function RegionPane({ sha256, pages: { page, at, size, fault }, zoom, region, onChange }: Props): JSX.Element {
  return (
    <Pane label="Drag to choose a region" zoom={zoom}>
      <Failure text={fault} />
      {size && (
        <Original key={page} sha256={sha256} page={page} at={at} size={size}>
          <RegionDrag size={size} region={region} onChange={onChange} />
        </Original>
      )}
    </Pane>
  );
}
