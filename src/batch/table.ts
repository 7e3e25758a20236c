// The results of many questions as text: a JSON line or a CSV row each, written and read back.

import { isObject } from '../base/json-schema.ts';
import { jsonLine, parseJson } from '../base/text.ts';
import type { LookResult } from '../look/result.ts';
import type { AnswerFormat } from '../turn/answer/answer-format.ts';

export interface Row {
  file: string;
  answered: boolean;
  /** With its line ending. */
  text: string;
}

export interface Table {
  header(): string;
  row(file: string, result: LookResult): Row;
  /** Leaves out a last row that a crash cut short. Throws, with the cause alone, on text that is not such a table. */
  read(text: string): Row[];
}

export function jsonLinesTable(format: AnswerFormat | undefined): Table {
  const fits = (answer: unknown): boolean =>
    format ? 'data' in format.read(JSON.stringify(answer)) : typeof answer === 'string';
  return {
    header: () => '',
    row(file, result) {
      const { answer, images, error } = result;
      const notices = result.error ? undefined : result.notices;
      return { file, answered: !error, text: jsonLine({ file, answer, images, notices, error }) };
    },
    read(text) {
      const lines = text.split('\n');
      return lines.flatMap((line, i) => {
        const row = parseJson(line);
        const torn = row === undefined && i === lines.length - 1 && '{"file":'.startsWith(line.slice(0, 8));
        if (torn || !line.trim()) return [];
        if (!isObject(row) || typeof row.file !== 'string') {
          throw new Error(`line ${i + 1} is not a result of mur look --each`);
        }
        const answered = !row.error && row.answer !== undefined;
        if (answered && !fits(row.answer)) {
          throw new Error(`the answer on line ${i + 1} has other fields than this run asks for`);
        }
        return [{ file: row.file, answered, text: `${line.trimEnd()}\n` }];
      });
    },
  };
}
