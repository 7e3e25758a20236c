// The tools of one turn: which are on offer, what they may reach, and running a call.

import type { Files } from '../access/files.ts';
import { messageOf } from '../base/errors.ts';
import { unlessAborted } from '../base/waiting.ts';
import type { ToolSpec } from '../models/adapter.ts';
import { fitLimitsOf, type Traits } from '../models/capabilities/providers.ts';
import { type Message, picturesOf, type ToolCall } from '../models/conversation.ts';
import { failure, type Tool, type ToolContext, type ToolResult } from '../tools/tool.ts';
import { type ImageRef, isWithheld } from '../vision/picture.ts';
import { textRoom } from './request/context.ts';
import type { TurnSetting } from './types.ts';

interface Running {
  /** The turn's own, which go on growing. */
  messages: Message[];
  signal: AbortSignal;
  via: readonly string[];
  /** As they are now: a refusal may tighten them. */
  traits(): Traits;
}

export class ToolRunner implements ToolContext {
  readonly files: Files;
  readonly signal: AbortSignal;
  readonly via: readonly string[];
  readonly #setting: TurnSetting;
  readonly #turn: Running;
  #tools: Tool[] = [];

  constructor(setting: TurnSetting, turn: Running) {
    this.files = setting.files;
    this.signal = turn.signal;
    this.via = turn.via;
    this.#setting = setting;
    this.#turn = turn;
  }

  get maxTextBytes(): number {
    return textRoom(this.#turn.traits());
  }

  get specs(): ToolSpec[] {
    return this.#tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  }

  /** Every sound picture of the conversation so far. */
  get images(): ImageRef[] {
    return imagesIn([...this.#setting.history.flatMap((turn) => turn.messages), ...this.#turn.messages]);
  }

  readonly admit: ToolContext['admit'] = (content, origin, view) =>
    this.#setting.loader.admit(content, origin, fitLimitsOf(this.#turn.traits()), view);

  readonly recall: ToolContext['recall'] = (id) => {
    const { older, loader } = this.#setting;
    const isIt = (known: ImageRef): boolean => known.id === id;
    const image = this.images.findLast(isIt) ?? imagesIn(older?.withPicture(id)?.messages ?? []).find(isIt);
    return image && { name: image.name, view: image.view, content: () => loader.store.get(image.sha256) };
  };

  /** Picks the tools for the next request. Gives how many there are, with any past the model's limit. */
  async offerTools({ callsTools, maxTools }: Traits): Promise<number> {
    const { tools } = this.#setting;
    const all = callsTools && tools ? await unlessAborted(tools(), this.signal) : [];
    this.#tools = all.slice(0, maxTools);
    return all.length;
  }

  /** Never throws. */
  async run({ name, args }: ToolCall): Promise<ToolResult> {
    const tool = this.#tools.find((known) => known.name === name);
    if (!tool) return failure(`There is no tool named ${name}.`);
    return tool.run(args, this).catch((error: unknown) => failure(`The tool failed: ${messageOf(error)}`));
  }
}

function imagesIn(messages: Message[]): ImageRef[] {
  return messages.flatMap(picturesOf).flatMap(({ picture }) => (isWithheld(picture) ? [] : [picture]));
}
