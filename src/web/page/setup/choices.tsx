import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count, formatBytes } from '../../../base/format.ts';
import { nameOf } from '../../../manage/setup/candidate.ts';
import type { SetupFacts, SetupRequest } from '../../api.ts';
import { Prose } from '../widgets/prose.tsx';
import { Choice } from './choice.tsx';
import { aboutOf, privacyOf, skippedText } from './words.ts';

const HOW_TO_GET_ONE = [
  'To keep pictures on this machine, install Ollama from ollama.com, start it, and look again.',
  'For a hosted model, set `ANTHROPIC_API_KEY`, `OPENAI_API_KEY` or `GEMINI_API_KEY`, and run `mur web` again.',
];

interface Props {
  facts: SetupFacts;
  offersBuiltin: boolean;
  onPick(pick: SetupRequest['pick']): void;
}

export function Choices({ facts, offersBuiltin, onPick }: Props): JSX.Element {
  const { choices, pullOffer, ollama, withoutVision, skipped } = facts;
  const [showsAll, setShowsAll] = useState(false);
  const stronger = choices.filter(({ provider }) => provider !== 'embedded');
  const offered = offersBuiltin ? choices : stronger;
  const shown = offered.filter(({ isExtra }) => showsAll || !isExtra);
  return (
    <>
      {!stronger.length && !pullOffer && (
        <>
          <strong>No stronger model was found.</strong>
          {HOW_TO_GET_ONE.map((line) => (
            <p key={line}>
              <Prose text={line} />
            </p>
          ))}
        </>
      )}
      <ul class="choices" aria-label="Models">
        {pullOffer && ollama && (
          <Choice
            name={`Download ${pullOffer.model}`}
            about={`About ${formatBytes(pullOffer.bytes)}, into Ollama ${ollama.local ? 'on this machine' : `at ${ollama.host}`}`}
            warning={privacyOf(ollama)}
            icon="download"
            onChoose={() => onPick({ pull: pullOffer.model })}
          />
        )}
        {shown.map((choice) => (
          <Choice
            key={choice.id}
            name={nameOf(choice)}
            about={aboutOf(choice)}
            warning={privacyOf(choice)}
            icon="next"
            onChoose={() => onPick({ id: choice.id })}
          />
        ))}
      </ul>
      {shown.length < offered.length && (
        <button type="button" class="link" onClick={() => setShowsAll(true)}>
          Show {offered.length - shown.length} more
        </button>
      )}
      {withoutVision > 0 && <small>Left out: {count(withoutVision, 'model')} without vision.</small>}
      {skipped.map(skippedText).map((text) => (
        <p key={text} class="notice">
          <Prose text={text} />
        </p>
      ))}
    </>
  );
}
