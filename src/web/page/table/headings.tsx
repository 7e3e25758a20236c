import type { JSX } from 'preact';
import { kindOf, propertiesOf } from '../../fields.ts';

/** A heading for each field of the schema, aligned like its values. */
export function Headings({ schema }: { schema: unknown }): JSX.Element {
  return (
    <>
      {Object.entries(propertiesOf(schema)).map(([name, field]) => (
        <th key={name} scope="col" data-kind={kindOf(field)}>
          {name}
        </th>
      ))}
    </>
  );
}
