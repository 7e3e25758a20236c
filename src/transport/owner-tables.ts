// The owner's routes that change a table.
import { Hono } from 'hono';
import * as z from 'zod';
import type { Agent } from '../agent/agent.ts';
import type { SubmittedPart } from '../agent/submission.ts';
import { TableActions } from '../agent/table-actions.ts';
import { MurError } from '../base/errors.ts';
import { parseJson } from '../base/text.ts';
import { readMessage } from './a2a/message.ts';
import type { Caller } from './caller.ts';
import { TableRequests } from './owner-requests.ts';
import { withBody } from './request-body.ts';

export function tableRoutes(agent: Agent): Hono<Caller> {
  const actions = new TableActions(agent);
  const routes = new Hono<Caller>();
  const on = <Name extends keyof TableRequests>(name: Name, act: (request: TableRequests[Name]) => unknown): void => {
    routes.post(`/${name}`, (c) =>
      withBody(c.env.incoming, async (body) => {
        const { data, error } = TableRequests[name].safeParse(parseJson(String(body)));
        if (error) throw new MurError('usage', `The request is malformed.\n${z.prettifyError(error)}`);
        await act(data as TableRequests[Name]);
        return c.json({});
      }),
    );
  };

  on('create-table', async ({ table: id, context: contextId, question, rows, file }) =>
    actions.create({ id, contextId, question, rows }, await partsIn(file)),
  );
  on('add-rows', ({ table, rows }) => actions.addRows(table, rows));
  on('set-file', async ({ table, row, file }) => actions.setFile(table, row, await partsIn(file)));
  on('ask-rows', ({ table, rows }) => actions.ask(table, rows));
  on('change-question', ({ table, question }) => actions.changeQuestion(table, question));
  on('remove-row', ({ table, row }) => actions.removeRow(table, row));
  on('correct', ({ row, field, correction }) => agent.conversations.tables.correct(row, field, correction));
  return routes;
}

async function partsIn(parts: unknown[]): Promise<SubmittedPart[]> {
  return (await readMessage({ messageId: 'row', parts })).parts;
}
