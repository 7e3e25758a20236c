import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';

export interface Caller {
  Bindings: HttpBindings;
  /** The request came over TCP, and not through the owner's socket. */
  Variables: { isRemote: boolean };
}

export type Call = Context<Caller>;
