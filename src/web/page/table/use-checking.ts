// What can be done to the chosen value. The checker moves on only once the agent has stored a change.
import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import type { Correction } from '../../api.ts';
import { columnsOf, itemsOf, propertiesOf } from '../../fields.ts';
import { undone, withLine, withoutLine, withValue } from '../../table/corrections.ts';
import { fieldOf, type Path, pointerOf } from '../../table/values.ts';
import { openOverlay, overlay } from '../state/route.ts';
import { correct } from '../state/table-actions.ts';
import type { ThreadRow, ThreadTable } from '../state/thread.ts';
import { nextToCheck, type Place } from './order.ts';
import { parseTyped, type Spell } from './spelling.ts';

export interface Checking {
  /** Present while it differs from the value. */
  typed?: string;
  fault?: string;
  type(text: string): void;
  /** Confirms or corrects the value, and goes on to the next that needs a look. */
  submit(): void;
  /** Saves what was typed first, as a spreadsheet does. Without a `pointer`, it goes to the row's first mark. */
  goTo(row?: ThreadRow, pointer?: string): void;
  /** Each is absent where it does not apply. */
  skip?(): void;
  undo?(): void;
  addLine?(): void;
  removeLine?(): void;
}

export function useChecking(table: ThreadTable, rows: ThreadRow[], place: Place<ThreadRow>, spell: Spell): Checking {
  const { row, value } = place;
  const [name, line] = value.path;
  const id = row.id + value.pointer;
  const [edit, setEdit] = useState<{ id: string; typed?: string; fault?: string }>();
  const { typed, fault } = edit?.id === id ? edit : {};
  const isSaving = useRef(false);
  const field = fieldOf(row, name) ?? { value: null, evidence: {}, read: {} };
  const next = nextToCheck(rows, place);
  const columns = columnsOf(itemsOf(propertiesOf(table.schema)[name]));

  const show = ({ id: rowId }: ThreadRow, pointer?: string): void => {
    // The user may have closed the checker during a save.
    if (overlay.value?.kind === 'checker') openOverlay({ kind: 'checker', tableId: table.id, rowId, pointer });
  };
  const save = (change: () => Correction | undefined, then: () => void): void => {
    if (isSaving.current) return;
    isSaving.current = true;
    // Without a pointer the checker shows the first mark, which this change may clear.
    show(row, value.pointer);
    const store = async (): Promise<void> => {
      await correct(row, name, change());
      setEdit(undefined);
      then();
    };
    store()
      .catch((error: unknown) => setEdit({ id, typed, fault: messageOf(error) }))
      .finally(() => {
        isSaving.current = false;
      });
  };
  const withTyped = (): Correction => {
    const { dateOrder } = row.answer?.options ?? {};
    return withValue(field, value, typed === undefined ? value.value : parseTyped(typed, value.kind, dateOrder));
  };
  const goTo = (to?: ThreadRow, pointer?: string): void => {
    if (to && typed === undefined) show(to, pointer);
    else if (to) save(withTyped, () => show(to, pointer));
  };
  const changeTo = (correction: Correction | undefined, path: Path) => (): void =>
    save(
      () => correction,
      () => show(row, pointerOf(path)),
    );
  const canUndo = value.path.length === 1 ? Object.hasOwn(row.corrections, name) : value.review;
  const answered = fieldOf({ answer: row.answer, corrections: {} }, name)?.value;
  const length = Array.isArray(field.value) ? field.value.length : 0;

  return {
    typed,
    fault,
    type: (text) => setEdit({ id, typed: text === spell(value) ? undefined : text }),
    submit: () => save(withTyped, () => next && show(next.row, next.value.pointer)),
    goTo,
    skip: next && (() => goTo(next.row, next.value.pointer)),
    undo: canUndo ? changeTo(undone(field, value, answered), value.path) : undefined,
    addLine:
      columns[0] === undefined ? undefined : changeTo(withLine(field, name, columns), [name, length, columns[0]]),
    removeLine: typeof line === 'number' ? changeTo(withoutLine(field, name, line), [name]) : undefined,
  };
}
