// A question's options. Every way in parses them with this schema, and passes them on as one value.
import * as z from 'zod';

/** Parsing a larger object, such as a stored turn, picks the options out of it. */
export const QuestionOptions = z.object({
  /** A JSON Schema that the answer must fit. `AnswerFormat` checks it. */
  schema: z.unknown().optional(),
  /** Find each value of the answer in the file's text. Without `schema`, its numbers, dates and quotes. */
  evidence: z.boolean().optional(),
  /** How to read `03/04/2024` where the document does not show it. */
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
});
export type QuestionOptions = z.infer<typeof QuestionOptions>;
