// A chat with one agent, however it is drawn: the conversation, what is attached, and the commands.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { AgentFolder } from '../../agent/folder.ts';
import { restartAgent } from '../../agent/restart.ts';
import { MurError } from '../../base/errors.ts';
import { AgentClient } from '../../transport/client/client.ts';
import { ConversationsClient } from '../../transport/client/conversations.ts';
import { fileParts, type OutgoingFile } from '../../transport/client/file-parts.ts';
import type { TurnSteps } from '../../transport/owner-api.ts';
import type { Finished } from '../../transport/summary.ts';
import type { TurnEvent } from '../../turn/types.ts';
import { Unshowable } from '../../vision/picture.ts';
import { filesIn } from './dropped.ts';

export const COMMANDS = [
  { name: 'image', argumentHint: 'PATH', description: 'attach a picture to the next message' },
  { name: 'new', description: 'start a new conversation' },
  { name: 'model', argumentHint: '[KEY]', description: "list the models, or change the agent's" },
  { name: 'help', description: 'list the commands and keys' },
  { name: 'exit', description: 'leave' },
];

export class Session {
  readonly folder: AgentFolder;
  readonly conversations: ConversationsClient;
  /** What goes with the next message. */
  readonly attached: OutgoingFile[] = [];
  /** What to say of `--resume`. */
  greeting?: string;
  readonly #client: AgentClient;
  #contextId: string = randomUUID();

  constructor(folder: AgentFolder) {
    this.folder = folder;
    this.conversations = new ConversationsClient(folder);
    this.#client = new AgentClient(folder);
  }

  /** Goes on with the agent's last conversation. */
  async resume(): Promise<void> {
    const [last] = await this.conversations.questions(1);
    if (last) this.#contextId = last.contextId;
    this.greeting = last
      ? `Going on with the conversation ${last.contextId}.`
      : 'There is no earlier conversation, so this is a new one.';
  }

  lastTurns(limit: number): Promise<TurnSteps[]> {
    return this.conversations.turns(this.#contextId, limit);
  }

  async model(): Promise<string | undefined> {
    return (await this.#client.status())?.model;
  }

  async send(text: string, onEvent: (event: TurnEvent) => void, signal: AbortSignal): Promise<Finished> {
    const files = this.attached.splice(0);
    try {
      const parts = [{ text }, ...(await fileParts(files, text))];
      const message = { contextId: this.#contextId, parts, metadata: { cwd: process.cwd() } };
      return await this.#client.send(message, onEvent, signal);
    } catch (error) {
      // The message will be sent again, and must not go without them.
      this.attached.unshift(...files);
      throw error;
    }
  }

  /** Gives what to tell the user. `/exit` is for the caller to act on. */
  async obey({ name, argument }: Command): Promise<string> {
    if (name === 'image') return this.#attach(argument);
    if (name === 'model') return argument ? this.#changeModel(argument) : this.#listModels();
    if (name === 'help') {
      return COMMANDS.map((it) => `/${it.name} ${it.argumentHint ?? ''}`.padEnd(14) + it.description).join('\n');
    }
    if (name !== 'new') throw new MurError('usage', `There is no command /${name}.`, '/help lists them.');
    this.#contextId = randomUUID();
    return 'A new conversation starts.';
  }

  #attach(written: string): string {
    const files = filesIn(written, { relative: true });
    if (!files.length) {
      throw new MurError('usage', written ? `There is no file ${written}.` : 'Name a file: /image PATH');
    }
    this.attached.push(...files);
    return '';
  }

  async attachClipboard(): Promise<void> {
    const bytes = await (await import('../clipboard.ts')).readClipboard().catch((error: unknown) => {
      throw error instanceof Unshowable ? new MurError('usage', error.message) : error;
    });
    const earlier = this.attached.filter(({ name }) => name.startsWith('clipboard')).length;
    this.attached.push({ name: earlier ? `clipboard ${earlier + 1}` : 'clipboard', read: async () => bytes });
  }

  async #listModels(): Promise<string> {
    const [{ Registry }, current] = await Promise.all([import('../../models/config/registry.ts'), this.model()]);
    const lines = [...new Registry().entries].map(
      ([key, { provider, model }]) => `${key === current ? '*' : ' '} ${key} (${provider}, ${model})`,
    );
    return [...lines, 'To change it: /model KEY'].join('\n');
  }

  async #changeModel(key: string): Promise<string> {
    const [{ Registry }, { Model }, { setAgentModel }] = await Promise.all([
      import('../../models/config/registry.ts'),
      import('../../models/model.ts'),
      import('../../manage/agents.ts'),
    ]);
    // A model that cannot be used must not end up in the profile.
    await new Model(new Registry().choose(key)).unlock();
    await setAgentModel(this.folder, key);
    await restartAgent(this.folder);
    return `${this.folder.name} now has the model ${key}, here and everywhere. The conversation goes on.`;
  }
}

export interface Command {
  name: string;
  argument: string;
}

/** A line may also start with a path, such as /tmp. */
export function commandIn(line: string): Command | undefined {
  const [, name, argument = ''] = /^\/([a-z]+)(?:\s+(.*))?$/s.exec(line) ?? [];
  if (!name || (existsSync(`/${name}`) && !COMMANDS.some((known) => known.name === name))) return undefined;
  return { name: name === 'quit' ? 'exit' : name, argument };
}
