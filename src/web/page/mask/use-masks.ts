import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import type { PageMask } from '../../../mask/redact.ts';
import { getMasks } from '../server/mask-calls.ts';
import { agentName } from '../state/route.ts';

interface Masks {
  all: PageMask[];
  isSearching: boolean;
  /** Why the search failed. Boxes can still be drawn. */
  fault?: string;
  add(mask: PageMask): void;
  remove(mask: PageMask): void;
}

/** The secrets that the server finds, and the user's changes. Boxes that are drawn during the search stay. */
export function useMasks(sha256: string): Masks {
  const [all, setAll] = useState<PageMask[]>([]);
  const [search, setSearch] = useState<Pick<Masks, 'isSearching' | 'fault'>>({ isSearching: true });
  useEffect(() => {
    const closed = new AbortController();
    getMasks(agentName.value, sha256, closed.signal).then(
      (found) => {
        setAll((drawn) => [...found, ...drawn]);
        setSearch({ isSearching: false });
      },
      (error: unknown) => setSearch({ isSearching: false, fault: messageOf(error) }),
    );
    return () => closed.abort();
  }, [sha256]);
  return {
    all,
    ...search,
    add: (mask) => setAll((masks) => [...masks, mask]),
    remove: (mask) => setAll((masks) => masks.filter((other) => other !== mask)),
  };
}
