// Markdown as models write it. Where its rules would swallow something that was meant to be read, the text wins.
import { Marked, type Token, type TokenizerExtension, type Tokens } from 'marked';

export interface MathToken extends Tokens.Generic {
  type: 'math';
  tex: string;
  isDisplay: boolean;
}

const DISPLAY_MATH = /^(?:\$\$([^$]+)\$\$|\\\[([\s\S]+?)\\\])/;
/** `$5 and $10` are prices: a formula has no space inside its dollars, and no digit after them. */
const INLINE_MATH = /^(?:\\\((.+?)\\\)|\$(?!\s)((?:\\.|[^$\\\n])+)(?<!\s)\$(?!\d))/;
const MATH_BLOCK_START = /\n(?:\$\$|\\\[)\n/;
const LOOKS_LIKE_TEX = /[\\^_=<>]|^[a-z](?![a-z]{2})/i;

function mathAt(source: string, forms: RegExp[]): MathToken | undefined {
  for (const form of forms) {
    const [raw, first, second] = form.exec(source) ?? [];
    const tex = first ?? second;
    const isDisplay = form === DISPLAY_MATH;
    if (raw && tex && (isDisplay || first || LOOKS_LIKE_TEX.test(tex))) return { type: 'math', raw, tex, isDisplay };
  }
  return undefined;
}

const extensions: TokenizerExtension[] = [
  // As a block too, since a line of a formula may look like a list or a heading's underline.
  {
    name: 'math',
    level: 'block',
    start: (source) => MATH_BLOCK_START.exec(source)?.index,
    tokenizer: (source) => mathAt(source, [DISPLAY_MATH]),
  },
  {
    name: 'math',
    level: 'inline',
    start: (source) => /\$|\\[[(]/.exec(source)?.index,
    tokenizer: (source) => mathAt(source, [DISPLAY_MATH, INLINE_MATH]),
  },
  // In `2*3*4` and `x**2 + y**2` the stars are operators.
  {
    name: 'operator',
    level: 'inline',
    tokenizer: (source, before) => {
      const [raw] = /^\*+(?=[\w(])/.exec(source) ?? [];
      return raw && /[a-z\d)\]]$/i.test(before.at(-1)?.raw ?? '') ? { type: 'escape', raw, text: raw } : undefined;
    },
  },
  // `__init__` is a name.
  {
    name: 'identifier',
    level: 'inline',
    tokenizer: (source) => {
      const [raw] = /^__[a-z\d]+__/.exec(source) ?? [];
      return raw ? { type: 'escape', raw, text: raw } : undefined;
    },
  },
];

/** Each gives `false` to let the usual rule apply, and `undefined` to rule it out. */
const marked = new Marked({
  gfm: true,
  breaks: true,
  extensions,
  tokenizer: {
    // `[Total]: 45.00` would define a link, and show nothing.
    def: () => undefined,
    // `20~25°C and 10~15°C` are ranges.
    del: (source) => (source.startsWith('~~') ? false : undefined),
    // A formula's `=` on a line of its own underlines no heading.
    lheading(source) {
      return MATH_BLOCK_START.test(this.rules.block.lheading.exec(source)?.[0] ?? '') ? undefined : false;
    },
    table(source) {
      const [head = '', , ...rows] = this.rules.block.table.exec(source)?.[0].split('\n') ?? [];
      // The cells beyond the head's would be dropped.
      return rows.some((row) => cellsIn(row) > cellsIn(head)) ? undefined : false;
    },
  },
});

function cellsIn(row: string): number {
  return row.replace(/^\s*\||[\s|]*$/g, '').split(/(?<!\\)\|/).length;
}

export function lex(text: string): Token[] {
  return marked.lexer(text);
}
