import type { ComponentChildren, JSX } from 'preact';
import { Icon } from '../widgets/icon.tsx';

/** For an address that leads nowhere. */
export function Missing({ what, children }: { what: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="welcome" role="status">
      <Icon name="search" />
      <h2>{what}</h2>
      <p>It may have been deleted, or the address may be wrong.</p>
      {children}
    </div>
  );
}
