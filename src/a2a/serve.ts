// The agent's process: start up, serve, and shut down.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Agent } from '../agent/agent.ts';
import type { AgentFolder } from '../agent/folder.ts';
import { DRAIN_SIGNAL, daemonOf } from '../agent/lifecycle.ts';
import { openLog } from '../agent/log.ts';
import { loadSettings } from '../agent/settings.ts';
import { Toolbox } from '../agent/toolbox.ts';
import { reportFailure } from '../base/daemon.ts';
import { MurError, messageOf } from '../base/errors.ts';
import { atMost } from '../base/waiting.ts';
import { tuneSharp } from '../vision/tuning.ts';
import { routesOf } from './routes.ts';

/** How long callers get to read their last events. */
const FAREWELL_MS = 2000;
/** An MCP server that is slower to start does so while the agent is ready. */
const SERVERS_WAIT_MS = 10_000;

/** Returns when the agent has been told to end, and has finished or canceled its turns. */
export async function serve(folder: AgentFolder): Promise<void> {
  const daemon = daemonOf(folder);
  // `start` gives its child a channel, and points its stderr at the log already.
  const log = openLog(daemon.logPath, !process.send);
  const told = Promise.race([DRAIN_SIGNAL, 'SIGTERM', 'SIGINT'].map((signal) => once(process, signal)));
  try {
    if (!daemon.claim())
      throw new MurError(
        'agent-unavailable',
        `${folder.name} is running already.`,
        `Stop it with: mur agent stop ${folder.name}`,
      );
    process.umask(0o077);
    tuneSharp();
    const settings = await loadSettings(folder);
    const toolbox = await Toolbox.open(folder, settings.profile, log);
    const agent = new Agent(folder, settings, toolbox, log);
    await atMost(SERVERS_WAIT_MS, toolbox.tools());
    const server = createServer({ requestTimeout: 0 }, getRequestListener(routesOf(agent, folder.name).fetch));
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => agent.cancelAll());
    process.on(DRAIN_SIGNAL, () => log('ending once the running turns have'));
    await daemon.listen(server);
    log(`started as process ${process.pid} with the model ${settings.model.key}`);

    await told;
    const closed = once(server.close(), 'close');
    await agent.idle();
    await atMost(FAREWELL_MS, closed);
    // A message may have been on its way in when the socket closed.
    await agent.idle();
    await toolbox.close();
    agent.conversations.close();
    log('stopped');
  } catch (error) {
    if (process.send) log(`could not start: ${messageOf(error)}`);
    await reportFailure(error);
    throw error;
  }
}
