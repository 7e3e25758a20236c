// The agent's process: start up, serve, and shut down.

import { addAbortListener, once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Agent } from '../agent/agent.ts';
import { type Exposure, tokenOf, urlOf } from '../agent/exposure.ts';
import type { AgentFolder } from '../agent/folder.ts';
import { DRAIN_SIGNAL, daemonOf, SERVICE_VARIABLE } from '../agent/lifecycle.ts';
import { type Log, openLog } from '../agent/log.ts';
import { loadSettings, type Settings } from '../agent/settings.ts';
import { openToolbox } from '../agent/toolbox.ts';
import type { WatchEntry } from '../agent/watch-entry.ts';
import { type Daemon, type Launch, reportFailure } from '../base/daemon.ts';
import { type Failure, failureOf, MurError, messageOf, systemCode } from '../base/errors.ts';
import { offerListener, SUCCESSOR, takeListener } from '../base/handover.ts';
import { isLoopback } from '../base/loopback.ts';
import { atMost, unlessAborted } from '../base/waiting.ts';
import { tuneSharp } from '../image/tuning.ts';
import { askAgent } from './client/ask.ts';
import { Gate } from './gate.ts';
import { RestartRoute } from './restart-route.ts';
import { type Access, routesOf } from './routes.ts';

/** How long callers get to read their last events. */
const FAREWELL_MS = 2000;
/** An MCP server that is slower to start does so while the agent is ready. */
const SERVERS_WAIT_MS = 10_000;
/** These limit only the receiving of a request, never the wait for its answer. */
const RECEIVING = { headersTimeout: 10_000, requestTimeout: 600_000, connectionsCheckingInterval: 5000 };

/** Starts an agent's watches, and gives the function that stops them. */
type StartWatches = (agent: Agent, entries: WatchEntry[], log: Log) => () => Promise<void>;

/** What lasts as long as the process. */
interface Life {
  folder: AgentFolder;
  daemon: Daemon;
  log: Log;
  settings: Settings;
  isService: boolean;
  /** Absent for an agent without watches. */
  startWatches?: StartWatches;
  /** Aborts when running turns are to be canceled. */
  stopped: AbortSignal;
  /** Resolves when the process is told to end, in either way. */
  told: Promise<undefined>;
}

interface Exposed {
  server: Server;
  url: string;
}

/** Returns when the agent has been told to end, and has finished or canceled its turns. */
export async function serve(folder: AgentFolder, loadWatches: () => Promise<StartWatches>): Promise<void> {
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
    await run(folder, daemon, log, loadWatches);
  } catch (error) {
    if (process.send && claimed) log(`could not start: ${messageOf(error)}`);
    await reportFailure(error);
    throw error;
  }
}

async function run(
  folder: AgentFolder,
  daemon: Daemon,
  log: Log,
  loadWatches: () => Promise<StartWatches>,
): Promise<void> {
  const stopped = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stopped.abort());
  process.on(DRAIN_SIGNAL, () => {});
  const told = signaled(DRAIN_SIGNAL, 'SIGTERM', 'SIGINT');
  process.umask(0o077);
  // One turn's stray failure must not end all the others.
  process.on('unhandledRejection', (error) => log(`unexpected: ${messageOf(error)}`));
  const isService = Boolean(process.env[SERVICE_VARIABLE]);
  // An agent that this one starts is no service.
  delete process.env[SERVICE_VARIABLE];
  tuneSharp();
  const settings = await loadSettings(folder);
  for (const line of [...settings.warnings, ...settings.model.envAddresses]) log(line);
  const startWatches = settings.profile.watches.length ? await loadWatches() : undefined;
  await serveUntilReplaced({ folder, daemon, log, settings, isService, startWatches, stopped: stopped.signal, told });
}

function signaled(...signals: string[]): Promise<undefined> {
  return Promise.race(signals.map((signal) => once(process, signal))).then(() => undefined);
}

/** When the new process of a restart does not start, this one takes its place, with the settings that it had. */
async function serveUntilReplaced(life: Life, onReady?: () => void): Promise<void> {
  const { folder, daemon, log, settings, stopped, told } = life;
  const { transport, limits, watches } = settings.profile;
  const toolbox = await openToolbox(folder, settings.profile, askAgent, log);
  const gate = new Gate(daemon.socketPath);
  const restart = new RestartRoute(life.isService);
  const servers: Server[] = [];
  let exposed: Exposed | undefined;
  let launch: Launch | undefined;
  try {
    const agent = new Agent(folder, settings, toolbox, log);
    addAbortListener(stopped, () => agent.cancelAll());
    const serverOf = (access: Access): Server => {
      const server = createServer(RECEIVING, getRequestListener(routesOf(agent, folder.name, gate, access).fetch));
      servers.push(server);
      return server;
    };
    if (transport.http) exposed = await listenOnTcp(serverOf({ token: tokenOf(folder) }), transport.http, folder, log);
    await atMost(SERVERS_WAIT_MS, Promise.race([told, toolbox.tools()]));
    const stopWatches = life.startWatches?.(agent, watches, log);
    await daemon.listen(serverOf({ restart }));
    log(`started as process ${process.pid} with the model ${settings.model.key}`);
    onReady?.();

    launch = await Promise.race([told, restart.asked]);
    if (!stopped.aborted) log('ending once the running turns have');
    for (const server of servers) {
      // An upload that waits for the new process is not a slow one.
      if (launch) server.requestTimeout = 0;
      else server.close();
    }
    const drained = Promise.all([stopWatches?.(), gate.drain(() => agent.idle())]);
    await atMost(
      limits.turn_timeout_secs * 1000,
      unlessAborted(drained, stopped).catch(() => {}),
    );
    agent.cancelAll();
    await agent.idle();
    await atMost(FAREWELL_MS, drained);
    agent.conversations.checkpoint();
  } finally {
    await toolbox.close();
  }
  log('stopped');

  const failure = launch && !stopped.aborted ? await handOver(daemon, launch, exposed) : stoppedFailure(folder);
  if (failure && launch && !stopped.aborted && daemon.claim()) {
    log(`the new process did not start: ${failure.message}`);
    for (const server of servers) server.close();
    return serveUntilReplaced(life, () => {
      gate.release();
      restart.answer({ ...failure, message: `${failure.message}\n${folder.name} goes on with its earlier settings.` });
    });
  }
  gate.release(failure);
  restart.answer(failure);
  // The turns that were forwarded are answered through this process.
  const closed = Promise.all(servers.map((server) => once(server.close(), 'close')));
  await (failure ? atMost(FAREWELL_MS, closed) : Promise.race([closed, signaled('SIGTERM', 'SIGINT')]));
}

/** Gives the reason if the new process did not start. */
async function handOver(daemon: Daemon, launch: Launch, exposed?: Exposed): Promise<Failure | undefined> {
  const env = { ...launch.env, ...(exposed && SUCCESSOR) };
  return daemon
    .handOver({ ...launch, env }, (successor) => exposed && offerListener(successor, exposed.server, exposed.url))
    .then(() => undefined, failureOf);
}

function stoppedFailure({ name }: AgentFolder): Failure {
  return failureOf(new MurError('agent-unavailable', `${name} was stopped.`, `Start it with: mur agent start ${name}`));
}

async function listenOnTcp(server: Server, exposure: Exposure, { name }: AgentFolder, log: Log): Promise<Exposed> {
  const url = urlOf(exposure);
  const { host, port } = exposure;
  await once(server.listen((await takeListener(url)) ?? { host, port }), 'listening').catch((error: unknown) => {
    const code = systemCode(error);
    const cause = `${name} cannot listen on ${url}: ${code === 'EADDRINUSE' ? 'the port is in use' : code}.`;
    throw new MurError('agent-unavailable', cause, `Choose another with: mur agent expose ${name} --port P`);
  });
  log(`listening on ${url}${isLoopback(host) ? '' : ', unencrypted'}`);
  return { server, url };
}
