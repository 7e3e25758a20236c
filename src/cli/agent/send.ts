import { resolve } from 'node:path';
import { AgentFolder } from '../../agent/folder.ts';
import { failureOf, MurError } from '../../base/errors.ts';
import { isObject } from '../../base/json-schema.ts';
import { parseJson } from '../../base/text.ts';
import { makeSaveFolder } from '../../look/save.ts';
import { saveOutputs } from '../../look/save-outputs.ts';
import { readPath } from '../../media/open-path.ts';
import type { Selection } from '../../media/picture.ts';
import { checkPictureCount, malformed } from '../../transport/a2a/message-errors.ts';
import { AgentClient, type OutgoingMessage } from '../../transport/client/client.ts';
import { ConversationsClient } from '../../transport/client/conversations.ts';
import { fileParts } from '../../transport/client/file-parts.ts';
import { type Finished, summaryOf } from '../../transport/summary.ts';
import { exitCodeFor, interruption } from '../exit.ts';
import { withStoredPath } from '../outputs.ts';
import { type PasswordFlags, passwordsOf } from '../passwords.ts';
import { TurnView, tellOutcome } from '../report.ts';
import { type QuestionFlags, questionOptionsOf } from '../schema-option.ts';
import { type SelectionOptions, selectionOf } from '../selection.ts';
import { readStdinText } from '../stdin.ts';
import { printJson } from '../terminal.ts';

export interface SendOptions extends QuestionFlags, SelectionOptions, PasswordFlags {
  image?: string[];
  context?: string;
  retry?: boolean;
  requireImages?: boolean;
  text?: boolean;
  outputs?: string;
}

export async function send(name: string, written: string | undefined, options: SendOptions): Promise<void> {
  checkRetry(written, options);
  const folder = AgentFolder.existing(name);
  const message = await compose(written === '-' ? await readStdinText() : (written ?? ''), options);
  if (options.outputs !== undefined) await makeSaveFolder(options.outputs, '--outputs');
  const view = new TurnView({ showsText: Boolean(options.text) });
  const answered = await new AgentClient(folder).send(message, view.onEvent, interruption());
  const printed = options.text ? answered.text : undefined;
  view.end(printed);
  const turn = await withSavedOutputs(answered, folder, options.outputs);
  if (!options.text) printJson(summaryOf(turn));
  tellOutcome({ ...turn, outputs: turn.outputs?.map((output) => withStoredPath(output, folder)) }, printed);
  process.exitCode = exitCodeFor(turn.error);
}

/** A picture that cannot be written fails the command, and the answer is still given. */
async function withSavedOutputs(turn: Finished, folder: AgentFolder, target?: string): Promise<Finished> {
  if (!target || !turn.outputs) return turn;
  const conversations = new ConversationsClient(folder);
  return saveOutputs(target, turn.outputs, ({ sha256 }) => conversations.picture(sha256)).then(
    (outputs) => ({ ...turn, outputs }),
    (error: unknown) => ({ ...turn, error: turn.error ?? failureOf(error) }),
  );
}

function checkRetry(written: string | undefined, { retry, context }: SendOptions): void {
  if (!retry && written === undefined) {
    throw new MurError('usage', 'There is no message.', 'Give one after the name, or --context ID --retry.');
  }
  if (retry && (written !== undefined || !context)) {
    const remedy = 'Give --context ID, and no message.';
    throw new MurError('usage', "--retry asks a conversation's last question again.", remedy);
  }
}

async function compose(written: string, options: SendOptions): Promise<OutgoingMessage> {
  const { image: images = [], context, retry, requireImages } = options;
  const view = selectionOf(options);
  const message = written.trimStart().startsWith('{')
    ? parseJson(written)
    : { parts: written.trim() ? [{ text: written }] : [] };
  if (!isObject(message) || !Array.isArray(message.parts)) {
    throw malformed(message ? 'The message has no list of "parts".' : 'The message starts with { but is not JSON.');
  }
  if (!message.parts.length && !images.length && !retry) {
    throw new MurError(
      'usage',
      'The message is empty.',
      'If it was too long for one argument, attach the picture with --image FILE, or give - and use stdin.',
    );
  }
  if (view.pages && !images.length) throw new MurError('usage', '--pages goes with --image.', 'Attach the document.');
  if (view.region && !images.length) throw new MurError('usage', '--region goes with --image.', 'Attach the picture.');
  if (view.at && !images.length) throw new MurError('usage', '--at goes with --image.', 'Attach the video.');
  checkPictureCount(images.length);
  if (images.includes('')) throw new MurError('usage', 'The path after --image is empty.', 'Name a file.');
  if (images.some((image) => /^rtsps?:\/\//i.test(image))) {
    const remedy = "Give the camera's snapshot URL, or have the agent watch the stream: mur agent watch add --help";
    throw new MurError('usage', '--image cannot take an RTSP stream, which is live and has no end.', remedy);
  }
  // The agent checks these.
  const own: OutgoingMessage['metadata'] = isObject(message.metadata) ? message.metadata : {};
  const questionOptions = questionOptionsOf(options, own);
  return {
    role: message.role,
    contextId: context ?? message.contextId,
    parts: [...message.parts, ...(await imageParts(images, written, view))],
    metadata: {
      cwd: own.cwd ?? process.cwd(),
      retry,
      requireImages: requireImages ?? own.requireImages,
      passwords: options.password ? await passwordsOf(options) : own.passwords,
      ...questionOptions,
    },
  };
}

/** A URL is for the agent to fetch, from a host that it is allowed. */
async function imageParts(images: string[], text: string, view: Selection): Promise<object[]> {
  const isUrl = (image: string): boolean => /^https?:\/\//i.test(image);
  const paths = images.filter((image) => !isUrl(image));
  const files = await fileParts(
    paths.map((path) => ({ name: resolve(path), view, read: (limit) => readPath(path, limit) })),
    text,
  );
  return images.flatMap((image) => (isUrl(image) ? { url: image, metadata: { view } } : files.splice(0, 1)));
}
