// Each tab's live connection. It is a WebSocket, since a browser gives all tabs together only six HTTP connections:
// six event streams would leave none for Stop.
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import * as z from 'zod';
import { AgentFolder } from '../agent/folder.ts';
import { messageOf } from '../base/errors.ts';
import type { Following, LiveMessage } from './api.ts';
import { follow } from './follow.ts';
import { overview } from './overview.ts';

const POLL_MS = 1000;
const FollowingMessage: z.ZodType<Following> = z.object({
  turn: z.object({ agent: z.string(), id: z.string() }).optional(),
});

export class Live {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: 4096 });
  #isPolling = false;

  accept(request: IncomingMessage, connection: Duplex, head: Buffer): void {
    this.#server.handleUpgrade(request, connection, head, (tab) => {
      serve(tab);
      if (!this.#isPolling) void this.#poll();
    });
  }

  /** Asking sees a change whoever made it, and however an agent ended. One round serves all tabs. */
  async #poll(): Promise<void> {
    this.#isPolling = true;
    while (this.#server.clients.size) {
      const message = await overview().then<LiveMessage, LiveMessage>(
        (now) => ({ type: 'overview', overview: now }),
        (error: unknown) => ({ type: 'fault', text: messageOf(error) }),
      );
      for (const tab of this.#server.clients) send(tab, message);
      await sleep(POLL_MS);
    }
    this.#isPolling = false;
  }
}

function serve(tab: WebSocket): void {
  let following = new AbortController();
  tab.on('close', () => following.abort()).on('error', () => tab.terminate());
  tab.on('message', (data) => {
    following.abort();
    following = new AbortController();
    try {
      const { turn } = FollowingMessage.parse(JSON.parse(String(data)));
      if (!turn) return;
      const { agent, id } = turn;
      send(tab, { type: 'replay', id });
      void follow(new AgentFolder(agent), id, (event) => send(tab, { type: 'event', id, event }), following.signal);
    } catch {
      tab.terminate();
    }
  });
}

function send(tab: WebSocket, message: LiveMessage): void {
  tab.send(JSON.stringify(message));
}
