// Which agent and conversation is open. It is in the URL, so that a reload and the back button keep it.
import { useEffect, useState } from 'preact/hooks';

export interface Place {
  agent: string;
  context: string;
}

export function linkTo(place: Place): string {
  return `#${new URLSearchParams({ ...place })}`;
}

export function newPlace(agent: string): Place {
  return { agent, context: crypto.randomUUID() };
}

export function usePlace(): Place {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const given = new URLSearchParams(hash.slice(1));
  return { agent: given.get('agent') ?? '', context: given.get('context') ?? '' };
}
