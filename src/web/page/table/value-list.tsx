// One file's values, with its lists as small tables.
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { columnsOf, itemsOf, listsOf, propertiesOf } from '../../fields.ts';
import { linesOf, needsLook, type Value } from '../../table/values.ts';
import { moveFocus } from '../widgets/move-focus.ts';
import { Headings } from './headings.tsx';
import { LineCells } from './line-cells.tsx';
import { type Spell, sumOf } from './spelling.ts';
import { Status } from './status.tsx';
import { ValueText } from './value-text.tsx';

interface Props {
  schema: unknown;
  values: Value[];
  spell: Spell;
  chosen?: Value;
  onChoose(value: Value): void;
}

/** One stop for Tab. The arrow keys move within it. */
export function ValueList({ schema, values, ...rest }: Props): JSX.Element {
  const { spell, chosen, onChoose } = rest;
  const element = useRef<HTMLUListElement>(null);
  useEffect(() => {
    const list = element.current;
    // On a phone the whole dialog scrolls, and the editor must stay in view.
    if (list && list.scrollHeight > list.clientHeight)
      list.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [chosen?.pointer]);
  const lists = listsOf(schema);
  const listed = values.filter(({ path }) => path.length === 1 || !lists.includes(path[0]));
  return (
    <ul ref={element} class="values" aria-label="Values" onKeyDown={(event) => moveFocus(event, 'button')}>
      {listed.map((value, i) => (
        <li key={value.pointer}>
          <button
            type="button"
            tabIndex={i ? -1 : 0}
            data-marked={needsLook(value)}
            aria-current={value === chosen || undefined}
            onClick={() => onChoose(value)}
          >
            <span class="muted">{value.label}</span>
            <ValueText value={value} spell={spell} />
            <Status value={value} />
            {!chosen && needsLook(value) && value.detail && <small class="note">{value.detail}</small>}
          </button>
          {lists.includes(value.path[0]) && (
            <Lines
              schema={itemsOf(propertiesOf(schema)[value.path[0]])}
              lines={linesOf(values, value.path[0])}
              {...rest}
            />
          )}
        </li>
      ))}
    </ul>
  );
}

function Lines({ schema, lines, ...rest }: Omit<Props, 'values'> & { lines: Value[][] }): JSX.Element | null {
  if (!lines.length) return null;
  const sumUnder = (column: string): string | undefined => {
    const cells = lines.flat().filter(({ path }) => path[2] === column);
    const [first] = cells;
    return first?.kind === 'number' ? `Sum ${rest.spell({ ...first, value: sumOf(cells) })}` : undefined;
  };
  return (
    <div class="cells">
      <table>
        <thead>
          <tr>
            <Headings schema={schema} />
          </tr>
        </thead>
        <tbody>
          {lines.map((line, i) => (
            <tr key={i}>
              <LineCells schema={schema} line={line} {...rest} />
            </tr>
          ))}
        </tbody>
        <tfoot hidden={!columnsOf(schema).some(sumUnder)}>
          <tr>
            {columnsOf(schema).map((column) => (
              <td key={column} class="muted" data-kind="number">
                {sumUnder(column)}
              </td>
            ))}
          </tr>
        </tfoot>
      </table>
    </div>
  );
}
