// Fields for a small model. The print settles what it can, the model is asked the rest, and the two are joined.
import { isObject, type JsonSchema, pointerTo } from '../../base/json-schema.ts';
import { parseJsonExactly } from '../../base/long-numbers.ts';
import { checkAnswer } from '../../extract/check.ts';
import type { ParsedDocument } from '../../extract/document.ts';
import { doubtText } from '../../extract/doubt.ts';
import { doubtAfter, followText, type Settled, settledFields } from '../../extract/follow.ts';
import type { Evidence } from '../../extract/result.ts';
import type { Traits } from '../../models/capabilities/providers.ts';
import { type Sifted, withoutUnsure } from '../decline/values.ts';

/** One tile of the built-in model, which takes a fifth of the time of its largest picture. */
const LOW_DETAIL: Partial<Traits> = { maxEdge: 512, lowDetail: true };

export class Form {
  /** What the model is asked. */
  readonly schema: JsonSchema;
  /** Set when the print settles every field, so that the model need only glance at the picture. */
  readonly limits?: Partial<Traits>;
  /** The print of every page settles every field, so nothing depends on what the model is shown. */
  readonly isAllFromText: boolean;
  readonly #whole: JsonSchema;
  readonly #documents: ParsedDocument[];
  readonly #isUnread: boolean;
  readonly #settled: Map<string, Settled>;

  /** `isUnread`: some print could not be read, so a value that is not in `documents` may still be printed. */
  constructor(
    schema: JsonSchema,
    documents: ParsedDocument[],
    { isUnread, isWhole }: { isUnread: boolean; isWhole?: boolean },
  ) {
    this.#isUnread = isUnread;
    this.#whole = schema;
    this.#documents = documents;
    this.#settled = settledFields(schema, isUnread ? [] : documents);
    const fields = Object.entries(isObject(schema.properties) ? schema.properties : {});
    const open = fields.filter(([key]) => !this.#settled.has(key));
    const doubtful = fields.filter(([key]) => this.#settled.get(key)?.doubt);
    // The model always looks, as the receipt says. With nothing left open, it gives a second opinion on one field.
    const asked = open.length || doubtful.length ? [...open, ...doubtful] : fields.slice(0, 1);
    const required = [schema.required].flat().filter((name) => asked.some(([key]) => key === name));
    this.schema = this.#settled.size ? { ...schema, properties: Object.fromEntries(asked), required } : schema;
    this.limits = this.#settled.size && !open.length ? LOW_DETAIL : undefined;
    this.isAllFromText = Boolean(isWhole && this.limits);
  }

  /** The whole answer as JSON, from the model's part of it. */
  complete(said: string): string {
    const data = parseJsonExactly(said);
    if (data === undefined || this.#isUnread) return said;
    const followed = followText(data, this.schema, this.#documents);
    if (!this.#settled.size || !isObject(followed)) return JSON.stringify(followed);
    const keys = Object.keys(this.#whole.properties ?? {});
    return JSON.stringify(
      Object.fromEntries(keys.map((key) => [key, (this.#settled.get(key) ?? { value: followed[key] }).value])),
    );
  }

  /** The completed answer with its evidence, and without the model's own values that it is unsure of. */
  checked(data: unknown, said: string, confidence: Record<string, number> = {}): Sifted {
    const settled = [...this.#settled.keys()].map((key) => pointerTo('', key));
    const own = Object.entries(confidence).filter(([pointer]) => !settled.includes(pointer));
    return withoutUnsure({ data, evidence: this.#evidenceFor(data, said) }, this.#whole, Object.fromEntries(own));
  }

  /** A value that was taken from the print is of course found there, so the doubts of choosing it are added. */
  #evidenceFor(data: unknown, said: string): Evidence {
    const opinions = parseJsonExactly(said);
    const evidence = checkAnswer(data, this.#whole, this.#documents);
    for (const [key, settled] of this.#settled) {
      const doubt = isObject(opinions) && opinions[key] ? doubtAfter(settled, opinions[key]) : settled.doubt;
      const pointer = pointerTo('', key);
      const entry = evidence[pointer];
      if (doubt && entry?.status === 'found')
        evidence[pointer] = { ...entry, status: 'doubtful', detail: doubtText(doubt) };
    }
    return evidence;
  }
}
