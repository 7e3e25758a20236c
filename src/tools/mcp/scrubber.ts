// Takes base64 out of an MCP result's text. A picture that the result does not hold already becomes one of its own.
import { formatBytes } from '../../base/format.ts';
import { isObject } from '../../base/json-schema.ts';
import { parseJson } from '../../base/text.ts';
import { replacePasted } from '../../media/base64.ts';
import { isPicture, sniff } from '../../media/file-type.ts';

const MAX_SHORT_COPY = 256;
/** Not `{n,}`, which overflows the stack on some megabytes. */
const BASE64_RUN = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{200}[A-Za-z0-9+/]*=*/g;
/** Also as a string literal escapes it, or in the alphabet for URLs. */
const RESPELT_RUN = /(?<![\w+/\\-])[\w+/\\-]{200}[\w+/\\-]*=*/g;
/** A run that is no picture and is shorter may be a token that the model needs. */
const MAX_OTHER_RUN = 2000;
const MIN_COPY = 32;
const COPY = '[base64 taken out]';

/** The text comes first, then the pictures that were found in it. */
type Scrubbed = { text: string } | { content: Buffer };

export class Scrubber {
  /** The result's base64, as its blocks spell it. Comparing is much quicker than decoding. */
  readonly #spelt: string[];
  readonly #known: Buffer[];
  readonly #found: Scrubbed[] = [];

  /** Both are of the result's own blocks: their base64, and the pictures decoded from it. */
  constructor(spelt: string[], known: Buffer[]) {
    this.#spelt = spelt.filter(({ length }) => length >= MIN_COPY);
    this.#known = [...known];
  }

  ofText(written: string): Scrubbed[] {
    // In JSON, the line breaks and slashes of base64 may be escaped.
    const json = written.includes('\\') ? parseJson(written) : undefined;
    if (!isObject(json) && !Array.isArray(json)) return [{ text: this.#scrub(written) }, ...this.#found.splice(0)];
    const { text, changed } = this.#walk(json);
    return [{ text: changed ? text : written }, ...this.#found.splice(0)];
  }

  ofJson(json: unknown): Scrubbed[] {
    return [{ text: this.#walk(json).text }, ...this.#found.splice(0)];
  }

  #walk(json: unknown): { text: string; changed: boolean } {
    let changed = false;
    const scrubbing = (_: string, value: unknown): unknown => {
      const scrubbed = typeof value === 'string' ? this.#scrub(value) : value;
      changed ||= scrubbed !== value;
      return scrubbed;
    };
    try {
      return { text: JSON.stringify(json, scrubbing), changed };
    } catch {
      return { text: '[JSON was left out, since it is nested too deeply.]', changed: true };
    }
  }

  #scrub(written: string): string {
    if (this.#spelt.includes(written)) return COPY;
    // Short base64 is not recognised by the patterns below, so its exact copies are replaced.
    const short = this.#spelt
      .filter(({ length }) => length <= MAX_SHORT_COPY)
      .flatMap((it) => [it, it.replace(/.{76}(?!$)/g, '$&\n')]);
    const rest = short
      .reduce((it, copy) => it.replaceAll(copy, COPY), written)
      .replace(RESPELT_RUN, (run) => this.#takeRespelt(run));
    return replacePasted(rest, (base64) => this.#take(Buffer.from(base64, 'base64'))).replace(BASE64_RUN, (run) => {
      const bytes = Buffer.from(run, 'base64');
      if (isPicture(sniff(bytes)) || this.#isKnown(bytes)) return this.#take(bytes);
      return run.length > MAX_OTHER_RUN && /\d/.test(run) ? `[${formatBytes(bytes.length)} of base64 left out]` : run;
    });
  }

  #takeRespelt(run: string): string {
    if (!run.includes('\\') && /[+/]/.test(run)) return run;
    const base64 = run.replace(/\\+(?:[rn]|u([\da-fA-F]{4}))?/g, (_, code?: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : '',
    );
    const bytes = Buffer.from(base64, 'base64');
    return isPicture(sniff(bytes)) ? this.#take(bytes) : run;
  }

  #take(bytes: Buffer): string {
    if (!this.#isKnown(bytes)) {
      this.#known.push(bytes);
      this.#found.push({ content: bytes });
    }
    return COPY;
  }

  #isKnown(bytes: Buffer): boolean {
    return this.#known.some((known) => known.equals(bytes));
  }
}
