// Talks A2A 1.0 to an agent on this machine, starting it if need be. It loads no SDK, so that `send` starts quickly.
import { addAbortListener } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { AgentStatus } from '../../agent/agent.ts';
import type { AgentFolder } from '../../agent/folder.ts';
import type { TurnState } from '../../agent/store/turn.ts';
import { MurError, systemCode } from '../../base/errors.ts';
import { eventsOf, isEventStream } from '../../base/http.ts';
import type { TurnEvent } from '../../turn/types.ts';
import type { MessageMetadata, StatusMetadata, TaskMetadata } from '../a2a/metadata.ts';
import type { Finished } from '../summary.ts';
import { AgentSocket } from './socket.ts';

const STATUS_MS = 5000;
const INVALID_REQUESTS = [-32600, -32602];

export interface OutgoingMessage {
  /** In the shape of either version; the agent checks them. */
  parts: unknown;
  role?: unknown;
  contextId?: unknown;
  metadata: MessageMetadata;
}

interface WirePart {
  text?: string;
  filename?: string;
}

interface WireTask {
  id: string;
  contextId: string;
  history: { parts: WirePart[] }[];
}

interface WireEvent {
  task?: WireTask;
  artifactUpdate?: { artifact: { artifactId: string; parts: WirePart[] }; append?: boolean };
  statusUpdate?: {
    status: { state: string; message?: { parts: WirePart[] } };
    metadata: StatusMetadata | TaskMetadata;
  };
}

type Answer<Result> = { result: Result } | { error: { code: number; message: string } };

export class AgentClient {
  readonly #folder: AgentFolder;
  readonly #socket: AgentSocket;

  constructor(folder: AgentFolder) {
    this.#folder = folder;
    this.#socket = new AgentSocket(folder);
  }

  /** Aborting `signal` cancels the turn, which still ends with a result. */
  send(message: OutgoingMessage, onEvent: (event: TurnEvent) => void, signal: AbortSignal): Promise<Finished> {
    // Whoever wants the pictures of the reply fetches them by their hash.
    const params = { ...paramsOf(message), configuration: { acceptedOutputModes: ['text/plain'] } };
    return this.#follow(this.#post('SendStreamingMessage', params), onEvent, signal);
  }

  /** Gives the turn's id, and does not wait for its end. */
  async begin(message: OutgoingMessage): Promise<string> {
    const params = { ...paramsOf(message), configuration: { returnImmediately: true } };
    return (await this.#call<{ task: WireTask }>('SendMessage', params)).task.id;
  }

  /** Hears a running turn from its start. Throws when it has ended already, and starts no agent. */
  watch(id: string, onEvent: (event: TurnEvent) => void, signal?: AbortSignal): Promise<Finished> {
    const opening = this.#socket.requestIfRunning('/', callOf('SubscribeToTask', { id }), signal);
    return this.#follow(
      opening.catch(() => Promise.reject(this.#lost())),
      onEvent,
    );
  }

  async cancel(id: string): Promise<void> {
    // The turn may end by itself first, and then there is nothing to cancel.
    await this.#call('CancelTask', { id }).catch(() => {});
  }

  /** `undefined` when the agent is not running. */
  async status(): Promise<AgentStatus | undefined> {
    const response = await this.#socket
      .requestIfRunning('/status', undefined, AbortSignal.timeout(STATUS_MS))
      .catch(() => {});
    return response ? ((await json(response)) as AgentStatus) : undefined;
  }

  /** Aborting `signal` cancels the turn. */
  async #follow(
    opening: Promise<IncomingMessage>,
    onEvent: (event: TurnEvent) => void,
    signal?: AbortSignal,
  ): Promise<Finished> {
    let canceling: Disposable | undefined;
    try {
      const response = await opening;
      if (!isEventStream(response)) resultOf((await json(response)) as Answer<never>);

      let task: WireTask | undefined;
      let written = false;
      for await (const data of eventsOf(response)) {
        const { task: opened, artifactUpdate, statusUpdate } = resultOf<WireEvent>(JSON.parse(data));
        if (opened) {
          task = opened;
          canceling = signal && addAbortListener(signal, () => void this.cancel(opened.id));
        } else if (artifactUpdate?.artifact.artifactId === 'answer') {
          if (written && !artifactUpdate.append) onEvent({ type: 'restart' });
          const text = artifactUpdate.artifact.parts[0]?.text ?? '';
          written = Boolean(text) || (written && Boolean(artifactUpdate.append));
          if (text) onEvent({ type: 'text', text });
        } else if (statusUpdate && 'event' in statusUpdate.metadata) {
          if (statusUpdate.metadata.event.type === 'tool') written = false;
          onEvent(statusUpdate.metadata.event);
        } else if (statusUpdate && task) {
          return finishedTask(task, statusUpdate.status, statusUpdate.metadata as TaskMetadata);
        }
      }
    } catch (error) {
      if (!['ECONNRESET', 'EPIPE'].includes(systemCode(error) ?? '')) throw error;
    } finally {
      canceling?.[Symbol.dispose]();
    }
    throw this.#lost();
  }

  #lost(): MurError {
    const { name } = this.#folder;
    return new MurError(
      'interrupted',
      `${name} ended before it answered.`,
      `Send the message again. Its log may say why: mur agent logs ${name}`,
    );
  }

  async #call<Result>(method: string, params: object): Promise<Result> {
    return resultOf((await json(await this.#post(method, params))) as Answer<Result>);
  }

  #post(method: string, params: object): Promise<IncomingMessage> {
    return this.#socket.request('/', callOf(method, params));
  }
}

function callOf(method: string, params: object): object {
  return { jsonrpc: '2.0', id: 1, method, params };
}

function paramsOf(message: OutgoingMessage): object {
  return { message: { ...message, messageId: `${Date.now()}-${Math.random().toString(36).slice(2)}` } };
}

function resultOf<Result>(answer: Answer<Result>): Result {
  if ('result' in answer) return answer.result;
  throw new MurError(INVALID_REQUESTS.includes(answer.error.code) ? 'usage' : 'internal', answer.error.message);
}

function finishedTask(
  task: WireTask,
  status: NonNullable<WireEvent['statusUpdate']>['status'],
  metadata: TaskMetadata,
): Finished {
  return {
    id: task.id,
    contextId: task.contextId,
    state: status.state.replace('TASK_STATE_', '').toLowerCase() as TurnState,
    asked: (task.history[0]?.parts ?? []).map(({ text, filename = '' }) =>
      text === undefined ? { filename } : { text },
    ),
    text: metadata.error ? '' : (status.message?.parts[0]?.text ?? ''),
    ...metadata,
    usage: { input_tokens: metadata.usage.inputTokens, output_tokens: metadata.usage.outputTokens },
  };
}
