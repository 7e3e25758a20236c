// A picture that the model has put into its answer.
import type { JSX } from 'preact';
import type { Output } from '../../../media/output.ts';
import { sentUrl } from '../server/calls.ts';
import { agentName, openOverlay } from '../state/route.ts';
import { altOf, OutputActions } from '../viewer/output-viewer.tsx';
import { Failure } from '../widgets/failure.tsx';
import { usePictureFault } from '../widgets/use-picture-fault.ts';

export function OutputView({ output }: { output: Output }): JSX.Element {
  const { name, sha256, width, height, note } = output;
  const [fault, onError] = usePictureFault();
  if (fault) return <Failure text={`${name} cannot be shown. ${fault}`} />;
  return (
    <figure class="output" style={{ '--shape': width / height, '--width': `${width}px` }}>
      <button type="button" title="Enlarge" onClick={() => openOverlay({ kind: 'output', output })}>
        <img
          src={sentUrl(agentName.value, sha256)}
          alt={altOf(output)}
          width={width}
          height={height}
          loading="lazy"
          onError={onError}
        />
      </button>
      <figcaption>
        <small>{name}</small>
        <OutputActions output={output} />
      </figcaption>
      {note && <small>{note}</small>}
    </figure>
  );
}
