// A chat with one agent, however it is drawn: the conversation, what is attached, and the commands.

import { randomUUID } from 'node:crypto';
import { plainPath } from '../../access/paths.ts';
import type { AgentFolder } from '../../agent/folder.ts';
import { readProfile } from '../../agent/profile.ts';
import { restartAgent } from '../../agent/restart.ts';
import { MurError } from '../../base/errors.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { makeSaveFolder } from '../../look/save.ts';
import { saveOutputs } from '../../look/save-outputs.ts';
import { setAgentModel } from '../../manage/agents.ts';
import { NO_USAGE } from '../../models/adapter.ts';
import { Registry } from '../../models/config/registry.ts';
import { AgentClient, type OutgoingMessage } from '../../transport/client/client.ts';
import { ConversationsClient } from '../../transport/client/conversations.ts';
import { fileParts, type OutgoingFile } from '../../transport/client/file-parts.ts';
import type { AskedPart, TurnSteps } from '../../transport/owner-api.ts';
import type { Finished } from '../../transport/summary.ts';
import { answerOf } from '../../turn/report/steps.ts';
import type { TurnEvent } from '../../turn/types.ts';
import { readClipboard, writeClipboard } from '../clipboard.ts';
import { type Command, commandList } from './commands.ts';
import { namedFiles } from './files.ts';

/** How far back `/copy` looks for an answer. */
const TURNS_SEARCHED = 20;

export interface Message {
  text: string;
  files: OutgoingFile[];
}

/** A turn that is ready to start. */
export interface Request {
  asked: AskedPart[];
  isRetry?: boolean;
  send(onEvent: (event: TurnEvent) => void, signal: AbortSignal): Promise<Finished>;
}

export class Session {
  readonly folder: AgentFolder;
  readonly conversations: ConversationsClient;
  /** What goes with the next message. */
  readonly attached: OutgoingFile[] = [];
  /** What to say of `--resume`. */
  greeting?: string;
  /** The sum over the turns since the chat was opened. */
  usage = NO_USAGE;
  readonly #client: AgentClient;
  #contextId: string = randomUUID();
  /** The text of the last message, if the agent may never have got it. */
  #unsent?: string;

  constructor(folder: AgentFolder) {
    this.folder = folder;
    this.conversations = new ConversationsClient(folder);
    this.#client = new AgentClient(folder);
  }

  /** Goes on with the agent's last conversation, or the last that has these words. Gives what to tell the user. */
  async resumeLast(words = ''): Promise<string> {
    const [last] = (await this.conversations.list({ words, limit: 1 })).conversations;
    if (last) return this.resume(last.contextId);
    if (words) throw new MurError('usage', `No conversation has the words "${words}".`);
    return 'There is no earlier conversation, so this is a new one.';
  }

  resume(contextId: string): string {
    this.#open(contextId);
    return `Going on with the conversation ${contextId}.`;
  }

  /** Leaves out the turns that a retry has replaced. */
  async lastTurns(limit: number): Promise<TurnSteps[]> {
    const turns = await this.conversations.turns(this.#contextId, limit);
    return turns.filter((_, i) => !turns[i + 1]?.isRetry);
  }

  /** The model that the agent takes when it starts. */
  get configuredModel(): string {
    return readProfile(this.folder).value.model_ref ?? new Registry().defaultKey;
  }

  /** The model that will get the next message. */
  async model(): Promise<string> {
    return (await this.#client.status())?.model ?? this.configuredModel;
  }

  request({ text, files }: Message): Request {
    const send: Request['send'] = async (onEvent, signal) => {
      try {
        this.#unsent = undefined;
        const parts = [{ text }, ...(await fileParts(files, text))];
        return await this.#send({ parts, metadata: { cwd: process.cwd() } }, onEvent, signal);
      } catch (error) {
        // The message will be sent again, and must not go without them.
        this.attached.unshift(...files);
        this.#unsent = text;
        throw error;
      }
    };
    return { asked: [{ text }, ...files.map(({ name }) => ({ filename: name }))], send };
  }

  async retry(): Promise<Request> {
    if (this.#unsent !== undefined) return this.request({ text: this.#unsent, files: this.attached.splice(0) });
    const [last] = await this.lastTurns(1);
    if (!last) throw new MurError('usage', 'Nothing has been asked yet in this conversation.');
    const message = { parts: [], metadata: { retry: true } };
    return { asked: last.asked, isRetry: true, send: (onEvent, signal) => this.#send(message, onEvent, signal) };
  }

  /** Gives what to tell the user. `/exit` and `/retry` are for the caller to act on. */
  async obey({ name, argument }: Command): Promise<string> {
    switch (name) {
      case 'image':
        this.attached.push(...(await namedFiles(argument)));
        return '';
      case 'copy':
        return this.#copy();
      case 'save':
        return this.#save(argument);
      case 'guess':
        return this.#guess();
      case 'new':
        this.#open(randomUUID());
        return 'A new conversation starts.';
      case 'resume':
        return this.resumeLast(argument);
      case 'model':
        return argument ? this.#changeModel(argument) : this.#listModels();
      case 'help':
        return commandList();
      default:
        throw new MurError('usage', `There is no command /${name}.`, '/help lists them.');
    }
  }

  /** The agent holds it in memory, for this conversation. */
  unlock(password: string): Promise<void> {
    return this.conversations.unlock(this.#contextId, password);
  }

  async attachClipboard(): Promise<void> {
    const bytes = await readClipboard().catch((error: unknown) => {
      throw error instanceof Unshowable ? new MurError('usage', error.message) : error;
    });
    const earlier = this.attached.filter(({ name }) => name.startsWith('clipboard')).length;
    this.attached.push({ name: earlier ? `clipboard ${earlier + 1}` : 'clipboard', read: async () => bytes });
  }

  #open(contextId: string): void {
    this.#contextId = contextId;
    this.#unsent = undefined;
  }

  async #send(message: OutgoingMessage, onEvent: (event: TurnEvent) => void, signal: AbortSignal): Promise<Finished> {
    const turn = await this.#client.send({ ...message, contextId: this.#contextId }, onEvent, signal);
    this.usage = {
      input_tokens: this.usage.input_tokens + turn.usage.input_tokens,
      output_tokens: this.usage.output_tokens + turn.usage.output_tokens,
    };
    return turn;
  }

  async #copy(): Promise<string> {
    const answer = (await this.lastTurns(TURNS_SEARCHED)).map(answerOf).findLast(Boolean);
    if (!answer) throw new MurError('usage', 'There is no answer to copy yet.');
    const by = await writeClipboard(answer);
    return by === 'system' ? 'Copied the last answer.' : 'Asked the terminal to copy the last answer. Not all do.';
  }

  async #save(written: string): Promise<string> {
    const turns = await this.lastTurns(TURNS_SEARCHED);
    const shown = turns.map(({ steps = [] }) => steps.flatMap((step) => (step.type === 'output' ? step.output : [])));
    const outputs = shown.findLast(({ length }) => length);
    if (!outputs) throw new MurError('usage', 'No recent answer has a picture to save.');
    const folder = written ? plainPath(written) : '.';
    await makeSaveFolder(folder, '/save');
    const saved = await saveOutputs(folder, outputs, ({ sha256 }) => this.conversations.picture(sha256));
    return saved.map(({ path }) => `Saved ${path}`).join('\n');
  }

  async #guess(): Promise<string> {
    const [last] = await this.lastTurns(1);
    const declined = last?.steps?.find((step) => step.type === 'declined');
    if (!declined) throw new MurError('usage', 'The last question was not declined, so there is no guess.');
    return `Only a guess, and likely wrong: ${declined.guess}`;
  }

  async #listModels(): Promise<string> {
    const current = await this.model();
    const lines = [...new Registry().entries].map(
      ([key, { provider, model }]) => `${key === current ? '*' : ' '} ${key} (${provider}, ${model})`,
    );
    return [...lines, 'To change it: /model KEY'].join('\n');
  }

  async #changeModel(key: string): Promise<string> {
    const { Model } = await import('../../models/model.ts');
    // A model that cannot be used must not end up in the profile.
    await new Model(new Registry().choose(key)).unlock();
    await setAgentModel(this.folder, key);
    await restartAgent(this.folder);
    return `${this.folder.name} now has the model ${key}, here and everywhere. The conversation goes on.`;
  }
}
