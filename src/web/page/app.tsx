import type { JSX } from 'preact';
import { Composer } from './composer/composer.tsx';
import { Banner } from './shell/banner.tsx';
import { Header } from './shell/header.tsx';
import { Missing } from './shell/missing.tsx';
import { NewAgent } from './shell/new-agent.tsx';
import { Overlays } from './shell/overlays.tsx';
import { Sidebar } from './shell/sidebar.tsx';
import { agent, overview } from './state/agents.ts';
import { agentName, linkTo, overlay, place } from './state/route.ts';
import { Thread } from './thread/thread.tsx';

export function App(): JSX.Element {
  if (!overview.value?.agents.length) {
    return (
      <main class="first">
        <Banner />
        {overview.value && <NewAgent isFirst />}
        <Overlays />
      </main>
    );
  }
  return (
    <div class="app" data-overlay={overlay.value?.kind}>
      <Sidebar />
      <main>
        <Header />
        {agent.value ? (
          <Thread key={linkTo(place.value)} />
        ) : (
          <Missing what={`There is no agent “${agentName.value}”`} />
        )}
        <Banner />
        {agent.value && <Composer />}
      </main>
      <Overlays />
    </div>
  );
}
