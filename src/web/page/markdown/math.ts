// Tells a formula from text with the same marks: `=SUM($B2:$D2)`, `PATH=$HOME/bin:$PATH`, `\[Submit\]`.
import type { Tokens } from 'marked';

export interface MathToken extends Tokens.Generic {
  type: 'math';
  tex: string;
  isDisplay: boolean;
}

interface Form {
  pattern: RegExp;
  isDisplay: boolean;
  /** What the TeX must have, since the marks alone also mean something else. */
  sign: RegExp;
}

const FORMS: Form[] = [
  { pattern: /^\$\$([^$]+)\$\$/, isDisplay: true, sign: /[a-z\d]/i },
  { pattern: /^\\\[([\s\S]+?)\\\]/, isDisplay: true, sign: /[\\^_=<>+]|^\s+\w/ },
  { pattern: /^\\\((.+?)\\\)/, isDisplay: false, sign: /[a-z\d]/i },
  // `$5 and $10` are prices: a formula has no space inside its dollars.
  {
    pattern: /^\$(?!\s)((?:\\.|[^$\\\n])+)(?<!\s)\$/,
    isDisplay: false,
    sign: /[\\^_=<>]|^[a-z](?![a-z]{2})/i,
  },
];

/** Next to these, a mark belongs to a cell's address, a variable, a path or a pattern. */
const GLUED_BEFORE = /[\w\\$^'"=]$|\w[/.]$|\b[a-z]:$/i;
const GLUED_AFTER = /^(?!th\b)[\w\\${(@#]/;
/** No formula starts or ends like this, but what lies between two variables does. */
const CUT_OFF = /^\s*(?:[>&;/,)^*]|\.\D|\| )|(?<!\\)(?:["`]|\\[[(])|(?<!\\)[:/("&{_^]\s*$|^\S*(?<![\\^])[=,;.*-]$/;
const COMMAND = /\\[a-z]{2}/i;
const POWER_OR_EQUATION = /\^[\w{]| = /;
/** This is TeX even inside a word: `m$^2$`, `CO$_2$`, `5$\times$3`. */
const SYMBOL = /^(?:\^?\\[a-z]{2,}|[\^_]\{?\d+\}?)$/;
const WORD = /[a-z]{4}|\w [a-z]{2,} \w|[^\P{L}\p{sc=Latin}\p{sc=Greek}]/iu;

/** `before` is the text that leads up to `source`. */
export function mathAt(source: string, before = ''): MathToken | undefined {
  for (const { pattern, isDisplay, sign } of FORMS) {
    const [raw, tex] = pattern.exec(source) ?? [];
    if (!raw || !tex) continue;
    const isFenced = /^[ \t]*\n[\s\S]*\n[ \t]*$/.test(tex);
    const isGlued = GLUED_BEFORE.test(before) || GLUED_AFTER.test(source.slice(raw.length));
    const isMath = isFenced || SYMBOL.test(tex) || (!isGlued && sign.test(tex) && looksLikeTex(tex));
    if (isMath) return { type: 'math', raw, tex, isDisplay };
  }
  return undefined;
}

function looksLikeTex(tex: string): boolean {
  const outsideBraces = tex.replace(/(?<=[\w^}])\{[^{}]*\}/g, '0');
  if (CUT_OFF.test(outsideBraces)) return false;
  return COMMAND.test(tex) || (isBalanced(tex) && (POWER_OR_EQUATION.test(tex) || !WORD.test(outsideBraces)));
}

/** Any bracket closes any other, as in the interval `[0, 1)`. */
function isBalanced(tex: string): boolean {
  let depth = 0;
  for (const [bracket] of tex.matchAll(/[()[\]{}]/g)) {
    depth += '([{'.includes(bracket) ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}
