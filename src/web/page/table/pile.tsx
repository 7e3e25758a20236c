// Files that were asked the same fields, as one table.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../base/format.ts';
import { listsOf } from '../../fields.ts';
import { linesOf } from '../../table/values.ts';
import { focusMessage } from '../composer/focus.ts';
import { leftOutOfTables } from '../state/row-files.ts';
import { isSending } from '../state/sending.ts';
import { addFiles, editQuestion } from '../state/table-actions.ts';
import { runningId, type ThreadTable } from '../state/thread.ts';
import { Activity } from '../thread/activity.tsx';
import { AskStronger } from '../thread/ask-stronger.tsx';
import { PasswordForm } from '../thread/password-form.tsx';
import { Question } from '../thread/question.tsx';
import { StepView } from '../thread/step.tsx';
import { FileButton } from '../widgets/file-button.tsx';
import { Icon } from '../widgets/icon.tsx';
import { Headings } from './headings.tsx';
import { LineRows } from './line-rows.tsx';
import { moveInTable } from './move-in-table.ts';
import { doubtfulFirst } from './order.ts';
import { PileRow } from './pile-row.tsx';
import { problemsOf } from './problems.ts';
import { spellingOf } from './spelling.ts';
import { Downloads, TableBar } from './table-bar.tsx';

export function Pile({ table }: { table: ThreadTable }): JSX.Element {
  const { rows, schema, question } = table;
  const [chosenList, chooseList] = useState<string>();
  const lists = listsOf(schema);
  const list = lists.find((name) => name === chosenList);
  const spell = spellingOf(rows.flatMap(({ values }) => values));
  const problems = problemsOf(rows);
  const downloading = rows.find(({ last }) => last?.download && last.id === runningId.value)?.last;
  const change = (): void => {
    focusMessage();
    editQuestion(table);
  };
  const add = (files: File[]): void => {
    focusMessage();
    void addFiles(table, files);
  };
  const view = (name: string | undefined, size: number): JSX.Element => (
    <button key={name} type="button" class="quiet" aria-pressed={name === list} onClick={() => chooseList(name)}>
      {name ?? 'Files'} <small>{size}</small>
    </button>
  );
  return (
    <article class="pile">
      <Question
        turn={{ asked: [{ text: question?.text ?? '' }], schema: question?.options.schema }}
        summary={count(rows.length, 'file')}
      />
      <section class="table" aria-label="Table">
        <TableBar table={table} />
        <div class="cells">
          <table onKeyDown={moveInTable}>
            {list === undefined ? (
              <>
                <thead>
                  <tr>
                    <th scope="col">File</th>
                    <Headings schema={schema} />
                    <td />
                  </tr>
                </thead>
                {doubtfulFirst(rows).map((row, i) => (
                  <PileRow
                    key={row.id}
                    table={table}
                    row={row}
                    problems={problems.ofRow(row)}
                    spell={spell}
                    isTabStop={i === 0}
                  />
                ))}
              </>
            ) : (
              <LineRows table={table} list={list} spell={spell} />
            )}
          </table>
        </div>
        <footer>
          {lists.length > 0 && view(undefined, rows.length)}
          {lists.map((name) => view(name, rows.flatMap(({ values }) => linesOf(values, name)).length))}
          <Downloads table={table} list={list} />
        </footer>
      </section>
      {problems.ofTable.map((step) => (
        <StepView key={JSON.stringify(step)} step={step} />
      ))}
      {leftOutOfTables.value[table.id]?.map((text) => (
        <p key={text} class="notice">
          {text}
        </p>
      ))}
      <PasswordForm turns={rows.flatMap(({ last }) => last ?? [])} />
      {downloading && <Activity turn={downloading} />}
      <AskStronger turns={rows.flatMap(({ answer, last }) => (last?.error && answer ? answer : (last ?? [])))} />
      <div class="actions" inert={isSending.value}>
        <FileButton icon="plus" label="Add files" onChoose={add} />
        <button type="button" class="quiet" onClick={change}>
          <Icon name="edit" />
          Change the fields
        </button>
      </div>
    </article>
  );
}
