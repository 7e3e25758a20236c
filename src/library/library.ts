// The library's functions, behind the checks that a caller in plain JavaScript needs.

// Loaded here, since a decoder that failed to load it would report its file as damaged.
import 'sharp';
import * as z from 'zod';
import { failureOf } from '../base/errors.ts';
import { fileAttachment, Looker } from '../look/looker.ts';
import { worded } from '../look/raw-result.ts';
import type { LookResult, PreparedImage } from '../look/result.ts';
import type { Selection } from '../media/picture.ts';
import { WrittenSelection } from '../media/selection.ts';
import { publicPage, readFileText } from '../text/file-text.ts';
import type { FileText, PageLines } from '../text/result.ts';
import { QuestionOptions } from '../turn/question.ts';
import type { Attachment } from '../turn/types.ts';
import { prepare } from './prepare.ts';

const Input = z.union([z.string(), z.instanceof(Uint8Array)], 'must be a path or bytes');

const password = z.union([z.string().transform((one) => [one]), z.array(z.string())], 'must be text').optional();

const PrepareCall = z.object({
  input: Input,
  options: WrittenSelection.omit({ pages: true }).extend({
    provider: z.enum(['anthropic', 'openai', 'gemini', 'ollama', 'local', 'embedded']).default('local'),
    password,
    maxEdge: z.int().min(64).optional(),
  }),
});

const LookCall = z.object({
  question: z.string(),
  inputs: z.array(Input).min(1),
  options: WrittenSelection.omit({ page: true }).extend({
    ...QuestionOptions.shape,
    password,
    model: z.string().optional(),
    redact: z.boolean().optional(),
    outputs: z.string().optional(),
    signal: z.instanceof(AbortSignal).optional(),
  }),
});

const TextCall = z.object({
  input: Input,
  options: WrittenSelection.omit({ page: true }).extend({
    password,
    signal: z.instanceof(AbortSignal).optional(),
  }),
});

export async function prepareImage(call: unknown): Promise<PreparedImage> {
  const { input, options } = checked(PrepareCall, call);
  const { provider, maxEdge, password: passwords, ...view } = options;
  const { images, receipt } = await prepare(attachmentOf(input, 0, view), provider, maxEdge, passwords);
  return {
    images: images.map(({ mimeType, base64, width, height }) => ({ mimeType, base64, width, height })),
    receipt,
  };
}

export async function look(call: unknown): Promise<LookResult> {
  const { question, inputs, options } = checked(LookCall, call);
  const { model, redact, outputs, signal, pages, region, at, password: passwords, ...questionOptions } = options;
  try {
    const looker = await Looker.create({
      model,
      redact,
      outputs,
      listsOutputs: true,
      passwords,
      options: questionOptions,
    });
    const files = inputs.map((input, i) => attachmentOf(input, i, { pages, region, at }));
    const result = worded(await looker.ask(question, files, () => {}, signal));
    const warnings = [...looker.model.warnings, ...(looker.format?.warnings ?? [])];
    return result.error || !warnings.length ? result : { ...result, notices: [...warnings, ...(result.notices ?? [])] };
  } catch (error) {
    return { error: failureOf(error), images: [] };
  }
}

export async function readText(call: unknown): Promise<FileText> {
  const { input, options } = checked(TextCall, call);
  const { name, content } = attachmentOf(input, 0);
  const pages: PageLines[] = [];
  const error = await readFileText({ name, content }, { ...options, passwords: options.password }, (page) =>
    pages.push(publicPage(page)),
  );
  return { file: name, pages, ...(error && { error }) };
}

function checked<Call>(schema: z.ZodType<Call>, call: unknown): Call {
  const result = schema.safeParse(call);
  if (!result.success) throw new TypeError(z.prettifyError(result.error));
  return result.data;
}

function attachmentOf(input: string | Uint8Array, index: number, view?: Selection): Attachment {
  if (typeof input === 'string') return fileAttachment(input, view);
  return {
    type: 'attachment',
    name: `image ${index + 1}`,
    content: Buffer.from(input.buffer, input.byteOffset, input.length),
    view,
  };
}
