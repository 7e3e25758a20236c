// Fields for a small model. The text settles what it can, the model is asked the rest, and the two are joined.
import { isObject, type JsonSchema, pointerTo } from '../../base/json-schema.ts';
import { parseJsonExactly } from '../../base/long-numbers.ts';
import { checkAnswer } from '../../extract/decide.ts';
import type { DocumentPage, ParsedDocument } from '../../extract/document.ts';
import { doubtText } from '../../extract/doubt.ts';
import { followText } from '../../extract/follow.ts';
import { proposedLists } from '../../extract/list-fields.ts';
import type { ListRow } from '../../extract/lists/index.ts';
import type { Opinion, Settled } from '../../extract/proposal.ts';
import type { Evidence } from '../../extract/result.ts';
import { isSeller, type Proposed, proposedFields, settle } from '../../extract/settle.ts';
import type { Traits } from '../../models/capabilities/providers.ts';
import { type Sifted, withoutUnsure } from '../decline/values.ts';

/** One tile of the built-in model, which takes a fifth of the time of its largest picture. */
export const LOW_DETAIL: Partial<Traits> = { maxEdge: 512, lowDetail: true };

/** The model's part of the answer. */
export interface Said {
  json: string;
  /** By the pointer of each value. */
  confidence?: Record<string, number>;
  /** The name that it read in the letterhead. */
  seller?: Opinion;
}

export class Form {
  /** What the model is asked. */
  readonly schema: JsonSchema;
  /** Set when the text proposes every field, so that the model needs the picture only in low detail. */
  readonly limits?: Partial<Traits>;
  /** The text of every page proposes every field, so no value is missing for want of a picture. */
  readonly isAllFromText: boolean;
  /** Set when the text leaves the seller in doubt. The model is then shown this page's letterhead. */
  readonly pageOfUnsureSeller?: DocumentPage;
  readonly #whole: JsonSchema;
  readonly #documents: ParsedDocument[];
  readonly #isUnread: boolean;
  readonly #proposed: Map<string, Proposed>;
  readonly #lists: Map<string, ListRow[]>;

  /** `isUnread`: some text could not be read, so a value that is not in `documents` may still be printed. */
  constructor(
    schema: JsonSchema,
    documents: ParsedDocument[],
    { isUnread, isWhole }: { isUnread: boolean; isWhole?: boolean },
  ) {
    this.#isUnread = isUnread;
    this.#whole = schema;
    this.#documents = documents;
    this.#proposed = proposedFields(schema, documents, isUnread);
    this.#lists = proposedLists(schema, documents);
    const all = Object.entries(isObject(schema.properties) ? schema.properties : {});
    const fields = all.filter(([key]) => !this.#lists.has(key));
    const isAnyFromText = this.#proposed.size + this.#lists.size > 0;
    const [first = ''] = fields[0] ?? all[0] ?? [];
    // Where its opinion would change nothing, as of a list or a seller, the model gets its quickest question.
    const token = fields[0] && !isSeller(this.#proposed.get(first)) ? fields[0] : [first, { type: 'boolean' }];
    const open = fields.filter(([key]) => !this.#proposed.has(key));
    const unsure = new Map([...this.#proposed].filter(([, { doubt, candidates }]) => doubt && candidates.length));
    const doubtful = fields.filter(([key]) => unsure.has(key) && !isSeller(unsure.get(key)));
    this.pageOfUnsureSeller = [...unsure.values()].some(isSeller) ? documents[0]?.pages[0] : undefined;
    // The model always looks, as the receipt says. With nothing left open, it is asked about one field.
    const asked = open.length || doubtful.length ? [...open, ...doubtful] : [token];
    const required = [schema.required].flat().filter((name) => asked.some(([key]) => key === name));
    this.schema = isAnyFromText ? { ...schema, properties: Object.fromEntries(asked), required } : schema;
    this.limits = isAnyFromText && !open.length ? LOW_DETAIL : undefined;
    this.isAllFromText = Boolean(isWhole && this.limits);
  }

  /** The whole answer as JSON. */
  complete(said: Said): string {
    const data = parseJsonExactly(said.json);
    if (data === undefined || (this.#isUnread && this.schema === this.#whole)) return said.json;
    const followed = this.#isUnread ? data : followText(data, this.schema, this.#documents);
    if (this.schema === this.#whole || !isObject(followed)) return JSON.stringify(followed);
    const settled = this.#settle(said);
    const keys = Object.keys(this.#whole.properties ?? {});
    return JSON.stringify(
      Object.fromEntries(
        keys.map((key) => [key, this.#lists.get(key) ?? (settled.get(key) ?? { value: followed[key] }).value]),
      ),
    );
  }

  /** The completed answer with its evidence, and without the model's own values that it is unsure of. */
  checked(data: unknown, said: Said): Sifted {
    const settled = [...this.#proposed.keys(), ...this.#lists.keys()].map((key) => pointerTo('', key));
    const own = Object.entries(said.confidence ?? {}).filter(([pointer]) => !settled.includes(pointer));
    return withoutUnsure({ data, evidence: this.#evidenceFor(data, said) }, this.#whole, Object.fromEntries(own));
  }

  #settle({ json, confidence = {}, seller }: Said): Map<string, Settled> {
    const data = parseJsonExactly(json);
    const opinions = isObject(data) ? data : {};
    return new Map(
      [...this.#proposed].map(([key, proposed]) => [
        key,
        settle(
          proposed,
          isSeller(proposed) ? seller : { value: opinions[key], confidence: confidence[pointerTo('', key)] },
        ),
      ]),
    );
  }

  /** A value that was taken from the text is of course found there, so the doubts of choosing it are added. */
  #evidenceFor(data: unknown, said: Said): Evidence {
    const evidence = checkAnswer(data, this.#whole, this.#documents);
    for (const [key, { doubt }] of this.#settle(said)) {
      const pointer = pointerTo('', key);
      const entry = evidence[pointer];
      if (doubt && entry && (!entry.detail || doubt.kind === 'disputed'))
        evidence[pointer] = { ...entry, status: 'doubtful', detail: doubtText(doubt) };
    }
    return evidence;
  }
}
