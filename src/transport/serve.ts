// The agent's process: start up, serve, and shut down.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Agent } from '../agent/agent.ts';
import { type Exposure, isLoopback, tokenOf, urlOf } from '../agent/exposure.ts';
import type { AgentFolder } from '../agent/folder.ts';
import { DRAIN_SIGNAL, daemonOf } from '../agent/lifecycle.ts';
import { type Log, openLog } from '../agent/log.ts';
import { loadSettings } from '../agent/settings.ts';
import { Toolbox } from '../agent/toolbox.ts';
import { reportFailure } from '../base/daemon.ts';
import { MurError, messageOf, systemCode } from '../base/errors.ts';
import { atMost } from '../base/waiting.ts';
import { tuneSharp } from '../vision/tuning.ts';
import { askAgent } from './client/ask.ts';
import { routesOf } from './routes.ts';

/** How long callers get to read their last events. */
const FAREWELL_MS = 2000;
/** An MCP server that is slower to start does so while the agent is ready. */
const SERVERS_WAIT_MS = 10_000;
/** These limit only the receiving of a request, never the wait for its answer. */
const RECEIVING = { headersTimeout: 10_000, requestTimeout: 600_000, connectionsCheckingInterval: 5000 };

/** Returns when the agent has been told to end, and has finished or canceled its turns. */
export async function serve(folder: AgentFolder): Promise<void> {
  const daemon = daemonOf(folder);
  // `start` gives its child a channel, and points its stderr at the log already.
  const log = openLog(daemon.logPath, !process.send);
  let claimed = false;
  try {
    claimed = daemon.claim();
    if (!claimed) {
      throw new MurError(
        'agent-unavailable',
        `${folder.name} is running already.`,
        `Stop it with: mur agent stop ${folder.name}`,
      );
    }
    await run(folder, log);
  } catch (error) {
    if (process.send && claimed) log(`could not start: ${messageOf(error)}`);
    await reportFailure(error);
    throw error;
  }
}

async function run(folder: AgentFolder, log: Log): Promise<void> {
  const told = Promise.race([DRAIN_SIGNAL, 'SIGTERM', 'SIGINT'].map((signal) => once(process, signal)));
  process.umask(0o077);
  // One turn's stray failure must not end all the others.
  process.on('unhandledRejection', (error) => log(`unexpected: ${messageOf(error)}`));
  tuneSharp();
  const settings = await loadSettings(folder);
  for (const warning of settings.warnings) log(warning);
  const toolbox = await Toolbox.open(folder, settings.profile, askAgent, log);
  try {
    const agent = new Agent(folder, settings, toolbox, log);
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => agent.cancelAll());
    process.on(DRAIN_SIGNAL, () => log('ending once the running turns have'));
    const serverOf = (token?: string): Server =>
      createServer(RECEIVING, getRequestListener(routesOf(agent, folder.name, token).fetch));

    const { http: exposure } = settings.profile.transport;
    const exposed = exposure ? [await listenOnTcp(serverOf(tokenOf(folder)), exposure, folder, log)] : [];
    await atMost(SERVERS_WAIT_MS, Promise.race([told, toolbox.tools()]));
    const own = serverOf();
    await daemonOf(folder).listen(own);
    log(`started as process ${process.pid} with the model ${settings.model.key}`);

    await told;
    const closed = Promise.all([own, ...exposed].map((server) => once(server.close(), 'close')));
    await agent.idle();
    await atMost(FAREWELL_MS, closed);
    // A message may have been on its way in when the sockets closed.
    await agent.idle();
    agent.conversations.checkpoint();
  } finally {
    await toolbox.close();
  }
  log('stopped');
}

async function listenOnTcp(server: Server, exposure: Exposure, { name }: AgentFolder, log: Log): Promise<Server> {
  await once(server.listen(exposure.port, exposure.host), 'listening').catch((error: unknown) => {
    const code = systemCode(error);
    const cause = `${name} cannot listen on ${urlOf(exposure)}: ${code === 'EADDRINUSE' ? 'the port is in use' : code}.`;
    throw new MurError('agent-unavailable', cause, `Choose another with: mur agent expose ${name} --port P`);
  });
  log(`listening on ${urlOf(exposure)}${isLoopback(exposure) ? '' : ', unencrypted'}`);
  return server;
}
