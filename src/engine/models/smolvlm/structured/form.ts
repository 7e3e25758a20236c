// Answers that fit a JSON Schema. A small model writes poor JSON but answers short questions well, so the schema
// is treated as a form, and filled in one field at a time.
import { type JsonSchema, pointerTo } from '../../../../base/json-schema.ts';
import { assess, confidenceOfChoice } from '../assess.ts';
import type { Answer, FinishReason, GenerateOptions } from '../generate.ts';
import { Interview } from '../interview.ts';
import type { Model } from '../model.ts';
import type { ChatMessage } from '../prompt.ts';
import { BadRequest } from '../request.ts';
import { parseWritten } from './grammar.ts';
import { readNumber } from './numbers.ts';
import { type Shape, shapeOf, takesNull } from './shape.ts';
import { simplify } from './simplify.ts';
import {
  bareValue,
  countingQuestionFor,
  type Field,
  isDenial,
  isOpenEnded,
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
const EVEN = 0.5;
/** Longer text beside a picture is material to read, not a request. */
const MAX_REQUEST_CHARS = 200;

type Scalar = Extract<Shape, { kind: 'scalar' }>;

export async function fillForm(
  model: Model,
  turns: ChatMessage[],
  schema: JsonSchema,
  options: GenerateOptions,
): Promise<Answer> {
  const interview = new Interview(model, hasSeveralFields(schema) ? withoutRequest(turns) : turns, options);
  const form = new Form(interview);
  const text = JSON.stringify(await form.fill({ path: [], schema: simplify(schema) }));
  options.onText?.(text);
  return { text, finishReason: form.finishReason, confidence: form.confidence, ...interview.usage };
}

function hasSeveralFields(schema: JsonSchema): boolean {
  const shape = shapeOf(schema);
  return shape.kind === 'record' && Object.keys(shape.properties).length > 1;
}

/** A request that covers several fields, such as "vendor and total", makes the model mix up their questions. */
function withoutRequest(turns: ChatMessage[]): ChatMessage[] {
  const last = turns.at(-1);
  if (!last || last.parts.every((part) => typeof part === 'string')) return turns;
  const parts = last.parts.filter((part) => typeof part !== 'string' || part.length > MAX_REQUEST_CHARS);
  return turns.with(-1, { ...last, parts });
}

export class Form {
  /** `stop`, unless a value that was kept had been cut short. */
  finishReason: FinishReason = 'stop';
  /** Has no entry for an open-ended field, or for what is inside a value that was written as JSON. */
  readonly confidence: Record<string, number> = {};
  readonly #interview: Interview;

  constructor(interview: Interview) {
    this.#interview = interview;
  }

  /** Gives `undefined` for an optional field that cannot be read. */
  async fill(field: Field, isOptional = false): Promise<unknown> {
    const shape = shapeOf(field.schema);
    if (shape.kind === 'other') return this.#write(field, isOptional);
    if (shape.kind === 'list') return (await this.#list(field)).slice(0, shape.maxItems);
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

  async #list(field: Field): Promise<string[]> {
    const question = listQuestionFor(field);
    const { text, finishReason, confidence } = isOpenEnded(field)
      ? { ...(await this.#interview.ask(question)), confidence: undefined }
      : await assess(this.#interview, question);
    this.#note(finishReason);
    this.#rate(field, confidence);
    return listItems(text);
  }

  async #read(field: Field, shape: Scalar, mayBeAbsent: boolean): Promise<string | number | boolean | null> {
    if (shape.type === 'boolean') {
      const yes = await this.#interview.askWhether(yesNoQuestionFor(field));
      this.#rate(field, confidenceOfChoice(Math.max(yes, 1 - yes)));
      return yes > 0.5;
    }

    const counting = shape.type !== 'string' && countingQuestionFor(field, shape.type === 'integer');
    if (counting) {
      const { text, confidence } = await assess(this.#interview, counting);
      this.#rate(field, confidence);
      return fittingNumber(bareValue(text), shape);
    }

    const name = nameOf(field);
    const { text, probability, finishReason } = await this.#interview.ask(questionFor(field), ` The ${name} is`);
    const said = bareValue(text);
    if (mayBeAbsent && (isDenial(said) || finishReason === 'repetition')) return null;
    const { words, confidence } = isOpenEnded(field) ? { words: said } : await this.#askAgain(field, said);
    const isDoubted = probability < SURE && (confidence ?? 0) < SURE;
    if (mayBeAbsent && isDoubted && (await this.#interview.askWhether(`Is the ${name} mentioned?`)) < MENTIONED) {
      return null;
    }
    this.#rate(field, confidence);
    if (shape.type !== 'string') return finishReason === 'stop' ? fittingNumber(words, shape) : null;
    this.#note(finishReason);
    return words;
  }

  /** The first words stay if a brief answer says the same, or is itself no better than a guess. */
  async #askAgain(field: Field, said: string): Promise<{ words: string; confidence?: number }> {
    const { text, confidence } = await assess(this.#interview, questionFor(field));
    const brief = bareValue(text);
    if (said.toLowerCase().includes(brief.toLowerCase())) return { words: said, confidence };
    return confidence > EVEN && !isDenial(brief.toLowerCase())
      ? { words: brief, confidence }
      : { words: said, confidence: 0 };
  }

  /** A value that cannot be written costs only itself, unless the schema insists on it. */
  async #write(field: Field, isOptional = false): Promise<unknown> {
    const key = field.path.at(-1);
    const opening = key === undefined ? '' : ` {${JSON.stringify(key)}:`;
    const question = `${questionFor(field)} Answer in JSON.`;
    const { text, probability, finishReason } = await this.#interview.askForJson(question, opening, field.schema);
    const value = parseWritten(text);
    const isNullable = takesNull(field.schema);
    const mayBeAbsent = field.path.length > 0 && (isNullable || isOptional);
    if (value === undefined) {
      if (!mayBeAbsent) throw new BadRequest('This schema asks for more than the built-in model can write.');
      this.#note('length');
      return isNullable ? null : undefined;
    }
    // A list that had to be wound up is a guess. The other fields are whole all the same.
    if (finishReason !== 'stop' && mayBeAbsent && typeof value === 'object') this.#rate(field, 0);
    else this.#note(finishReason);
    if (typeof value !== 'object' && !isOpenEnded(field)) this.#rate(field, confidenceOfChoice(probability));
    return value;
  }

  #rate({ path }: Field, confidence: number | undefined): void {
    if (confidence !== undefined) this.confidence[path.reduce(pointerTo, '')] = confidence;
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
