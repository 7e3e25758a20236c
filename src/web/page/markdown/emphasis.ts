// Which stars and underscores are emphasis. CommonMark's rules take those of `src/*` and `=A1*$B$2*C1`, and leave
// those of `**合计：**45元`.

export interface Emphasis {
  type: 'em' | 'strong';
  raw: string;
  text: string;
}

/** Code and the address of a link are matched to be passed over. */
const RUNS = /(`+)[^`]+\1|\]\([^\s)]*\)|\*+|_+/g;
const MAX_RUN = 3;
/** Emphasis is never nested deeper, and a text of a thousand open stars would take seconds. */
const MAX_OPEN = 6;
/** How much of the text on either side of a run is looked at. */
const REACH = 40;

/** The start of a word, with the brackets that open it. */
const WORD_START = /(?:^|[\s>]|[^\p{ASCII}\p{L}\p{N}])[([*_~]*$/u;
/** Bold also starts in a quote, after a colon or a slash, and anywhere in a script that sets no spaces. */
const BOLD_START = /(?:["':,/(-]|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー])$/u;
/** In `ls -l *report*` the stars are wildcards. */
const COMMAND = /(?:\b(?:ls|rm|cp|mv|du|grep|dir|del|chmod)(?: -\S+)*| -i?(?:name|path)) $/;

/** `before` is the text that leads up to `source`. */
export function emphasisAt(source: string, before: string): Emphasis | undefined {
  const [opener] = /^(?:\*+|_+)/.exec(source) ?? [];
  if (!opener || !opens(opener, before.slice(-REACH), source.slice(opener.length))) return undefined;
  let open = opener.length;
  for (const { 0: run, index } of source.matchAll(RUNS)) {
    if (!index || run[0] !== opener[0]) continue;
    const end = index + run.length;
    const sides = [source.slice(Math.max(0, index - REACH), index), source.slice(end, end + REACH)] as const;
    // Half of a `**` closes nothing, as in `**a 5* hotel**`.
    const isHalf = run.length === 1 && open === 2 && opener.length === 2;
    if (!isHalf && closes(run, ...sides)) open -= run.length;
    else if (opens(run, ...sides)) open += run.length;
    if (open > MAX_OPEN) break;
    if (open > 0) continue;
    const width = Math.min(opener.length, run.length) === 2 ? 2 : 1;
    const [raw, text] = [source.slice(0, end), source.slice(width, end - width)];
    return open || isName(raw) ? undefined : { type: width === 2 ? 'strong' : 'em', raw, text };
  }
  return undefined;
}

function opens(run: string, before: string, after: string): boolean {
  if (run.length > MAX_RUN || before.endsWith(run.charAt(0)) || COMMAND.test(before)) return false;
  if (!isBold(run)) return WORD_START.test(before) && /^[^\s.,;:/\\)\]}=|'-]/.test(after);
  if (WORD_START.test(before)) return /^(?![\s,;)，。、]|\/\*)./.test(after);
  return BOLD_START.test(before) && /^[^\s.,;:/\\)"'，。、）-]/.test(after);
}

function closes(run: string, before: string, after: string): boolean {
  if (/\s$/.test(before)) return false;
  // `x**2` is a power, and `src/**/a.ts` a pattern.
  if (isBold(run))
    return (
      !(/[a-z\d)]$/i.test(before) && /^[\d.]+(?![\d.\p{L}])/u.test(after)) && !/\/\n\//.test(`${before}\n${after}`)
    );
  return !/[/\\(=-]$/.test(before) && !/^(?:[\p{L}\p{N}$({/\\]|[.-]\w)/u.test(after);
}

function isBold(run: string): boolean {
  return run.startsWith('**');
}

/** Such as `__init__`, `_site/new_`, or a path that starts with a wildcard. */
function isName(raw: string): boolean {
  return /^__\w+__$|^_[^\s_]+(?:[/\\]|_[\p{L}\d])|^\*+\/(?:.*\s|.*\/\*+$)/su.test(raw);
}
