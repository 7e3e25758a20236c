// An agent's HTTP face: its card, JSON-RPC, and the webhook.

import { Hono } from 'hono';
import { etag } from 'hono/etag';
import type { Agent } from '../agent/agent.ts';
import { isToken, postTokenOf } from '../base/token.ts';
import { cardOf } from './a2a/card.ts';
import { rpcOf } from './a2a/rpc.ts';
import type { Call, Caller } from './caller.ts';
import type { Gate } from './gate.ts';
import { ownerRoutes } from './owner-routes.ts';
import { timelineRoutes } from './owner-timeline.ts';
import { OWNER_VERSION, VERSION_HEADER } from './owner-version.ts';
import type { RestartRoute } from './restart-route.ts';
import { webhookOf } from './webhook.ts';

const CARD = '/.well-known/agent-card.json';

/** A caller on TCP needs the token. One on the socket is the owner. */
export type Access = { token: string } | { restart: RestartRoute };

export function routesOf(agent: Agent, name: string, gate: Gate, access: Access): Hono<Caller> {
  const routes = new Hono<Caller>();
  const token = 'token' in access ? access.token : undefined;
  if (token === undefined) {
    routes.use((c, next) => {
      c.env.outgoing.setHeader(VERSION_HEADER, OWNER_VERSION);
      return next();
    });
  }
  // Mounted before the gate, whose drain would wait for this very request.
  if ('restart' in access) {
    routes.get('/restart', (c) => c.json({ isService: access.restart.isService }));
    routes.post('/restart', access.restart.handler);
  }
  routes.use(gate.middleware);
  const startedAt = new Date().toUTCString();
  routes.get(CARD, etag(), (c) => {
    const card = cardOf(name, { url: token && addressOf(c), version: c.req.header('a2a-version') });
    return c.json(card, 200, { 'cache-control': 'max-age=300', 'last-modified': startedAt, vary: 'A2A-Version' });
  });
  routes.use(async (c, next) => {
    c.set('isRemote', token !== undefined);
    const [, given = ''] = /^bearer +(.*)$/i.exec(c.req.header('authorization') ?? '') ?? [];
    if (token === undefined || isToken(given, token)) return next();
    c.set('isPoster', isToken(given, postTokenOf(token)));
    if (c.var.isPoster && c.req.method === 'POST' && c.req.path === '/webhook') return next();
    const message = `Send the header "Authorization: Bearer TOKEN". \`mur agent expose ${name}\` prints the token.`;
    return c.json({ error: { code: 'unauthorized', message } }, 401, {
      'www-authenticate': 'Bearer',
      connection: 'close',
    });
  });
  routes.post('/', rpcOf(agent, name)).post('/webhook', webhookOf(agent));
  if (token === undefined)
    routes
      .get('/status', (c) => c.json(agent.status))
      .route('/', ownerRoutes(agent))
      .route('/', timelineRoutes(agent));
  const message = `The routes are POST / for A2A, POST /webhook and GET ${CARD}.`;
  return routes.notFound((c) => c.json({ error: { code: 'usage', message } }, 404));
}

/** The address by which the caller came, also through a proxy that adds TLS. */
function addressOf(c: Call): string {
  const scheme = c.req.header('x-forwarded-proto') === 'https' ? 'https' : 'http';
  return `${scheme}://${new URL(c.req.url).host}/`;
}
