import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';

export interface Caller {
  Bindings: HttpBindings;
  Variables: {
    /** The request came over TCP, and not through the owner's socket. */
    isRemote: boolean;
    /** It has only the post token. */
    isPoster?: boolean;
  };
}

export type Call = Context<Caller>;
