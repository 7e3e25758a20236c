// The tab's live connection, which comes back by itself.
import { messageOf } from '../../../base/errors.ts';
import type { Following, LiveMessage } from '../../api.ts';
import { getOverview } from './calls.ts';
import { urlOf } from './http.ts';

const RETRY_MS = 1000;
/** The server speaks every second, or after five when an agent hangs. A line that is silent for longer is dead. */
const SILENCE_MS = 8000;

interface Listener {
  onMessage(message: LiveMessage): void;
  onDown(cause: string): void;
}

export class Connection {
  readonly #listener: Listener;
  #socket?: WebSocket;
  #following: Following = {};

  constructor(listener: Listener) {
    this.#listener = listener;
    void this.#keepUp();
  }

  follow(turn: Following['turn']): void {
    this.#following = { turn };
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(this.#following));
  }

  async #keepUp(): Promise<never> {
    while (true) {
      try {
        // A failed WebSocket gives no cause, and makes Firefox delay the next by up to a minute.
        this.#listener.onMessage({ type: 'overview', overview: await getOverview(AbortSignal.timeout(SILENCE_MS)) });
        await this.#listen();
      } catch (error) {
        this.#listener.onDown(messageOf(error));
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  /** Resolves when the line has closed or fallen silent. */
  async #listen(): Promise<void> {
    const socket = new WebSocket(`ws://${location.host}${urlOf('/live')}`);
    this.#socket = socket;
    await new Promise((end) => {
      let silence = setTimeout(end, SILENCE_MS);
      socket.onclose = end;
      socket.onopen = () => this.follow(this.#following.turn);
      socket.onmessage = ({ data }) => {
        clearTimeout(silence);
        silence = setTimeout(end, SILENCE_MS);
        this.#listener.onMessage(JSON.parse(data));
      };
    });
    socket.close();
  }
}
