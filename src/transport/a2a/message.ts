// Reads an incoming message, in the shapes of A2A 0.3 and 1.0 alike. The SDK would let bad base64
// and the other version's parts through without a word, and drop the type of a data part.

import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { nameOfUrl } from '../../access/download.ts';
import type { Link, Submission, SubmittedPart } from '../../agent/submission.ts';
import { MurError } from '../../base/errors.ts';
import { isObject } from '../../base/json-schema.ts';
import { decodeText } from '../../base/text.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { bytesOf, DATA_URL_PREFIX, holdsPicture, replacePasted } from '../../media/base64.ts';
import { isPicture, sniff } from '../../media/file-type.ts';
import type { Bytes } from '../../media/image-loader.ts';
import { TEXT } from '../../media/kinds/text.ts';
import { MAX_PASSWORDS } from '../../media/locked.ts';
import { whyNotAPicture } from '../../media/other-types.ts';
import { Selection } from '../../media/selection.ts';
import { textPart } from '../../models/conversation.ts';
import { AnswerFormat } from '../../turn/answer/answer-format.ts';
import { QuestionOptions } from '../../turn/question.ts';
import type { Attachment } from '../../turn/types.ts';
import { checkPictureCount, malformed } from './message-errors.ts';

const text = z.string().nullish();
const Unsent = z.object({
  reason: z.enum(['too-large', 'not-an-image', 'not-found', 'not-permitted']),
  detail: z.string().max(1000),
});

export const Password = z.string().min(1).max(1024);

const Part = z.object({
  text,
  data: z.unknown().optional(),
  file: z.object({ bytes: text, uri: text, name: text, mimeType: text }).nullish(),
  // Bytes come only from the webhook.
  raw: text.or(z.instanceof(Buffer)),
  url: text,
  filename: text,
  mimeType: text,
  mediaType: text,
  metadata: z
    .object({
      mimeType: text,
      withheld: Unsent.optional(),
      view: Selection.optional(),
      provenance: z.literal('unmasked-drawing').optional().catch(undefined),
    })
    .nullish(),
});
type Part = z.infer<typeof Part>;

const Message = z.object({
  role: z.enum(['user', 'ROLE_USER'], 'must be "user"').optional(),
  messageId: z.string().min(1),
  contextId: z.string().max(256).nullish(),
  parts: z.array(Part),
  metadata: z
    .object({
      cwd: z.string().refine(isAbsolute, 'must be an absolute path').optional(),
      requireImages: z.boolean().optional(),
      retry: z.boolean().optional(),
      replace: z.boolean().optional(),
      standalone: z.boolean().optional(),
      ...QuestionOptions.shape,
      passwords: z.array(Password).max(MAX_PASSWORDS).optional(),
      via: z.array(z.string().max(64)).max(64).optional(),
    })
    .nullish(),
});

const DATA_FORM = '{"kind":"data","mimeType":"image/png","data":{"base64":"…"}}';
const FILE_FORM = '{"kind":"file","file":{"name":"a.png","bytes":"…"}}';
const TEXT_TYPE = /^(text\/|application\/(json|xml|yaml))/;
const MAX_NAME_LENGTH = 1024;

/** Throws a `usage` error for a malformed message. A bad picture is not one: it gets a receipt. */
export async function readMessage(message: unknown): Promise<Submission> {
  const checked = Message.safeParse(message);
  if (!checked.success) {
    const [{ path, message: problem }] = checked.error.issues as [z.core.$ZodIssue];
    throw malformed(`The message is malformed at ${path.join('.') || 'its top'}: ${problem}.`);
  }
  const { messageId, contextId, metadata } = checked.data;
  const parser = new PartParser();
  const parts = checked.data.parts.flatMap((part, i) => parser.parse(part, i + 1));
  const isRetry = metadata?.retry ?? false;
  if (isRetry && (parts.length || !contextId)) {
    const remedy = 'Give the id of the conversation, and no text or picture.';
    throw new MurError('usage', "A retry asks a conversation's last question again.", remedy);
  }
  if (!parts.length && !isRetry) throw new MurError('usage', 'The message is empty.', 'Give it a text or a picture.');
  const options = QuestionOptions.parse(metadata ?? {});
  return {
    messageId,
    contextId: contextId ?? undefined,
    parts,
    options,
    format: await AnswerFormat.of(options),
    isRetry: isRetry || metadata?.replace,
    standalone: metadata?.standalone,
    cwd: metadata?.cwd,
    passwords: metadata?.passwords,
    via: metadata?.via,
    requireImages: metadata?.requireImages ?? false,
  };
}

class PartParser {
  #pictures = 0;
  #hadDataPicture = false;

  parse(part: Part, number: number): SubmittedPart[] {
    // Some clients write every field of a part, and leave the unused ones empty.
    const { text, data, file, raw, url } = part;
    if (typeof text !== 'string') return this.#content(part, number);
    return [...this.#text(text), ...(data || file || raw || url ? this.#content(part, number) : [])];
  }

  #content(part: Part, number: number): SubmittedPart[] {
    const { file, metadata } = part;
    const type = (file?.mimeType || part.mimeType || part.mediaType || metadata?.mimeType || '').toLowerCase();
    if (part.data !== undefined && part.data !== null) return this.#data(part.data, type, number);

    const name = file?.name || part.filename;
    const [url, base64] = [file?.uri ?? part.url, file?.bytes ?? part.raw];
    if (metadata?.withheld) {
      return [this.#refused(name, new Unshowable(metadata.withheld.reason, metadata.withheld.detail))];
    }
    if (Buffer.isBuffer(base64)) return [{ ...this.#bytes(name, base64, type), view: metadata?.view }];
    if (typeof base64 === 'string' && (base64 || !url)) {
      return [{ ...this.#file(name, base64, type), view: metadata?.view, provenance: metadata?.provenance }];
    }
    if (url && (DATA_URL_PREFIX.test(url) || holdsPicture(url))) return [this.#file(name, url, type)];
    if (url) return [{ ...this.#link(name, url), view: metadata?.view }];
    throw new MurError(
      'usage',
      `Part ${number} of the message holds no text, file or data.`,
      `A file looks like ${FILE_FORM}.`,
    );
  }

  /** A picture that is pasted into the text as base64 is taken out, and sent as a picture. */
  #text(written: string): SubmittedPart[] {
    const pasted: Attachment[] = [];
    const rest = replacePasted(written, (base64) => {
      const attachment = this.#file(undefined, base64, '');
      pasted.push(attachment);
      return `[${attachment.name}]`;
    });
    return rest.trim() ? [textPart(rest), ...pasted] : [];
  }

  #data(data: unknown, type: string, number: number): SubmittedPart[] {
    if (isObject(data) && !('base64' in data) && !type.startsWith('image/')) return this.#text(JSON.stringify(data));
    if (!isObject(data) || typeof data.base64 !== 'string') {
      throw new MurError(
        'usage',
        `In part ${number}, "data" must be an object with a base64 key.`,
        `Write it as ${DATA_FORM}.`,
      );
    }
    if (!type.startsWith('image/') && !holdsPicture(data.base64)) return [this.#file(undefined, data.base64, type)];
    if (!this.#hadDataPicture) {
      this.#hadDataPicture = true;
      return [this.#file(undefined, data.base64, '')];
    }
    const detail = `Of data parts only the first image is sent. Use file parts for several: ${FILE_FORM}.`;
    return [this.#refused(undefined, new Unshowable('extra-image', detail))];
  }

  #file(name: string | null | undefined, base64: string, type: string): Attachment {
    return this.#bytes(name, bytesOf(base64), type);
  }

  /** Text is taken only where the sender meant text, since a camera that fails often sends words. */
  #bytes(name: string | null | undefined, bytes: Bytes, type: string): Attachment {
    if (TEXT_TYPE.test(type)) return this.#attachment(name || 'attached.txt', bytes);
    const mayBeText = name && !/^(image|video)\//.test(type);
    if (mayBeText || !Buffer.isBuffer(bytes) || isPicture(sniff(bytes))) return this.#attachment(name, bytes);
    return this.#refused(name, whyNotAPicture(bytes, sniff(bytes) ?? (decodeText(bytes) ? TEXT : undefined)));
  }

  #refused(name: string | null | undefined, why: Unshowable): Attachment {
    return this.#attachment(name, () => Promise.reject(why));
  }

  #link(name: string | null | undefined, url: string): Link {
    return { type: 'link', name: this.#counted(name || nameOfUrl(url)), url };
  }

  #attachment(name: string | null | undefined, content: Attachment['content']): Attachment {
    return { type: 'attachment', name: this.#counted(name), content };
  }

  /** Counts a picture against the limit, and gives its name. */
  #counted(name: string | null | undefined): string {
    checkPictureCount(++this.#pictures);
    return name && name.length <= MAX_NAME_LENGTH ? name : `image ${this.#pictures}`;
  }
}
