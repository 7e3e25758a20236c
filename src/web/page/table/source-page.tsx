import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { grown } from '../../../image/geometry.ts';
import type { Shown } from '../../../turn/types.ts';
import { needsLook, type Value } from '../../table/values.ts';
import { placeOf } from '../viewer/layout.ts';
import { Original } from '../viewer/original.tsx';
import { Pager } from '../viewer/pager.tsx';
import { Pane } from '../viewer/pane.tsx';
import { Scrubber } from '../viewer/scrubber.tsx';
import { useInView } from '../viewer/use-in-view.ts';
import { firstSpotOf, usePages } from '../viewer/use-pages.ts';
import { Failure } from '../widgets/failure.tsx';

interface Props {
  shown: Shown;
  values: Value[];
  chosen?: Value;
  zoom: number;
  onChoose(value: Value): void;
}

/** An original with a box around each value on it. It opens at the chosen value's page. */
export function SourcePage({ shown, values, chosen, zoom, onChoose }: Props): JSX.Element {
  const { sha256 = '', receipt } = shown;
  const own = chosen?.box && (chosen.at === undefined ? { page: chosen.page ?? 1 } : { at: chosen.at });
  const pages = usePages(sha256, own ?? firstSpotOf(shown));
  useLayoutEffect(() => own && pages.goTo(own), [chosen?.label]);
  const { page, at, size } = pages;
  const inView = useInView<HTMLButtonElement>([chosen?.label, zoom, size]);
  const here = values.filter((value) => value.image === receipt.id && (value.page ?? 1) === page && value.at === at);
  return (
    <div class="page">
      <Pane label="Original" zoom={zoom}>
        <Failure text={pages.fault} />
        {size && (
          <Original key={page} sha256={sha256} page={page} at={at} size={size}>
            {here.map(
              (value) =>
                value.box && (
                  <button
                    key={value.label}
                    ref={value === chosen ? inView : undefined}
                    type="button"
                    class="value-box"
                    style={placeOf(grown(value.box, Math.min(value.box.width, value.box.height) / 10, size), size)}
                    tabIndex={-1}
                    title={value.label}
                    aria-label={`The box of ${value.label}`}
                    aria-pressed={value === chosen}
                    data-marked={needsLook(value)}
                    onClick={() => onChoose(value)}
                  />
                ),
            )}
          </Original>
        )}
      </Pane>
      <Pager pages={pages} />
      <Scrubber pages={pages} />
    </div>
  );
}
