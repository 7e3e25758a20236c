// Reading order, matching, and the choice of pages.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { linesOfFile } from '../../src/media/lines/file-lines.ts';
import { pagesWithin, parsePages, writePages } from '../../src/media/page-ranges.ts';
import { compact, hitsIn } from '../../src/search/match.ts';
import { namedPages } from '../../src/search/named-pages.ts';
import { rankPages } from '../../src/search/ranking.ts';
import { isRefuted } from '../../src/text/merge-ocr.ts';
import { passagesFor } from '../../src/turn/strategy/passages.ts';
import { typedWords } from '../support/print.ts';

const read = (words) => linesOfFile(words).map(({ text }) => text);

describe('reading order', () => {
  test('a label stays beside its value, in whatever order the file has the cells', () => {
    const cells = typedWords('Subtotal        20.00\nVAT              1.40\nTotal           21.40');
    const holds = (shuffled) => {
      expect(read(shuffled)).toEqual(['Subtotal  20.00', 'VAT  1.40', 'Total  21.40']);
    };
    fc.assert(fc.property(fc.shuffledSubarray(cells, { minLength: cells.length }), holds), { seed: 1 });
  });

  test('two columns of prose come one after the other', () => {
    const column = (side) => Array.from({ length: 8 }, (_, i) => `the ${side} column goes on with its line ${i} here`);
    const [left, right] = [column('first'), column('other')];
    expect(read(typedWords(left.map((line, i) => `${line}      ${right[i]}`).join('\n')))).toEqual([...left, ...right]);
  });

  test('no word is lost or doubled', () => {
    const pages = fc.array(fc.stringMatching(/^[a-e1 ]{0,60}$/), { maxLength: 20 }).map((lines) => lines.join('\n'));
    const wordsIn = (text) => text.split(/\s+/).filter(Boolean).sort();
    const holds = (page) => {
      expect(wordsIn(read(typedWords(page)).join(' '))).toEqual(wordsIn(page));
    };
    fc.assert(fc.property(pages, holds), { seed: 1 });
  });
});

describe("a scanner's text", () => {
  const refutes = (seen, scanned, confidence = 1) =>
    isRefuted(
      typedWords(scanned),
      typedWords(seen).map((word) => ({ ...word, words: [{ ...word, confidence }] })),
    );

  test('is refuted where it has other words than OCR is sure of', () => {
    expect(refutes('Harbour Books Quay Street', 'Hđrb؛ur Β٥٥ks Quay Sťr؛؛t')).toBe(true);
    expect(refutes("Joe's Café Quay Street", 'Joe’s Cafe QUAY STREET')).toBe(false);
    expect(refutes('Harbour Books Quay Street', 'Hđrb؛ur Books Quay Street')).toBe(false);
    expect(refutes('Harbour Books Quay Street', 'Hđrb؛ur Β٥٥ks Quay Sťr؛؛t', 0.8)).toBe(false);
  });

  test('is not refuted by Cyrillic words that OCR takes for Latin', () => {
    expect(refutes('MOCKBA KACCA CYMMA TOBAP', 'МОСКВА КАССА СУММА ТОВАР')).toBe(false);
  });
});

describe('a search', () => {
  const hits = (query, text) => hitsIn({ page: 1, lines: linesOfFile(typedWords(text)) }, query).map((it) => it.text);

  test.for([
    ['cafe muller', 'At Café MÜLLER'],
    ['E4021', 'Error E 4021'],
    ['strasse', 'Hafenstraße 3'],
    ['a+b (c)', 'so a+b (c) holds'],
    ['office', 'the oﬃce'],
  ])('for %s finds %s', ([query, text]) => {
    expect(hits(query, text)).toEqual([text]);
  });

  test('does not join the numbers of two cells', () => {
    expect(hits('1234', 'Nails    12    34.00')).toEqual([]);
  });

  test.for([
    ['E4021', 'E4012'],
    ['E4021', 'E40215'],
    ['E4021', 'the 4021'],
    ['a.c', 'abc'],
  ])('for %s does not find %s', ([query, text]) => {
    expect(hits(query, text)).toEqual([]);
  });

  test('goes over the end of a line', () => {
    expect(hits('notice period', 'first\nthe notice pe-\nriod is long')).toEqual(['the notice pe- riod is long']);
  });

  test("has no hit that the index's quick test would miss", () => {
    const holds = (text, query) => !hits(query, text).length || compact(text).includes(compact(query));
    const queries = fc.stringMatching(/^[aé1][aAé1 -]{0,3}$/);
    fc.assert(fc.property(fc.stringMatching(/^[aAeé1 \n-]{0,20}$/), queries, holds), { seed: 1 });
  });
});

describe('pages', () => {
  test('a list is read back as it was written', () => {
    const sets = fc.uniqueArray(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
    const holds = (pages) => {
      expect(pagesWithin(40, parsePages(writePages(pages)))).toEqual(pages.toSorted((a, b) => a - b));
    };
    fc.assert(fc.property(sets, holds), { seed: 1 });
    expect(['0', '4-2', 'two', '', '1.5'].filter(parsePages)).toEqual([]);
    expect(pagesWithin(9, parsePages('2 – 3, 8-'))).toEqual([2, 3, 8, 9]);
  });

  test.for([
    ['Compare pages 3 and 7.', [3, 7]],
    ['Was steht auf Seite 4 bis 5?', [4, 5]],
    ['Who signed the last page?', [9]],
    ['What is on page 12?', []],
    [`What is on page 1${' -'.repeat(60)} thanks`, [1]],
    ['See pages 2 ,  and 4 - 5', [2, 4, 5]],
    ['How many of the 3 rampages 4 years ago?', []],
  ])('%s names %j', ([question, pages]) => {
    expect(namedPages(question, 9)).toEqual(pages);
  });

  const pages = [
    'Contents\nTermination of the lease . . . . . . . . 3',
    'The tenant pays the rent for the lease monthly.',
    'Either party terminates the lease with ninety days of notice.',
  ].map((text, i) => ({ page: i + 1, text }));

  test('the best is the one on the subject, in any inflection, and not the table of contents', () => {
    expect(rankPages(pages, 'When is termination of the lease possible?').map(({ page }) => page)).toEqual([3, 2, 1]);
  });

  test('a small model gets the passage with the answer, and little else', () => {
    const filler = Array.from(
      { length: 60 },
      (_, i) => `Clause ${i} is about keeping the stairs and the garden clean.`,
    );
    const long = pages.map((it) => ({ ...it, text: [...filler, it.text, ...filler].join('\n') }));
    const text = passagesFor(long, 'How many days of notice?').reduce((all, { text }) => all + text, '');
    expect(text).toContain('ninety days');
    expect(text.length).toBeLessThan(2200);
  });

  test('a blank line marks what is left out of prose, and not of a bill', () => {
    const cut = (line) => {
      const text = Array.from({ length: 200 }, (_, i) => line(i % 90 === 10 ? 'kettle' : `Part${i}`)).join('\n');
      return passagesFor([{ page: 1, text }], 'kettle')[0].text;
    };
    expect(cut((thing) => `The tenant keeps the ${thing} clean and in good order.`)).toContain('\n\n');
    expect(cut((thing) => `1  Steel ${thing} DELUXE  12.00  EUR 12.00`)).not.toContain('\n\n');
  });
});
