// The bodies of the owner's requests that change a table, by the name of their route.
import * as z from 'zod';
import { Correction, RowName, TableQuestion } from '../agent/store/table-format.ts';

const Id = z.string().min(1).max(256);
/** The parts of a message, which `readMessage` checks. */
const File = z.array(z.unknown());

export const TableRequests = {
  'create-table': z.object({
    table: Id,
    context: Id,
    question: TableQuestion,
    rows: z.array(RowName).min(1),
    file: File,
  }),
  'add-rows': z.object({ table: Id, rows: z.array(RowName) }),
  'set-file': z.object({ table: Id, row: RowName, file: File }),
  'ask-rows': z.object({ table: Id, rows: z.array(Id) }),
  'change-question': z.object({ table: Id, question: TableQuestion }),
  'remove-row': z.object({ table: Id, row: Id }),
  correct: z.object({ row: Id, field: z.string(), correction: Correction.optional() }),
};
export type TableRequests = { [Name in keyof typeof TableRequests]: z.infer<(typeof TableRequests)[Name]> };
