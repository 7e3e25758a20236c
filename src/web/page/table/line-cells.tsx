import type { JSX } from 'preact';
import { columnsOf } from '../../fields.ts';
import type { Value } from '../../table/values.ts';
import { Cell } from './cell.tsx';
import type { Spell } from './spelling.ts';

interface Props {
  /** The schema of one line. */
  schema: unknown;
  line: Value[];
  spell: Spell;
  chosen?: Value;
  onChoose(value: Value): void;
}

export function LineCells({ schema, line, ...rest }: Props): JSX.Element {
  return (
    <>
      {columnsOf(schema).map((column) => (
        <Cell key={column} values={line.filter(({ path }) => path[2] === column)} {...rest} />
      ))}
    </>
  );
}
