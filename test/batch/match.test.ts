import { expect, test } from 'vitest';
import { matchRow } from '../../src/batch/sheet/match.ts';

const entry = (name: string) => ({ name, path: name, answered: true });
const [a, b] = [entry('a.jpg'), entry('b.jpg')];

test.each([
  ['its path comes first', { atPath: b, sameContent: [a] }, {}, 'path', 'b.jpg'],
  ['the same name and content', { sameContent: [b, a] }, { gone: [b] }, 'name', 'a.jpg'],
  ['a renamed file', { sameContent: [b] }, { gone: [b] }, 'moved', 'a.jpg'],
  ['a copy', { sameContent: [b] }, {}, 'new', 'a.jpg'],
  ['a copy of a renamed file', { sameContent: [b] }, { gone: [b], assigned: ['b.jpg'] }, 'new', 'a.jpg'],
  ['a typed row', { sameContent: [b], unrecorded: ['./a.jpg'] }, { gone: [b] }, 'unrecorded', './a.jpg'],
  ['a name that is taken', {}, { inSheet: ['a.jpg'], assigned: ['/in/a.jpg'] }, 'new', '/in/a.jpg (2)'],
])('the row of a file: %s', (_, file, { gone = [], assigned = [], inSheet = [] }, by, name) => {
  const match = matchRow(
    { name: 'a.jpg', fullName: '/in/a.jpg', sameContent: [], unrecorded: [], ...file },
    {
      isGone: (it) => gone.includes(it),
      isAssigned: (it) => assigned.includes(it),
      isInSheet: (it) => inSheet.includes(it),
    },
  );
  expect(match).toMatchObject({ by, name });
});
