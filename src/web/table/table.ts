// A table as the page and its download both see it. It runs in the browser too.
import { baseName } from '../../base/format.ts';
import type { JsonSchema } from '../../base/json-schema.ts';
import type { Reason } from '../../image/unshowable.ts';
import type { Corrections, StoredTable, TableQuestion, TurnSteps } from '../api.ts';
import { propertiesOf, rowNameOf } from '../fields.ts';
import { type Value, valuesOf } from './values.ts';

/** Asking again, even of another model, does not help with these. */
const FAULTS_OF_THE_FILE: Reason[] = ['too-large', 'unsupported', 'damaged', 'not-an-image', 'not-found'];

export interface Row<Turn = TurnSteps> {
  id: string;
  name: string;
  /** The newest turn. None while the file has not arrived. */
  last?: Turn;
  /** The newest turn that gave values. */
  answer?: Turn;
  corrections: Corrections;
  values: Value[];
  /** The name of an earlier row that has the same bytes. */
  duplicateOf?: string;
}

export interface Table<Turn = TurnSteps> {
  id: string;
  /** None for a single answer. */
  question?: TableQuestion;
  /** The question's fields, then earlier ones that a row still has because it has no newer answer. */
  schema: JsonSchema;
  rows: Row<Turn>[];
}

export function tableOf<Turn extends TurnSteps>(
  { id, question, rows: names }: StoredTable,
  turns: Turn[],
  allCorrections: Record<string, Corrections>,
): Table<Turn> {
  const firsts = new Map(turns.toReversed().map((turn) => [turn.rowId, turn]));
  const lasts = new Map(turns.map((turn) => [turn.rowId, turn]));
  const answers = new Map(turns.filter(({ data }) => data).map((turn) => [turn.rowId, turn]));
  const asked = propertiesOf(question.options.schema);
  const earlier = names.flatMap(({ id }) => Object.entries(propertiesOf(answers.get(id)?.schema)));
  const schema = { type: 'object', properties: { ...asked, ...Object.fromEntries(earlier), ...asked } };

  const namesByContent = new Map<string | undefined, string>();
  const rows = names.map(({ id, name: path }): Row<Turn> => {
    const [name, content] = [baseName(path), contentOf(firsts.get(id))];
    const duplicateOf = namesByContent.get(content);
    if (content && duplicateOf === undefined) namesByContent.set(content, name);
    const answered = { answer: answers.get(id), corrections: allCorrections[id] ?? {} };
    return { id, name, last: lasts.get(id), ...answered, values: valuesOf(answered, schema), duplicateOf };
  });
  return { id, question, schema, rows };
}

/** A turn that asked for fields outside any table, as a table of one row. */
export function tableOfTurn<Turn extends TurnSteps>(turn: Turn, all: Record<string, Corrections>): Table<Turn> {
  const id = turn.rowId ?? turn.id;
  const schema = { type: 'object', properties: propertiesOf(turn.schema) };
  const answered = { answer: turn.data ? turn : undefined, corrections: all[id] ?? {} };
  const row = { id, name: rowNameOf(turn), last: turn, ...answered, values: valuesOf(answered, schema) };
  return { id: turn.id, schema, rows: [row] };
}

/** Whether its last turn was stopped, or failed for a cause that may have passed. */
export function isUnfinished({ last }: Row): boolean {
  const isFileAtFault = last?.steps?.some(
    (step) =>
      step.type === 'receipt' && step.receipt.status === 'withheld' && FAULTS_OF_THE_FILE.includes(step.receipt.reason),
  );
  return Boolean(last?.error) && !isFileAtFault;
}

/** The fields that were added after the row's answer. */
export function unreadFields({ question }: Table, { answer, corrections }: Row): string[] {
  const read = { ...propertiesOf(answer?.schema), ...corrections };
  return Object.keys(propertiesOf(question?.options.schema)).filter((name) => !Object.hasOwn(read, name));
}

/** The same for the same bytes, unless other pages of them are asked about. */
function contentOf(turn?: TurnSteps): string | undefined {
  const files = turn?.asked.flatMap((part) => {
    if ('filename' in part) return part.sha256 ? JSON.stringify([part.sha256, part.view ?? {}]) : [];
    return part.textFile ? (part.nameless ?? []) : [];
  });
  return files?.join() || undefined;
}
