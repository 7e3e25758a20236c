import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { shortName } from '../../../files/inner-path.ts';
import { grown } from '../../../image/geometry.ts';
import type { AnswerSource } from '../../../search/result.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { Failure } from '../widgets/failure.tsx';
import { placeOf } from './layout.ts';
import { Original } from './original.tsx';
import { Pager } from './pager.tsx';
import { Pane } from './pane.tsx';
import { Scrubber } from './scrubber.tsx';
import { useInView } from './use-in-view.ts';
import { usePages } from './use-pages.ts';
import { Zoom } from './zoom.tsx';

/** The page of one of an answer's sources, with its words framed. */
export function SourceViewer({ source }: { source: AnswerSource }): JSX.Element {
  const { text, file = '', sha256 = '', box } = source;
  const [zoom, setZoom] = useState(1);
  const pages = usePages(sha256, source.at === undefined ? { page: source.page } : { at: source.at });
  const { page, at, size } = pages;
  const inView = useInView<HTMLDivElement>([zoom, size]);
  const isHere = source.at === undefined ? page === source.page : at === source.at;
  const tools = (
    <>
      <Pager pages={pages} />
      <Zoom zoom={zoom} onZoom={setZoom} />
    </>
  );
  return (
    <Dialog title={shortName(file)} size="full" tools={tools} onKeyDown={pages.onKeyDown}>
      <div class="stage">
        <Pane label="Original" zoom={zoom}>
          <Failure text={pages.fault} />
          {size && (
            <Original key={page} sha256={sha256} page={page} at={at} size={size}>
              {box && isHere && (
                <div
                  ref={inView}
                  class="source-box"
                  role="img"
                  aria-label={`The place of ${text}`}
                  style={placeOf(grown(box, box.height / 5, size), size)}
                />
              )}
            </Original>
          )}
        </Pane>
      </div>
      <Scrubber pages={pages} />
    </Dialog>
  );
}
