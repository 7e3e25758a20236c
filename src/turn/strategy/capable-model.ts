// A model that follows instructions is told what it did not get, and tells the user itself.
import { textRoom } from '../request/context.ts';
import { textsWithin } from '../request/document-shares.ts';
import { messagesFor } from '../request/prompt.ts';
import type { Strategy } from '../state.ts';

const DATE_ORDERS = {
  dmy: 'Unless the document shows otherwise, a date such as 03/04/2024 has the day first.',
  mdy: 'Unless the document shows otherwise, a date such as 03/04/2024 has the month first.',
};

export const capableModel: Strategy = {
  reportsBareNames: false,
  readsScans: false,
  maxRankedPages: Number.POSITIVE_INFINITY,
  tellsFilesApart: true,
  documentText: (pages, _, traits) => textsWithin(pages, textRoom(traits)),
  withOcrText: async (state) => state,
  systemPrompt: ({ system, request }) =>
    [
      system?.own,
      system?.guidance,
      request.format?.instruction,
      request.options?.dateOrder && DATE_ORDERS[request.options.dateOrder],
    ]
      .filter(Boolean)
      .join('\n\n'),
  remembers: () => true,
  recalled: (earlier) => earlier,
  messages: messagesFor,
  notices: () => [],
  answerWithoutModel: () => undefined,
  checked: (prompt) => prompt,
  review: async () => ({ is: 'given', notices: [] }),
  preface: () => '',
  describePrompt: (question) =>
    [
      'Describe this picture for a model that cannot see it and has to answer the request below.',
      'Give every detail that bears on the request, copy any text exactly, and say what you cannot make out.',
      `\nThe request: ${question || 'Describe the picture.'}`,
    ].join(' '),
};
