import fc from 'fast-check';
import { expect, test } from 'vitest';
import { otherMentions, pictureMentions } from '../../src/access/mentions.ts';

const found = (mentions) => mentions.map(({ kind, span }) => `${kind} ${span.text}`);

test.each([
  ['What is in /a/b.png?', ['path /a/b.png']],
  ['Compare ~/a.JPG, ./b.heic and ../c.pdf.', ['path ~/a.JPG', 'path ./b.heic', 'path ../c.pdf']],
  ['/a.png,/b.png', ['path /a.png', 'path /b.png']],
  ["See '/my pics/of the cat.png' now", ['path /my pics/of the cat.png']],
  ['See “/my pics/of the cat.png”', ['path /my pics/of the cat.png']],
  [String.raw`See /my\ pics/a\ \(1\).png`, [String.raw`path /my\ pics/a\ \(1\).png`]],
  ['Read /d/Screenshot 2026-01-02 at 9.41.07 AM.png please', ['path /d/Screenshot 2026-01-02 at 9.41.07 AM.png']],
  ['![shot](/a/b.png) and `c/d.png`', ['path /a/b.png', 'path c/d.png']],
  ['Open file:///a/b%20c.png', ['path file:///a/b%20c.png']],
  ['看看/tmp/a.png里有什么', ['path /tmp/a.png']],
  ['See @/a.png, «/b.png» and （/c.png）', ['path /a.png', 'path /b.png', 'path /c.png']],
  ['Look—/a.png or 이거/b.png', ['path /a.png', 'path /b.png']],
  ['See /a/@b/icon@2x.png', ['path /a/@b/icon@2x.png']],
  ['See "my pics/a b.png"', ['path my pics/a b.png']],
  ['image=/a/b.png', ['path /a/b.png']],
  ['Is /a/x.png.d/y.jpg there?', ['path /a/x.png.d/y.jpg']],
  ['Is logo.png a good name?', ['name logo.png']],
  ['List /a/pics and tell me if logo.png is there', ['name logo.png']],
  ['What is https://example.com/a.png?size=2', ['url https://example.com/a.png']],
  ['Are .png or *.jpg files smaller? See a.pngx and /a/b.png.bak', []],
])('%s', (text, expected) => {
  expect(found(pictureMentions(text))).toEqual(expected);
});

test('a name with spaces is offered in each length, the longest first', () => {
  const [{ alternatives }] = pictureMentions('See my cat.png');
  expect(alternatives.map(({ text }) => text)).toEqual(['See my cat.png', 'my cat.png', 'cat.png']);
});

test('other files are paths when they are rooted and have an extension, and otherwise perhaps words', () => {
  const text = 'Is /a/b.png like /a/notes.txt, "/my files/c.md", /api/users or and/or e.g. node.js?';
  const taken = pictureMentions(text).map(({ span }) => span);
  expect(found(otherMentions(text, taken))).toEqual([
    'path /a/notes.txt',
    'path /my files/c.md',
    'name /api/users',
    'name e.g',
    'name node.js',
  ]);
});

test('in any text, the spans are what they say and never overlap', () => {
  const pieces = fc.constantFrom(
    '/',
    '~/',
    ' ',
    '.png',
    '.txt',
    'a',
    '"',
    "'",
    '\\',
    '\n',
    ',',
    '(',
    ')',
    '看',
    'http://',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30, size: 'max' }), (parts) => {
      const text = parts.join('');
      const pictures = pictureMentions(text).map(({ span }) => span);
      const spans = [...pictures, ...otherMentions(text, pictures).map(({ span }) => span)].sort(
        (a, b) => a.start - b.start,
      );
      for (const [i, span] of spans.entries()) {
        expect(text.slice(span.start, span.end)).toBe(span.text);
        expect(span.start).toBeGreaterThanOrEqual(spans[i - 1]?.end ?? 0);
      }
    }),
    { seed: 4, numRuns: 3000 },
  );
});
