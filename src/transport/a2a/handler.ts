// A2A's operations on an agent's turns. The SDK's default handler keeps a second copy of every task, clones it
// for each streamed word, and stops recording when the caller hangs up; here the stored turn is the task.

import {
  AgentCard,
  type CancelTaskRequest,
  type GetTaskRequest,
  type ListTasksRequest,
  type ListTasksResponse,
  type SendMessageRequest,
  type StreamResponse,
  type SubscribeToTaskRequest,
  type Task,
  TaskState,
} from '@a2a-js/sdk';
import {
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { A2ARequestHandler, ServerCallContext } from '@a2a-js/sdk/server';
import type { Agent, LiveTurn } from '../../agent/agent.ts';
import type { StoredTurn } from '../../agent/store/turn.ts';
import type { Submission } from '../../agent/submission.ts';
import { MurError } from '../../base/errors.ts';
import { outputArtifacts } from './artifacts.ts';
import { cardOf } from './card.ts';
import { TaskStream, taskOf } from './task.ts';

/** The key under which a call's context carries the message, read before the SDK could lose any of it. */
export const SUBMISSION = 'submission';
const MAX_PAGE_SIZE = 100;

export class Handler implements A2ARequestHandler {
  readonly #agent: Agent;
  readonly #name: string;

  constructor(agent: Agent, name: string) {
    this.#agent = agent;
    this.#name = name;
  }

  async getAgentCard(): Promise<AgentCard> {
    return AgentCard.fromJSON(cardOf(this.#name));
  }

  async sendMessage(request: SendMessageRequest, context: ServerCallContext): Promise<Task> {
    const { turn, done } = await this.#submit(request, context);
    const { returnImmediately, historyLength, acceptedOutputModes } = request.configuration ?? {};
    return this.#whole(returnImmediately ? turn : await done, historyLength, acceptedOutputModes);
  }

  async *sendMessageStream(request: SendMessageRequest, context: ServerCallContext): AsyncGenerator<StreamResponse> {
    yield* this.#follow(await this.#submit(request, context), request.configuration);
  }

  async *resubscribe({ id }: SubscribeToTaskRequest): AsyncGenerator<StreamResponse> {
    const live = this.#agent.live(this.#find(id).id);
    if (!live) throw new UnsupportedOperationError(`Task ${id} has ended.`);
    yield* this.#follow(live);
  }

  async getTask({ id, historyLength }: GetTaskRequest): Promise<Task> {
    checkHistoryLength(historyLength);
    return this.#whole(this.#find(id), historyLength);
  }

  async cancelTask({ id }: CancelTaskRequest): Promise<Task> {
    const live = this.#agent.live(id);
    live?.cancel();
    const turn = live ? await live.done : this.#find(id);
    if (turn.state !== 'canceled') throw new TaskNotCancelableError(`Task ${id} has ended.`);
    return this.#whole(turn);
  }

  async listTasks(request: ListTasksRequest): Promise<ListTasksResponse> {
    const { contextId, status, pageSize = 50, pageToken, statusTimestampAfter: after } = request;
    const offset = Number(pageToken);
    checkHistoryLength(request.historyLength);
    if (!(pageSize >= 1 && pageSize <= MAX_PAGE_SIZE)) {
      throw new RequestMalformedError(`pageSize must be 1 to ${MAX_PAGE_SIZE}.`);
    }
    if (!Number.isSafeInteger(offset) || offset < 0) throw new RequestMalformedError('pageToken is not one of ours.');
    if (after && Number.isNaN(Date.parse(after))) {
      throw new RequestMalformedError('statusTimestampAfter is not a time.');
    }

    const state = status ? TaskState[status].replace('TASK_STATE_', '').toLowerCase() : undefined;
    const filter = {
      contextId: contextId || undefined,
      state,
      since: after ? new Date(after).toISOString() : undefined,
    };
    const { turns, total } = this.#agent.conversations.list(filter, offset, pageSize);
    const { includeArtifacts, historyLength } = request;
    const tasks = turns.map((turn) =>
      includeArtifacts ? this.#whole(turn, historyLength) : { ...taskOf(turn, historyLength), artifacts: [] },
    );
    return {
      tasks: await Promise.all(tasks),
      pageSize,
      totalSize: total,
      nextPageToken: offset + pageSize < total ? String(offset + pageSize) : '',
    };
  }

  getAuthenticatedExtendedAgentCard = (): Promise<never> =>
    Promise.reject(new UnsupportedOperationError('There is no extended card.'));
  createTaskPushNotificationConfig = noPush;
  getTaskPushNotificationConfig = noPush;
  listTaskPushNotificationConfigs = noPush;
  deleteTaskPushNotificationConfig = noPush;

  async #submit({ message, configuration }: SendMessageRequest, context: ServerCallContext): Promise<LiveTurn> {
    checkHistoryLength(configuration?.historyLength);
    if (message?.taskId) {
      const { contextId } = this.#find(message.taskId);
      throw new UnsupportedOperationError(
        `A task takes one message. To go on, send contextId ${contextId} and no taskId.`,
      );
    }
    return this.#agent.submit(context.state.get(SUBMISSION) as Submission).catch((error: unknown) => {
      throw error instanceof MurError && error.code === 'usage' ? new RequestMalformedError(error.message) : error;
    });
  }

  async #whole(turn: StoredTurn, historyLength?: number, accepted?: string[]): Promise<Task> {
    return taskOf(turn, historyLength, await outputArtifacts(this.#agent, turn, accepted));
  }

  async *#follow(
    { turn, events, done }: LiveTurn,
    wishes?: SendMessageRequest['configuration'],
  ): AsyncGenerator<StreamResponse> {
    const stream = new TaskStream(turn);
    yield { payload: { $case: 'task', value: taskOf(turn, wishes?.historyLength) } };
    for await (const event of events.follow()) yield* stream.during(event);
    const ended = await done;
    yield* stream.atEnd(ended, await outputArtifacts(this.#agent, ended, wishes?.acceptedOutputModes));
  }

  #find(id: string): StoredTurn {
    const turn = this.#agent.conversations.get(id);
    if (!turn) throw new TaskNotFoundError(`There is no task ${id}.`);
    return turn;
  }
}

function checkHistoryLength(length = 0): void {
  if (length < 0) throw new RequestMalformedError('historyLength must be 0 or more.');
}

function noPush(): Promise<never> {
  return Promise.reject(new PushNotificationNotSupportedError());
}
