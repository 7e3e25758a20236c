// Markdown as models write it. Where its rules would swallow something that was meant to be read, the text wins.
import { Marked, type Token, type TokenizerExtension, type Tokens } from 'marked';
import { emphasisAt } from './emphasis.ts';
import { mathAt } from './math.ts';

const MATH_BLOCK_START = /\n(?:\$\$|\\\[)\n/;
/** How many tokens back a rule looks. */
const LOOK_BACK = 12;

const extensions: TokenizerExtension[] = [
  // As a block too, since a line of a formula may look like a list or a heading's underline.
  {
    name: 'math',
    level: 'block',
    start: (source) => MATH_BLOCK_START.exec(source)?.index,
    tokenizer: (source) => {
      const math = mathAt(source);
      return math?.isDisplay ? math : undefined;
    },
  },
  {
    name: 'math',
    level: 'inline',
    start: (source) => /\$|\\[[(]/.exec(source)?.index,
    tokenizer: (source, before) => mathAt(source, textOf(before)) ?? escapeAt(source, textOf(before)),
  },
  {
    name: 'emphasis',
    level: 'inline',
    tokenizer(source, before) {
      const emphasis = emphasisAt(source, textOf(before));
      return emphasis && { ...emphasis, tokens: this.lexer.inlineTokens(emphasis.text) };
    },
  },
  // `handlers[0](event)` is a call, and no link.
  {
    name: 'index',
    level: 'inline',
    tokenizer: (source, before) =>
      /^\[[^\]]*\]\((?!https?:)/.test(source) && /[\w)\]]$/.test(textOf(before)) ? escaped('[') : undefined,
  },
];

function textOf(tokens: Token[]): string {
  return tokens
    .slice(-LOOK_BACK)
    .map(({ raw }) => raw)
    .join('');
}

/**
 * A backslash stays, as in `C:\Users\bob\.ssh` and `find -exec rm {} \;`. It goes only where it can be nothing but
 * Markdown's: around `\*a phrase\*`, and in a price outside a shell's quotes.
 */
function escapeAt(source: string, before: string): Tokens.Escape | undefined {
  const [pair] = /^\\[!-/:-@[-`{-~]/.exec(source) ?? [];
  if (!pair) return undefined;
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const isQuoted = /["']/.test(line.replace(/\b'\b/g, '').replace(/"[^"]*"|'[^']*'/g, ''));
  const [plain] = /^\\\$(?=\d)|^\\([*_])\p{L}[\p{L} ]*\\\1(?![\w\\]|\.\w)/u.exec(source) ?? [];
  return plain && /(?:^|[\s(])$/.test(before) && !isQuoted ? escaped(plain, plain.replaceAll('\\', '')) : escaped(pair);
}

function escaped(raw: string, text = raw): Tokens.Escape {
  return { type: 'escape', raw, text };
}

/** Each gives `false` to let the usual rule apply, and `undefined` to rule it out. */
const marked = new Marked({
  gfm: true,
  breaks: true,
  extensions,
  tokenizer: {
    emStrong: () => undefined,
    // A command goes on in the next line after a backslash.
    br: (source) => (source.startsWith('\\') ? undefined : false),
    // A link would take the backslashes out of a path.
    link: (source) => (/^!?\[[^\]]*\]\((?!https?:)[^)]*\\/.test(source) ? undefined : false),
    // `vector<std::string>` has no address.
    autolink: (source) => (/^<(?:https?:|mailto:|[^\s:>]+@)/i.test(source) ? false : undefined),
    // `* * * * * backup.sh` is a line of a crontab.
    list: (source) => (/^\*(?: [\d*][\d*/,-]*){4} /.test(source) ? undefined : false),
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
