import { MurError, messageOf } from '../base/errors.ts';
import { readTextFile } from '../base/text.ts';
import { schemaOfFields } from '../turn/answer/fields.ts';

export interface SchemaOptions {
  schema?: string;
  fields?: string;
}

/** The JSON Schema that `--schema` or `--fields` stands for. */
export function schemaOf({ schema: path, fields }: SchemaOptions): unknown {
  if (fields !== undefined) return schemaOfFields(fields);
  if (path === undefined) return undefined;
  const text = readTextFile(path);
  if (text === undefined) {
    throw new MurError(
      'usage',
      `There is no file ${path}.`,
      'Give --schema a file that holds a JSON Schema, or use --fields.',
    );
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new MurError(
      'usage',
      `${path} is not JSON: ${whereInJson(text, messageOf(error))}.`,
      'Correct the file and try again.',
    );
  }
}

/** The parser counts characters, and people count lines. */
function whereInJson(text: string, message: string): string {
  const located = message.replace(
    /in JSON at position (\d+).*/,
    (_, at) => `on line ${text.slice(0, Number(at)).split('\n').length}`,
  );
  return located.replace(/\s+/g, ' ');
}
