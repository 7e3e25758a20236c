// Splits a model's text, as it arrives, into its answer, its reasoning and the tool calls that it wrote out.
import { CALL_TAGS, REASONING_TAGS, type ReasoningTags } from './tags.ts';

const FENCE = '```';
const TAGS = [...REASONING_TAGS.flatMap(({ open, close }) => [open, close]), ...CALL_TAGS, FENCE];
const patternOf = (...tags: string[]): RegExp =>
  new RegExp(tags.map((tag) => tag.replace(/[|[\]]/g, '\\$&')).join('|'), 'i');
const MARK = patternOf(...TAGS, '`', '\n');
const LONGEST_TAG = Math.max(...TAGS.map(({ length }) => length));
/** The characters after a tag that tell whether a sentence goes on. */
const LOOKAHEAD = 2;

/** A tag in code, in quotes or in the middle of a sentence is only spoken of, and stays in the answer. */
export class Splitter {
  /** From the first tag of a call to the end. */
  calls = '';
  /** How often the answer so far has turned out to be reasoning, which the prompt had opened. */
  restarts = 0;
  #answer = '';
  /** The answer's last characters. Reading them from the answer would copy all of it for each piece. */
  #tail = '';
  #isBlank = true;
  #pending = '';
  #reasoning?: { tags: ReasoningTags; text: string };
  #code?: '`' | typeof FENCE;
  /** Once an opening tag has been met, a closing one without its own is just text. */
  #metOpening = false;
  readonly #findsCalls: boolean;
  readonly #onAnswer: (piece: string) => void;

  constructor(findsCalls: boolean, onAnswer: (piece: string) => void = () => {}) {
    this.#findsCalls = findsCalls;
    this.#onAnswer = onAnswer;
  }

  get answer(): string {
    return this.#answer;
  }

  add(piece: string): this {
    this.#pending += piece;
    while (this.#step(false));
    return this;
  }

  /** `isWhole` says that the model ended by itself. Then a tag in its answer that it never closed was no reasoning. */
  end(isWhole: boolean): this {
    while (this.#step(true));
    const unclosed = isWhole ? (this.#reasoning?.text ?? '') : '';
    // Some models go from their reasoning straight to a call.
    const callAt = this.#findsCalls ? unclosed.search(patternOf(...CALL_TAGS)) : -1;
    if (callAt >= 0) this.calls = unclosed.slice(callAt);
    else if (!this.#isBlank) this.#say(unclosed);
    return this;
  }

  /** Gives `false` when it needs more text. */
  #step(isLast: boolean): boolean {
    if (this.calls) {
      this.calls += this.#take(this.#pending.length);
      return false;
    }
    const reasoning = this.#reasoning;
    const match = (reasoning ? patternOf(reasoning.tags.close) : MARK).exec(this.#pending);
    const undecided = isLast ? this.#pending.length : startOfPartialTag(this.#pending);
    const plain = this.#take(Math.min(match?.index ?? undecided, reasoning && match ? match.index : undecided));
    if (reasoning) reasoning.text += plain;
    else this.#say(plain);
    if (!match || match.index > plain.length) return false;

    const [mark] = match;
    if (reasoning) {
      this.#take(mark.length);
      this.#reasoning = undefined;
      return true;
    }
    if (!isLast && mark !== '\n' && this.#pending.length < mark.length + LOOKAHEAD) return false;
    this.#meet(this.#take(mark.length));
    return true;
  }

  #meet(mark: string): void {
    const tag = mark.toLowerCase();
    const opened = REASONING_TAGS.find(({ open }) => open === tag);
    const closed = REASONING_TAGS.find(({ close, isCommon }) => close === tag && !isCommon);
    if (opened && this.#opensReasoning(opened)) this.#reasoning = { tags: opened, text: mark };
    else if (closed && !this.#metOpening && !this.#isSpokenOf()) this.#restart();
    else if (this.#findsCalls && CALL_TAGS.includes(tag) && !this.#isSpokenOf()) this.calls = mark;
    else {
      this.#followCode(mark);
      this.#say(mark);
    }
    this.#metOpening ||= Boolean(opened && !opened.isCommon);
  }

  #opensReasoning({ isCommon }: ReasoningTags): boolean {
    return this.#isBlank || (!isCommon && !this.#code && /[\n.!?。] *$/.test(this.#tail));
  }

  #isSpokenOf(): boolean {
    if (this.#code || /(^|[\s:[,])["'“‘(]$/.test(this.#tail)) return true;
    return /\S +$/.test(this.#tail) && /^( \p{Ll}|[.,;:)])/u.test(this.#pending);
  }

  #followCode(mark: string): void {
    if (mark === FENCE) this.#code = this.#code === FENCE ? undefined : FENCE;
    else if (this.#code === '`' && (mark === '`' || mark === '\n')) this.#code = undefined;
    else if (mark === '`') this.#code ??= '`';
  }

  #restart(): void {
    this.restarts++;
    this.#answer = '';
    this.#tail = '';
    this.#isBlank = true;
    this.#metOpening = true;
  }

  #say(text: string): void {
    if (!text) return;
    this.#answer += text;
    this.#tail = (this.#tail + text).slice(-8);
    this.#isBlank &&= !text.trim();
    this.#onAnswer(text);
  }

  #take(length: number): string {
    const taken = this.#pending.slice(0, length);
    this.#pending = this.#pending.slice(length);
    return taken;
  }
}

/** Where the end of `text` begins to spell a tag that the next piece may finish; its length if nowhere. */
function startOfPartialTag(text: string): number {
  for (let start = Math.max(0, text.length - LONGEST_TAG); start < text.length; start++) {
    const rest = text.slice(start).toLowerCase();
    if (TAGS.some((tag) => tag.length > rest.length && tag.startsWith(rest))) return start;
  }
  return text.length;
}
