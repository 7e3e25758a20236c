// The tools of a turn: which are offered, what they may reach, and running the model's calls.

import { basename } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { unlessAborted } from '../base/waiting.ts';
import type { ImageRef } from '../media/picture.ts';
import { inMemory } from '../media/read.ts';
import { fitLimitsOf, type Traits } from '../models/capabilities/providers.ts';
import { imageRefsIn, type Message, type ToolCall, type ToolMessage } from '../models/conversation.ts';
import { failure, type Tool, type ToolContext, type ToolResult } from '../tools/tool.ts';
import { admissionOf, admitView } from './input/admit.ts';
import { originOf } from './input/denied.ts';
import { withoutNamed } from './input/open-named.ts';
import type { Notice } from './report/notice.ts';
import { failedCall, stepOfCall } from './report/record-steps.ts';
import { traitsWith } from './request/adjustments.ts';
import { textRoom } from './request/context.ts';
import { type Turn, type TurnState, withMessages } from './state.ts';

export async function offerTools(
  { messages }: TurnState,
  turn: Turn,
  traits: Traits,
): Promise<{ tools: Tool[]; notices: Notice[] }> {
  const all = traits.callsTools && turn.tools ? await unlessAborted(turn.tools(messages), turn.signal) : [];
  const tools = all.slice(0, traits.maxTools);
  const isCut = tools.length < all.length;
  return { tools, notices: isCut ? [{ kind: 'too-many-tools', taken: tools.length, all: all.length }] : [] };
}

/** Runs the calls side by side, and adds a result for each. Never throws. */
export async function runCalls(calls: ToolCall[], state: TurnState, turn: Turn, tools: Tool[]): Promise<TurnState> {
  const context = toolContext(state, turn);
  const canSee = traitsWith(turn.model, state.adjustments).sees || Boolean(turn.model.describer);
  const results = await Promise.all(
    calls.map(async (call) => {
      turn.onEvent(stepOfCall(call));
      const result = { callId: call.id, ...(await runCall(call, tools, context)) };
      if (result.isError) turn.onEvent(failedCall(result));
      return { ...result, name: call.name };
    }),
  );
  // A required picture that did not arrive stays unopened. mur then opens it, and that fails the turn.
  const opened = results.filter(({ isError }) => (!isError && canSee) || !turn.request.requireImages);
  const messages = results.map(
    ({ callId, isError, parts, grant, settles = [], paths = [settles].flat() }): ToolMessage => ({
      role: 'tool',
      callId,
      isError,
      parts,
      grant,
      ...(paths.length > 0 && { paths }),
    }),
  );
  // Evidence points into pictures, so for that a document's text alone is not enough.
  const paths = opened.flatMap(({ name, settles = [] }) =>
    turn.request.options?.evidence && name === 'read_text' ? [] : settles,
  );
  const searches = [...state.searches, ...results.flatMap(({ search }) => search ?? [])];
  return withMessages(withoutNamed({ ...state, searches }, paths), ...messages);
}

async function runCall({ name, args }: ToolCall, tools: Tool[], context: ToolContext): Promise<ToolResult> {
  const tool = tools.find((offered) => offered.name === name);
  if (!tool) return failure(`There is no tool named ${name}.`);
  return tool.run(args, context).catch((error: unknown) => failure(`The tool failed: ${messageOf(error)}`));
}

function toolContext(state: TurnState, turn: Turn): ToolContext {
  const { files, signal, loader, history, older } = turn;
  const traits = traitsWith(turn.model, state.adjustments);
  const recent = (): Message[] => [...history.flatMap(({ messages }) => messages), ...state.messages];
  const find = (id: string): ImageRef | undefined => {
    const known = imageRefsIn(recent());
    // Where there are no files to open, a name can only mean an attachment.
    const isIt = (image: ImageRef): boolean =>
      image.id === id || (!turn.opensNamedFiles && basename(image.name) === basename(id));
    return known.findLast(isIt) ?? imageRefsIn(older?.withPicture(id)?.messages ?? []).find(isIt);
  };
  return {
    files,
    signal,
    via: turn.request.via ?? [],
    maxTextBytes: textRoom(traits),
    limits: fitLimitsOf(traits),
    onProgress: turn.onProgress,
    onRead: turn.onRead,
    passwords: loader.passwords,
    open: async (content) => {
      const source = await loader.open(content, signal);
      turn.onRead?.(source.sha256);
      return source;
    },
    admit: (content, origin, view) => loader.admit(content, origin, fitLimitsOf(traits), view, turn),
    show: (content, origin, view) => admitView({ content, view }, origin, admissionOf(turn, traits)),
    recall: (id) => {
      const image = find(id);
      if (!image) return undefined;
      const { name, view, sha256, provenance } = image;
      return {
        name,
        view,
        provenance,
        path: originOf(image, [...(older?.withPicture(id)?.messages ?? []), ...recent()]),
        content: async () => inMemory(await loader.store.get(sha256, signal)),
        opened: () => loader.sourceOf(image, signal),
      };
    },
  };
}
