import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Missing } from '../shell/missing.tsx';
import { place } from '../state/route.ts';
import { isSending } from '../state/sending.ts';
import { blocks, hasEarlier, runningId, showEarlier, turns } from '../state/thread.ts';
import { Pile } from '../table/pile.tsx';
import { TurnView } from './turn.tsx';
import { Welcome } from './welcome.tsx';

/** Within this distance of the end, the view follows new text. */
const NEAR_PIXELS = 80;

export function Thread(): JSX.Element {
  const all = turns.value;
  const scroller = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  isFollowing.current ||= isSending.value;
  useLayoutEffect(() => {
    if (isFollowing.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [all]);
  const onScroll = ({ currentTarget: it }: JSX.TargetedEvent<HTMLDivElement>): void => {
    isFollowing.current = it.scrollHeight - it.scrollTop - it.clientHeight < NEAR_PIXELS;
  };

  if (!place.value.context) return <Welcome />;
  if (all?.length === 0) return <Missing what={`${place.value.agent} has no such conversation`} />;
  return (
    <div class="scroller" ref={scroller} onScroll={onScroll}>
      <div class="thread" role="log" aria-label="Conversation" aria-busy={Boolean(runningId.value)}>
        {hasEarlier.value && (
          <button type="button" class="link" onClick={showEarlier}>
            Show earlier turns
          </button>
        )}
        {blocks.value.map((block) =>
          !block.turn ? (
            <Pile key={block.id} table={block.table} />
          ) : block.isReplaced ? (
            <details key={block.id} class="replaced">
              <summary>An earlier attempt</summary>
              <TurnView turn={block.turn} table={block.table} isReplaced />
            </details>
          ) : (
            <TurnView key={block.id} turn={block.turn} table={block.table} />
          ),
        )}
      </div>
    </div>
  );
}
