// The library. Importing it loads nothing else; the first call does.

import type { Region } from './image/geometry.ts';
import type { LookResult, PreparedImage } from './look/result.ts';
import type { FileText } from './text/result.ts';

export type { Output } from './media/output.ts';
export type { Receipt } from './media/receipt.ts';
export type { AnswerSource, SearchReport } from './search/result.ts';
export type { FileText, LookResult, PreparedImage, Region };

/** The part of a file to use. Without these, all of it. */
export interface SelectionOptions {
  /** Such as `'2-4,9'`, `3` or `[2, 9]`. */
  pages?: string | number | readonly number[];
  /** The part to cut from the upright original. */
  region?: Region;
  /** Of a video: a moment such as `12.5` or `'1:05'`, or a stretch such as `'10-20'`. */
  at?: string | number;
}

export interface PasswordOptions {
  /** Of a locked PDF: the password itself, or several to try. It is never stored. */
  password?: string | readonly string[];
}

export interface PrepareOptions extends Omit<SelectionOptions, 'pages'>, PasswordOptions {
  /** Whose limits to meet. Without it, the result is one that every server takes. */
  provider?: 'anthropic' | 'openai' | 'gemini' | 'ollama' | 'local' | 'embedded';
  /** In pixels, at least 64. The default is 2000, and 1024 for `embedded`. */
  maxEdge?: number;
  /** A page or frame, from 1. */
  page?: number;
}

export interface LookOptions extends SelectionOptions, PasswordOptions {
  /** A key in models.yaml. Without it, the default model answers. */
  model?: string;
  /** A JSON Schema that the answer must fit. */
  schema?: object;
  /** Find each value in the text, and mark those that are not there. Without a schema, this gives `sources`. */
  evidence?: boolean;
  /** How to read `03/04/2024` where the document does not show it. */
  dateOrder?: 'dmy' | 'mdy';
  /** Mask keys, passwords, card numbers and other secrets before the model gets anything. */
  redact?: boolean;
  /** A folder for the pictures that the model puts into its answer. Each of `outputs` then has its `path`. */
  outputs?: string;
  /** Ends the call with the error `canceled`. */
  signal?: AbortSignal;
}

export interface TextOptions extends SelectionOptions, PasswordOptions {
  /** Ends the call with the error `canceled`. */
  signal?: AbortSignal;
}

/** A path, or the bytes of a file. */
type Input = string | Uint8Array;

/**
 * Makes a picture fit to send to a model: upright, in sRGB, without metadata, and within the provider's limits.
 * A bad picture gives no images and a withheld receipt. Only wrong arguments throw.
 */
export async function prepareImage(input: Input, options: PrepareOptions = {}): Promise<PreparedImage> {
  return (await import('./library/library.ts')).prepareImage({ input, options });
}

/** Asks a model about files, or a folder. A failure gives `error` in place of `answer`. Only wrong arguments throw. */
export function look(
  question: string,
  inputs: Input | readonly Input[],
  options?: LookOptions & { schema?: undefined },
): Promise<LookResult<string>>;
export function look<Answer = unknown>(
  question: string,
  inputs: Input | readonly Input[],
  options: LookOptions,
): Promise<LookResult<Answer>>;
export async function look(
  question: string,
  inputs: Input | readonly Input[],
  options: LookOptions = {},
): Promise<LookResult> {
  return (await import('./library/library.ts')).look({ question, inputs: [inputs].flat(), options });
}

/** The text of a picture or a document, as lines with boxes. A failure gives `error`. Only wrong arguments throw. */
export async function readText(input: Input, options: TextOptions = {}): Promise<FileText> {
  return (await import('./library/library.ts')).readText({ input, options });
}
