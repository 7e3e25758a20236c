// Passes a listening TCP socket from a daemon to its successor, so that no caller is refused in between.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Server } from 'node:net';

/** In the environment of a daemon that was started by the one that it replaces. */
export const SUCCESSOR = { MUR_SUCCESSOR: '1' };

/** In the old daemon. Its socket is passed on if the successor wants the same `address`, and closed in any case. */
export function offerListener(successor: ChildProcess, server: Server, address: string): void {
  successor.on('message', (message: { wants?: string }) => {
    if (!message.wants) return;
    if (message.wants === address) successor.send({}, server, () => server.close());
    else successor.send({}, void server.close(), () => {});
  });
}

/** Gives `undefined` when there is none to take, and the daemon must bind the address itself. */
export async function takeListener(address: string): Promise<Server | undefined> {
  if (!process.env.MUR_SUCCESSOR || !process.connected) return undefined;
  // The daemons that this one starts succeed nobody.
  delete process.env.MUR_SUCCESSOR;
  process.send?.({ wants: address });
  const [, server] = await Promise.race([once(process, 'message'), once(process, 'disconnect')]);
  return server;
}
