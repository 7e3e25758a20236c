// The values of a column that is headed "password" or "token", in CSV or a Markdown table.
import { type Secret, type Span, spanOf } from './secret.ts';

const HEADING = /^["']?(?:\w+[ _-])?(?:(?<password>pass(?:word|wd|phrase|wort)?)|api[ _-]?key|secret|token)["']?$/i;
const MAY_HAVE_HEADING = /pass|key|secret|token/i;
const NO_VALUE = /^(?:[-:*•]*|""|\[masked .*)$/;
const MAX_HEADER_LENGTH = 2000;

export function* secretColumns(text: string): Iterable<Secret> {
  let table: { delimiter: string; kinds: (Secret['kind'] | undefined)[] } | undefined;
  for (const line of text.matchAll(/[^\r\n]+/g)) {
    const fields = table && fieldsOf(line, table.delimiter);
    if (table && fields?.length === table.kinds.length) {
      for (const [i, { value, ...span }] of fields.entries()) {
        const kind = table.kinds[i];
        if (kind && !NO_VALUE.test(value)) yield { kind, ...span };
      }
      continue;
    }
    table = undefined;
    const delimiter =
      line[0].length < MAX_HEADER_LENGTH && MAY_HAVE_HEADING.test(line[0]) && /[,;|]/.exec(line[0])?.[0];
    if (!delimiter) continue;
    const headings = fieldsOf(line, delimiter).map(({ value }) => value);
    const kinds = headings.map(kindUnder);
    // A line of code, or a row with a label and its value, has other signs than headings do.
    const isHeader = headings.every((heading) => !/\d\d|[({=:]/.test(heading)) && !/[,;]$/.test(line[0]);
    if (isHeader && kinds.some(Boolean)) table = { delimiter, kinds };
  }
}

function kindUnder(heading: string): Secret['kind'] | undefined {
  const match = HEADING.exec(heading);
  return match ? (match.groups?.password ? 'password' : 'key') : undefined;
}

function fieldsOf(line: RegExpExecArray, delimiter: string): (Span & { value: string })[] {
  const field = new RegExp(`(?<=^|[${delimiter}])(?: *"(?:[^"]|"")*" *|[^${delimiter}]*)`, 'g');
  return [...line[0].matchAll(field)].map((match) => {
    const [{ end }, value] = [spanOf(match), match[0].trim()];
    const start = line.index + end - match[0].trimStart().length;
    return { value, start, end: start + value.length };
  });
}
