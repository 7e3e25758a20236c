// Reads an agent's conversations and pictures through its socket, starting it if need be.
import type { IncomingMessage } from 'node:http';
import { buffer, json } from 'node:stream/consumers';
import type { AgentFolder } from '../../agent/folder.ts';
import { type Failure, MurError } from '../../base/errors.ts';
import { brokenOff, type Step } from '../../turn/report/steps.ts';
import type {
  ConversationList,
  ConversationQuery,
  LastQuestion,
  QuestionList,
  Thread,
  TimelinePage,
  TurnList,
  TurnSteps,
} from '../owner-api.ts';
import type { TableRequests } from '../owner-requests.ts';
import { OWNER_VERSION, VERSION_HEADER } from '../owner-version.ts';
import { AgentSocket } from './socket.ts';

export class ConversationsClient {
  readonly #name: string;
  readonly #socket: AgentSocket;

  constructor(folder: AgentFolder) {
    this.#name = folder.name;
    this.#socket = new AgentSocket(folder);
  }

  list({ words = '', offset = 0, limit }: ConversationQuery): Promise<ConversationList> {
    return this.#get(`/conversations?${new URLSearchParams({ words, offset: String(offset), limit: String(limit) })}`);
  }

  /** Deletes a conversation with its pictures and tables. Refused while one of its turns runs. */
  forget(context: string): Promise<void> {
    return this.#post(`/forget?${new URLSearchParams({ context })}`);
  }

  /** Has the agent try this password on the conversation's locked files, from its next turn on. */
  unlock(context: string, password: string): Promise<void> {
    return this.#post(`/unlock?${new URLSearchParams({ context })}`, { password });
  }

  /** Has the agent read from its profile again which paths it may read. */
  reloadPaths(): Promise<void> {
    return this.#post('/reload-paths');
  }

  async questions(limit: number): Promise<LastQuestion[]> {
    return (await this.#get<QuestionList>(`/questions?limit=${limit}`)).questions;
  }

  async turns(context: string, limit?: number): Promise<TurnSteps[]> {
    const query = new URLSearchParams({ context, ...(limit && { limit: String(limit) }) });
    return (await this.#get<TurnList>(`/turns?${query}`)).turns;
  }

  thread(context: string, limit?: number): Promise<Thread> {
    return this.#get(`/thread?${new URLSearchParams({ context, ...(limit && { limit: String(limit) }) })}`);
  }

  /** Cancels all of a conversation's turns, and waits until they have ended. */
  stop(context: string): Promise<void> {
    return this.#post(`/stop?${new URLSearchParams({ context })}`);
  }

  /** Runs one of the actions of owner-tables.ts. */
  changeTable<Name extends keyof TableRequests>(action: Name, request: TableRequests[Name]): Promise<void> {
    return this.#post(`/${action}`, request);
  }

  timeline(query: Record<string, string>): Promise<TimelinePage> {
    return this.#get(`/timeline?${new URLSearchParams(query)}`);
  }

  turn(id: string): Promise<TurnSteps> {
    return this.#get(turnPath(id));
  }

  /**
   * The steps of a turn that was followed to its end. An agent that was stopped or killed is not started for this:
   * then they are what was `heard`, and the `failure` that it ended with.
   */
  async finalSteps(id: string, heard: Step[], failure?: Failure): Promise<Step[]> {
    return (await this.ending(id, heard, failure)).steps;
  }

  /** Like `finalSteps`, with the rest of the turn if the agent still runs. */
  async ending(id: string, heard: Step[], failure?: Failure): Promise<Partial<TurnSteps> & { steps: Step[] }> {
    const stored = await this.#socket
      .requestIfRunning(turnPath(id))
      .then((response) => json(response) as Promise<Partial<TurnSteps>>)
      .catch(() => undefined);
    return stored?.steps ? { ...stored, steps: stored.steps } : { steps: brokenOff(heard, failure) };
  }

  /** An original, or what a model was sent. Throws `image-withheld` when it is gone or damaged. */
  async picture(sha256: string): Promise<Buffer> {
    return buffer(await this.#open(`/pictures/${sha256}`));
  }

  async #get<Result>(path: string): Promise<Result> {
    return json(await this.#open(path)) as Promise<Result>;
  }

  async #post(path: string, body: object = {}): Promise<void> {
    await json(await this.#open(path, body));
  }

  async #open(path: string, body?: object): Promise<IncomingMessage> {
    // Check the version before a request that changes something.
    if (body) await this.#get('/status');
    const response = await this.#socket.request(path, body);
    if (response.headers[VERSION_HEADER] !== OWNER_VERSION) {
      response.destroy();
      const remedy = `Restart it with: mur agent restart ${this.#name}`;
      throw new MurError('agent-unavailable', `${this.#name} was started by an earlier version of mur.`, remedy);
    }
    if (response.statusCode === 200) return response;
    const { error } = (await json(response)) as { error: Failure };
    throw new MurError(error.code, error.message);
  }
}

function turnPath(id: string): string {
  return `/turns/${encodeURIComponent(id)}`;
}
