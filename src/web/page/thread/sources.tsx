// Where an answer's numbers, dates and quotes are printed.
import type { JSX } from 'preact';
import { shortName } from '../../../files/inner-path.ts';
import type { AnswerSource } from '../../../search/result.ts';
import { placeOfSource } from '../../../turn/sources/wording.ts';
import { openOverlay } from '../state/route.ts';

export function Sources({ sources }: { sources: AnswerSource[] }): JSX.Element {
  return (
    <dl class="sources" aria-label="Sources">
      {sources.map((source) => {
        const { text, status, file = '', sha256 } = source;
        const place = placeOfSource({ ...source, file: shortName(file) });
        return (
          <div key={text} data-status={status}>
            <dt>{text}</dt>
            <dd title={file}>
              {sha256 ? (
                <button type="button" class="link" onClick={() => openOverlay({ kind: 'source', source })}>
                  {place}
                </button>
              ) : (
                place
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
