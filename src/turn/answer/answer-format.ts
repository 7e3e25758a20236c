// Answers as data: a JSON Schema, and the check that an answer fits it.

import type { ErrorObject, ValidateFunction } from 'ajv';
import { MurError, messageOf } from '../../base/errors.ts';
import { isObject, type JsonSchema } from '../../base/json-schema.ts';
import { parseJsonExactly, roundedAt } from '../../base/long-numbers.ts';
import { keywordWarning, unknownKeywordsIn } from '../../base/schema-keywords.ts';
import type { QuestionOptions } from '../question.ts';

export type Reading = { data: unknown } | { problem: string };

export class AnswerFormat {
  readonly schema: JsonSchema;
  readonly #validate: ValidateFunction;

  private constructor(schema: JsonSchema, validate: ValidateFunction) {
    this.schema = schema;
    this.#validate = validate;
  }

  /** `undefined` for a question that has no schema. */
  static async of({ schema }: QuestionOptions): Promise<AnswerFormat | undefined> {
    return schema === undefined ? undefined : AnswerFormat.compile(schema);
  }

  static async compile(schema: unknown): Promise<AnswerFormat> {
    const remedy = 'Give a JSON Schema such as {"type":"object","properties":{"total":{"type":"number"}}}.';
    if (!isObject(schema) || !KEYWORDS.some((keyword) => keyword in schema)) {
      throw new MurError('usage', 'The schema says nothing of what the answer must be.', remedy);
    }
    const { $schema: draft, ...rules } = schema;
    const { compileSchema } = await import('./validator.ts');
    try {
      return new AnswerFormat(rules, compileSchema(rules, String(draft)));
    } catch (error) {
      throw new MurError('usage', `The schema is not valid: ${messageOf(error)}.`, remedy);
    }
  }

  /** A line for each keyword that has no effect. */
  get warnings(): string[] {
    return unknownKeywordsIn(this.schema).map((keyword) => `The schema, ${keywordWarning(keyword)}`);
  }

  /** For the system prompt. Servers that enforce a schema do not always show it to the model. */
  get instruction(): string {
    const rule = 'Where the schema allows null, give null for what is absent or cannot be read.';
    return `Give your final answer as JSON alone, fitting this JSON Schema. ${rule}\n${JSON.stringify(this.schema)}`;
  }

  /** In `data`, a number that a double would round is the string of its digits. */
  read(answer: string): Reading {
    const data = jsonIn(answer);
    if (data === undefined) return { problem: 'it is not JSON' };
    if (this.#validate(data)) return { data };
    // Where the schema objects to such a string, it is judged as the number that it stands for.
    const objections = new Set(this.#validate.errors?.map(({ instancePath }) => instancePath));
    if (this.#validate(roundedAt(data, objections))) return { data };
    return { problem: (this.#validate.errors ?? []).slice(0, 3).map(describe).join('; ') };
  }
}

const KEYWORDS = ['type', 'properties', 'items', 'enum', 'const', '$ref', 'anyOf', 'oneOf', 'allOf'];

/** Models like to put JSON in a code fence, or a sentence around it. */
function jsonIn(answer: string): unknown {
  const between = (open: string, close: string): string =>
    answer.slice(answer.indexOf(open), answer.lastIndexOf(close) + 1);
  const fenced = answer.split('```')[1]?.replace(/^json/i, '') ?? '';
  const outermost = /[[{]/.exec(answer)?.[0] === '[' ? between('[', ']') : between('{', '}');
  return [answer, fenced, outermost].map(parseJsonExactly).find((data) => data !== undefined);
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const extra = params.additionalProperty ? ` such as ${params.additionalProperty}` : '';
  return `${instancePath.slice(1) || 'the answer'} ${message}${extra}`;
}
