// Answers that fit a JSON Schema. A small model writes poor JSON but answers short questions well, so the schema
// is treated as a form, and filled in one field at a time.
import type { JsonSchema } from '../../../base/json-schema.ts';
import type { Answer, FinishReason, GenerateOptions } from '../generate.ts';
import type { Model } from '../model.ts';
import type { Turn } from '../prompt.ts';
import { Interview } from './interview.ts';
import { readNumber } from './numbers.ts';
import { type Shape, shapeOf } from './shape.ts';
import { simplify } from './simplify.ts';
import {
  bareValue,
  countingQuestionFor,
  type Field,
  isDenial,
  listItems,
  listQuestionFor,
  nameOf,
  questionFor,
  yesNoQuestionFor,
} from './wording.ts';

/** A value whose every token is this likely was read, not guessed. */
const SURE = 0.8;
/** Any other is kept only if the model finds the field mentioned. It leans towards yes, so the bar is over half. */
const MENTIONED = 0.65;
/** Longer text beside a picture is material to read, not a request. */
const MAX_REQUEST_CHARS = 200;

type Scalar = Extract<Shape, { kind: 'scalar' }>;

export async function fillForm(
  model: Model,
  turns: Turn[],
  schema: JsonSchema,
  options: GenerateOptions,
): Promise<Answer> {
  const interview = new Interview(model, hasSeveralFields(schema) ? withoutRequest(turns) : turns, options);
  const form = new Form(interview);
  const text = JSON.stringify(await form.fill({ path: [], schema: simplify(schema) }));
  options.onText?.(text);
  return { text, finishReason: form.finishReason, ...interview.usage };
}

function hasSeveralFields(schema: JsonSchema): boolean {
  const shape = shapeOf(schema);
  return shape.kind === 'record' && Object.keys(shape.properties).length > 1;
}

/** A request that covers several fields, such as "vendor and total", makes the model mix up their questions. */
function withoutRequest(turns: Turn[]): Turn[] {
  const last = turns.at(-1);
  if (!last || last.parts.every((part) => typeof part === 'string')) return turns;
  const parts = last.parts.filter((part) => typeof part !== 'string' || part.length > MAX_REQUEST_CHARS);
  return turns.with(-1, { ...last, parts });
}

class Form {
  /** `stop`, unless a value that was kept had been cut short. */
  finishReason: FinishReason = 'stop';
  readonly #interview: Interview;

  constructor(interview: Interview) {
    this.#interview = interview;
  }

  /** Gives `undefined` for an optional field that cannot be read. */
  async fill(field: Field, isOptional = false): Promise<unknown> {
    const shape = shapeOf(field.schema);
    if (shape.kind === 'other') return this.#write(field);
    if (shape.kind === 'list') {
      const { text, finishReason } = await this.#interview.ask(listQuestionFor(field), '');
      this.#note(finishReason);
      return listItems(text).slice(0, shape.maxItems);
    }
    if (shape.kind === 'record') {
      const entries: [string, unknown][] = [];
      for (const [name, schema] of Object.entries(shape.properties)) {
        entries.push([name, await this.fill({ path: [...field.path, name], schema }, !shape.required.includes(name))]);
      }
      return Object.fromEntries(entries);
    }

    const value = await this.#read(field, shape, shape.nullable || isOptional);
    if (value !== null || shape.nullable) return value;
    return isOptional ? undefined : this.#write(field);
  }

  async #read(field: Field, shape: Scalar, mayBeAbsent: boolean): Promise<string | number | boolean | null> {
    if (shape.type === 'boolean') return (await this.#interview.askWhether(yesNoQuestionFor(field))) > 0.5;

    const counting = shape.type !== 'string' && countingQuestionFor(field, shape.type === 'integer');
    if (counting) return fittingNumber(bareValue((await this.#interview.ask(counting, '')).text), shape);

    const name = nameOf(field);
    const { text, confidence, finishReason } = await this.#interview.ask(questionFor(field), ` The ${name} is`);
    const words = bareValue(text);
    if (mayBeAbsent) {
      if (isDenial(words) || finishReason === 'repetition') return null;
      if (confidence < SURE && (await this.#interview.askWhether(`Is the ${name} mentioned?`)) < MENTIONED) return null;
    }
    if (shape.type !== 'string') return finishReason === 'stop' ? fittingNumber(words, shape) : null;
    this.#note(finishReason);
    return words;
  }

  async #write(field: Field): Promise<unknown> {
    const key = field.path.at(-1);
    const opening = key === undefined ? '' : ` {${JSON.stringify(key)}:`;
    const question = `${questionFor(field)} Answer in JSON.`;
    const { value, finishReason } = await this.#interview.askForJson(question, opening, field.schema);
    this.#note(finishReason);
    return value;
  }

  #note(finishReason: FinishReason): void {
    if (finishReason !== 'stop') this.finishReason = finishReason;
  }
}

function fittingNumber(words: string, { type, minimum, maximum }: Scalar): number | null {
  const value = readNumber(words);
  if (value === null || value < minimum || value > maximum) return null;
  return type === 'number' || Number.isInteger(value) ? value : null;
}
