import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Shown } from '../../turn/types.ts';
import { Composer } from './composer.tsx';
import { Icon } from './icon.tsx';
import type { Place } from './place.ts';
import { cancelTurn } from './server.ts';
import { Turn } from './turn.tsx';
import { useTurns } from './use-turns.ts';
import { Viewer } from './viewer.tsx';

/** A reader who is this near the end wants to stay there. */
const NEAR_PIXELS = 80;

interface Props {
  place: Place;
  caveat?: string;
  onChange(): void;
}

export function Conversation({ place, caveat, onChange }: Props): JSX.Element {
  const { turns, fault, send } = useTurns(place, onChange);
  const [opened, setOpened] = useState<Shown>();
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [turns, fault]);
  const onScroll = ({ currentTarget: it }: JSX.TargetedEvent<HTMLDivElement>): void => {
    following.current = it.scrollHeight - it.scrollTop - it.clientHeight < NEAR_PIXELS;
  };
  const onSend = (text: string, files: File[]): Promise<boolean> => {
    following.current = true;
    return send(text, files);
  };
  const running = turns?.find((turn) => turn.running);
  const pictures = turns?.flatMap(({ steps }) => steps.filter((step) => step.type === 'receipt')) ?? [];

  return (
    <>
      <div class="scroller" ref={scroller} onScroll={onScroll}>
        <div class="thread" role="log" aria-busy={Boolean(running)}>
          {turns?.length === 0 && (
            <div class="welcome">
              <Icon name="picture" />
              <h2>Show {place.agent} a picture</h2>
              <p>Drop, paste or choose a photo, a screenshot or a PDF. You will see exactly what the model got.</p>
              {caveat && <p class="notice">{caveat}</p>}
            </div>
          )}
          {turns?.map((turn) => (
            <Turn key={turn.id} agent={place.agent} turn={turn} onOpen={setOpened} />
          ))}
          {fault && (
            <p class="failure" role="alert">
              {fault}
            </p>
          )}
        </div>
      </div>
      <Composer
        context={place.context}
        onSend={onSend}
        onStop={running && (() => void cancelTurn(place.agent, running.id).catch(() => {}))}
      />
      {opened && <Viewer agent={place.agent} shown={opened} all={pictures} onShow={setOpened} />}
    </>
  );
}
