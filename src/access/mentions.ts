// Finds where a text may name a file. Pure: whether a file is there is for the caller to say.
import { MEDIA_EXTENSION } from '../media/file-type.ts';

export interface Excerpt {
  start: number;
  end: number;
  text: string;
}

export interface Mention {
  /** The likeliest reading. */
  span: Excerpt;
  /** `path`: it is meant as one whether or not it exists. `name`: it may be just a word. */
  kind: 'path' | 'name' | 'url';
  /** Readings that hold only if such a file exists, the longest first. A name may have spaces. */
  alternatives: Excerpt[];
  /** A path with spaces that may as well be a folder and then some words, as in `/a/Tom and Jerry.png`. */
  doubtful?: { whole: Excerpt; firstWord: string };
}

const MAX_PATH_LENGTH = 1024;
const MAX_ALTERNATIVES = 12;

const PICTURE_END = new RegExp(`(?<=[^\\s*/"'\`])${MEDIA_EXTENSION.source.replace('$', '')}(?![\\w/-]|\\.\\w)`, 'gi');
const ROOTED = /^(\/|~\/|\.\.?\/|file:\/\/)/;
const URL_START = /^(https?:\/\/|www\.|([\w-]+\.)+(com|org|net|io)\/)/i;
const AFTER_BREAK = /(?<=^|(?<!\\)[\s"'`([<{=,;:*“‘「：，、])(?![\s"'`([<{,;:*“‘「]|\/\/)/u;
/** These can be part of a name too, so they count only at the start of a word. */
const AFTER_MARK = /(?<=(?:^|\s)[@>«„¿¡])(?=\S)/u;
/** Some scripts put no space before a path or a name, and nor do dashes and table borders. */
const UNSPACED =
  /(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}（【《『。？！])(?=~?\/|\w)|(?<=[—–→|>])(?=~?\/)/u;
const START = new RegExp([AFTER_BREAK, AFTER_MARK, UNSPACED].map(({ source }) => source).join('|'), 'gu');
const SPACE = /(?<!\\)[ \t]/;
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", '`': '`', '“': '”', '‘': '’', '<': '>' };
/** Between a path and a name, these show a sentence and not one path with spaces in it. */
const PROSE = /[,;:.?!]\s|\s(a|an|and|are|as|called|for|from|has|if|in|into|is|it|me|named|of|or|the|then|to|with)\s/;

/** A few plain words at the end of a path that has a folder. */
const SHORT_TITLE = /^(~|\.\.?|\/\S+)\/[^\s/.,;:?!]+( [^\s/,;:?!]+){1,4}$/;

/** Everything that ends like the name of a picture, a document or a video. */
export function pictureMentions(text: string): Mention[] {
  const mentions: Mention[] = [];
  for (const { index, 0: extension } of text.matchAll(PICTURE_END)) {
    const end = index + extension.length;
    const reach = text.slice(Math.max(mentions.at(-1)?.span.end ?? 0, end - MAX_PATH_LENGTH), end);
    const line = reach.slice(reach.lastIndexOf('\n') + 1);
    const readings = [...line.matchAll(START)].map((start) => spanOf(text, end - line.length + start.index, end));
    const mention = choose(
      text,
      readings.filter((span) => span.text.length > extension.length),
    );
    if (mention) mentions.push(mention);
  }
  return mentions;
}

function choose(text: string, readings: Excerpt[]): Mention | undefined {
  const inWord = readings.filter((span) => !SPACE.test(span.text));
  const url = inWord.find((span) => URL_START.test(span.text));
  if (url) return { span: url, kind: 'url', alternatives: [] };
  const rooted = readings.filter((span) => ROOTED.test(span.text));
  const certain = inWord.find((span) => ROOTED.test(span.text)) ?? rooted.findLast((span) => isQuoted(text, span));
  if (certain) {
    // In `照片/a.png` the path may start before the slash.
    const longer = inWord.filter(({ start }) => start < certain.start).slice(-MAX_ALTERNATIVES);
    return { span: certain, kind: 'path', alternatives: [...longer, certain] };
  }

  const alternatives = readings.slice(-MAX_ALTERNATIVES);
  const spaced = rooted.at(-1);
  if (spaced && !PROSE.test(spaced.text)) return { span: spaced, kind: 'path', alternatives };
  const quoted = readings.findLast((span) => isQuoted(text, span) && span.text.includes('/'));
  if (quoted && !PROSE.test(quoted.text)) return { span: quoted, kind: 'path', alternatives };
  const span = inWord.find((word) => !/[=,;:([]/.test(word.text)) ?? readings.at(-1);
  const doubtful =
    spaced && SHORT_TITLE.test(spaced.text) ? { whole: spaced, firstWord: spaced.text.replace(/ .*/, '') } : undefined;
  return span && { span, kind: span.text.includes('/') ? 'path' : 'name', alternatives, doubtful };
}

function isQuoted(text: string, { start, end }: Excerpt): boolean {
  return end < text.length && CLOSING_QUOTES[text.charAt(start - 1)] === text[end];
}

const OTHER_FILE = /(?<=(["'`]))(?:\/|~\/|\.\.?\/)[^\n"'`]{1,1024}(?=\1)|(?:\\.|[^\s"'`()[\]<>{},;])+/g;
const EXTENSION = /[^./]\.[a-z]\w{0,7}$/i;

/** Every other word that could be a file, outside the spans that are `taken`, which come in order. */
export function otherMentions(text: string, taken: Excerpt[]): Mention[] {
  const gaps = [0, ...taken.map(({ end }) => end)].map((from, i) => spanOf(text, from, taken[i]?.start ?? text.length));
  return gaps.flatMap((gap) =>
    [...gap.text.matchAll(OTHER_FILE)].flatMap(({ index, 0: word }): Mention[] => {
      if (word.length > MAX_PATH_LENGTH || URL_START.test(word)) return [];
      const span = spanOf(text, gap.start + index, gap.start + index + word.replace(/[.:?!]+$/, '').length);
      const [rooted, extended] = [ROOTED.test(span.text) && /\w/.test(span.text), EXTENSION.test(span.text)];
      return rooted || extended ? [{ span, kind: rooted && extended ? 'path' : 'name', alternatives: [span] }] : [];
    }),
  );
}

function spanOf(text: string, start: number, end: number): Excerpt {
  return { start, end, text: text.slice(start, end) };
}
