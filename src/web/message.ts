// The form that the page posts, as a message to an agent.

import { existsSync } from 'node:fs';
import * as z from 'zod';
import { otherMentions, pictureMentions } from '../access/mentions.ts';
import { plainPath } from '../access/paths.ts';
import { MurError } from '../base/errors.ts';
import { Unshowable } from '../image/unshowable.ts';
import { Selection } from '../media/selection.ts';
import type { OutgoingMessage } from '../transport/client/client.ts';
import type { ConversationsClient } from '../transport/client/conversations.ts';
import { fileParts, type OutgoingFile } from '../transport/client/file-parts.ts';
import { schemaOfFields } from '../turn/answer/fields.ts';
import { QuestionOptions } from '../turn/question.ts';
import type { AttachmentOptions, MessageOptions, TableQuestion } from './api.ts';
import type { Originals } from './originals.ts';

const Options: z.ZodType<MessageOptions> = z.object({
  attachments: z
    .array(
      z.object({
        name: z.string(),
        view: Selection.optional(),
        sha256: z.hash('sha256').optional(),
        inside: z.object({ sha256: z.hash('sha256'), path: z.string() }).optional(),
        tooLarge: z.number().optional(),
        isMissing: z.boolean().optional(),
      }),
    )
    .optional(),
  fields: z.string().optional(),
  ...QuestionOptions.shape,
  retry: z.boolean().optional(),
  replace: z.boolean().optional(),
  standalone: z.boolean().optional(),
});

/** Where the bytes of an attachment are, when the form does not bring them. */
export interface Holders {
  conversations: ConversationsClient;
  originals: Originals;
}

export async function messageIn(form: FormData, holders: Holders): Promise<OutgoingMessage> {
  const { text, cwd, options } = questionIn(form);
  const { retry, replace, standalone } = optionsIn(form);
  return {
    contextId: form.get('context'),
    parts: retry ? [] : [{ text }, ...(await filesIn(form, holders))],
    metadata: { ...options, cwd, retry, replace, standalone, requireImages: standalone },
  };
}

/** What a request about a table takes from the same form. */
export async function tablePartsIn(
  form: FormData,
  holders: Holders,
): Promise<{ question: TableQuestion; file: object[] }> {
  return { question: questionIn(form), file: await filesIn(form, holders) };
}

function optionsIn(form: FormData): MessageOptions {
  return Options.parse(JSON.parse(String(form.get('options') ?? '{}')));
}

function textIn(form: FormData): string {
  return String(form.get('text') ?? '').replaceAll('\r\n', '\n');
}

function questionIn(form: FormData): TableQuestion {
  const [text, given] = [textIn(form), optionsIn(form)];
  const schema = given.fields ? schemaOfFields(given.fields) : given.schema;
  const options = { ...QuestionOptions.parse(given), schema, evidence: given.evidence ?? (schema ? true : undefined) };
  return { text, options, cwd: namesFileHere(text) ? process.cwd() : undefined };
}

function filesIn(form: FormData, holders: Holders): Promise<object[]> {
  const uploads = form.getAll('file').filter((file) => typeof file !== 'string');
  const outgoing = ({ name, view, sha256, inside, tooLarge, isMissing }: AttachmentOptions): OutgoingFile => ({
    name,
    view,
    read: async (limit) => {
      if (tooLarge) throw limit.errorFor?.(tooLarge) ?? limit.error;
      if (isMissing) throw new Unshowable('not-found', 'It did not arrive the first time. Attach it again.');
      if (sha256) return holders.conversations.picture(sha256).catch(asWithheld);
      if (inside) return holders.originals.readInner(inside);
      const upload = uploads.shift();
      if (!upload) throw new MurError('usage', `The form has no file for ${name}.`);
      return Buffer.from(await upload.arrayBuffer());
    },
  });
  return fileParts((optionsIn(form).attachments ?? uploads).map(outgoing), textIn(form));
}

/** A stored file that is gone or damaged costs only itself. */
function asWithheld(error: unknown): never {
  throw error instanceof MurError && error.code === 'image-withheld'
    ? new Unshowable('not-found', error.message)
    : error;
}

/** A relative path starts at the agent's first grant, unless it leads to a file from where `mur web` was run. */
function namesFileHere(text: string): boolean {
  const pictures = pictureMentions(text);
  const others = otherMentions(
    text,
    pictures.map(({ span }) => span),
  );
  const readings = [...pictures, ...others].flatMap(({ span, alternatives }) => [span, ...alternatives]);
  return readings.map((span) => plainPath(span.text)).some((path) => !path.startsWith('/') && existsSync(path));
}
