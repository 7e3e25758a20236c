import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderOf } from '../../src/look/folder.ts';
import { textPart } from '../../src/models/conversation.ts';
import { addDocuments } from '../../src/search/file-index.ts';
import { hitsIn } from '../../src/search/match.ts';
import { addPages, candidatePages, indexedHits } from '../../src/search/page-index.ts';
import { entryOf } from '../../src/search/page-text.ts';
import { rankPages } from '../../src/search/ranking.ts';
import { scanVectors, storeVectors } from '../../src/search/vector-index.ts';
import { TextCache, textCache } from '../../src/text/cache.ts';
import { needsEveryFile } from '../../src/turn/input/needs-every-file.ts';
import { claimsOf } from '../../src/turn/sources/claims.ts';
import { typedPdf } from '../support/pdf.ts';
import { serving } from '../support/world.ts';
import { ScriptedModel, says, Talk } from '../turn/script.ts';

function inNewHome() {
  const home = mkdtempSync(join(tmpdir(), 'mur-'));
  vi.stubEnv('MUR_HOME', home).stubEnv('MUR_CACHE', join(home, 'cache'));
  onTestFinished(() => {
    textCache.clear();
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
}

test.each([
  ['It cost $1,250.00, or 1 250,50 € with tax.', '', ['1,250.00', '1 250,50']],
  ['Until 14 March 2027, with "free parts," for order HB-20931.', '', ['14 March 2027', 'free parts', 'HB-20931']],
  ['In 2022 it was 7.5, and "the old boiler" stayed 7.50.', 'The old boiler in 2022?', ['7.5']],
  ['1. See bill-2024.pdf, pages 3 and 4.\n2. It says "48".', '', ['48']],
  ['On 2014-05-07.', 'What happened on 7 May 2014?', []],
])('the claims of %j', (answer, question, expected) => {
  expect(claimsOf(answer, question).map(({ text }) => text)).toEqual(expected);
});

test('a page that is good by words and by meaning beats one that is best by either, and a far one does not match', () => {
  const pages = [
    { page: 1, text: 'dentist dentist dentist', similarities: [0.1] },
    { page: 2, text: 'teeth', similarities: [0.7] },
    { page: 3, text: 'a bill from the dentist for a filling', similarities: [0.5] },
    { page: 4, text: 'tyres', similarities: [0.1] },
  ];
  const ranked = rankPages(pages, 'dentist');
  expect(ranked.map(({ page, score }) => score && page)).toEqual([3, 1, 2, 0]);
});

test.each([
  [
    [0.17, 0.22, 0.16],
    [1, 0],
  ],
  [
    [0.22, 0.6, 0.26],
    [1, 2],
  ],
  [[0.1, 0.14], []],
])('of pages as near as %j, a search lists %j', (similarities, expected) => {
  const pages = similarities.map((similarity, page) => ({ page, text: 'text', similarities: [similarity] }));
  const ranked = rankPages(pages, 'subject', { takesWeakMatches: true });
  expect(ranked.filter(({ score }) => score).map(({ page }) => page)).toEqual(expected);
});

test('a scan gives each page of the chosen files its own vectors, and names the pages that have none', () => {
  inNewHome();
  const bytes = fc.int8Array({ maxLength: 6, min: -1, max: 1 });
  const pages = fc.sample(fc.option(bytes), { seed: 1, numRuns: 900 }).map((data, i) => ({
    id: i + 1,
    owner: { sha256: `file ${i % 7}`, text: `page ${i}` },
    data,
  }));
  addPages(pages.map(({ id, owner }) => entryOf({ page: id, isDrawn: false, lines: [owner] }, owner.sha256, id)));
  storeVectors(pages.filter(({ data }) => data));

  const hashes = ['file 5', 'file 0', 'file 3', 'file 2'];
  const scanned = new Map();
  const missing = scanVectors(hashes, false, (id, data, start, end) => scanned.set(id, data.slice(start, end)));
  for (const id of missing) scanned.set(id, null);
  const chosen = pages.filter(({ owner }) => hashes.includes(owner.sha256));
  expect(scanned).toEqual(new Map(chosen.map(({ id, data }) => [id, data])));
});

test('the index gives the hits that a scan gives', () => {
  inNewHome();
  const text = (minLength, maxLength) => fc.string({ unit: fc.constantFrom(...'ab1 ,"*é中😀'), minLength, maxLength });
  const pages = fc
    .sample(text(5, 40), { seed: 1, numRuns: 60 })
    .map((line, i) => ({ page: i + 1, isDrawn: false, lines: [{ text: line }] }));
  addPages(pages.map((page) => entryOf(page, 'a', page.page)));
  addDocuments([{ sha256: 'a', pages: pages.length, by: 'file' }]);
  const sameHits = (query) => {
    expect(indexedHits(query, candidatePages(query).get('a'))).toEqual(pages.flatMap((page) => hitsIn(page, query)));
  };
  fc.assert(
    fc.property(
      text(1, 5).filter((query) => query.trim()),
      sameHits,
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('a search of more than the cache takes keeps its first files, and pushes out only those of others', () => {
  inNewHome();
  const cache = new TextCache(500_000);
  const kept = (names) => names.filter((name) => cache.part(name, '1'));
  const names = Array.from({ length: 12 }, (_, i) => `file ${i}`);
  cache.keepPart('other', '1', 'x'.repeat(100_000));
  const release = cache.hold(new Set(names));
  for (const name of names) cache.keepPart(name, '1', 'x'.repeat(100_000));
  expect(kept(['other', ...names])).toEqual(names.slice(0, 5));
  release();
  cache.keepPart('later', '1', 'x');
  expect(kept([names[0], 'later'])).toEqual(['later']);
  cache.clear();
});

function builtIn(answer) {
  inNewHome();
  const model = new ScriptedModel({ provider: 'embedded' });
  model.otherwise = (listener) => ({ ...says(answer)(listener), confidence: { '': 0.99 } });
  return new Talk(model);
}

test.each([
  ['The note says "pay at once".', true],
  ['The note says "pay by June".', undefined],
])('with evidence, the built-in model declines where a source is not found: %s', async (answer, unsure) => {
  const files = { 'a.pdf': typedPdf(['Please pay by June']) };
  expect((await builtIn(answer).ask('What is in the note?', files, { options: { evidence: true } })).unsure).toBe(
    unsure,
  );
});

test.each([
  ['2', true],
  ['200', undefined],
])('a count from a long document must stand in what the built-in model read: %s', async (answer, unsure) => {
  const filler = 'Nothing of note is said in this line of the report\n'.repeat(40);
  const report = typedPdf([
    `${filler}Chapter 2\n${filler}`,
    `We ran 200 trials in all.\n${filler}`,
    ...Array(8).fill(filler),
  ]);
  const parts = [textPart('How many trials were run?'), { type: 'attachment', name: 'a.pdf', content: report }];
  expect((await builtIn(answer).ask('', {}, { parts })).unsure).toBe(unsure);
});

test.each([
  ['Visitors decide within five seconds', undefined],
  ['Visitors decide within twenty-five seconds', true],
  ['Visitors decide within five hundred seconds', true],
])('a number that is spelled out bears out its digits: %s', async (line, unsure) => {
  const files = { 'a.pdf': typedPdf([line]) };
  const record = await builtIn('5 seconds.').ask('When do visitors decide?', files, { options: { evidence: true } });
  expect([record.unsure, record.sources?.[0].status]).toEqual([unsure, unsure ? undefined : 'found']);
});

describe("the built-in model's answer from a long document", () => {
  const filler = 'Nothing of note is said in this line of the report.\n'.repeat(40);
  const report = typedPdf([
    `The tender for the harbour bridge was won by Alder.\n${filler}`,
    `Birch painted the town hall, which stands by the harbour.\n${filler}`,
    ...Array(6).fill(filler),
  ]);
  /** The model says `first` with the page's picture, and of a passage alone the name that it knows there. */
  async function answered(first, names) {
    const talk = builtIn('');
    talk.model.otherwise = (listener, { images, text }) => {
      const answer = images.length ? first : (names.find((name) => text.includes(name)) ?? 'Elm');
      return { ...says(answer)(listener), confidence: { '': answer === 'Alder' ? 0.4 : 0.9 } };
    };
    const question = 'Which firm won the tender for the harbour bridge, and when?';
    return { ...(await talk.ask(question, { 'a.pdf': report })), asks: talk.model.prompts.length };
  }

  test('is the one whose sentence is nearest to the question, however sure the model is of another', async () => {
    const { text, messages, usage, asks } = await answered('Birch', ['Alder', 'Birch']);
    expect([text, messages.at(-1).parts]).toEqual(['Alder', [textPart('Alder')]]);
    expect(usage.input_tokens).toBe(10 * asks);
  });

  test('stands, with no more asking, when it is sure and its sentence is near', async () => {
    expect(await answered('Won by Alder', ['Birch'])).toMatchObject({ text: 'Won by Alder', asks: 1 });
  });

  test('is declined when it is quoted from a sentence about something else', async () => {
    expect(await answered('Birch', ['Birch'])).toMatchObject({ unsure: true, guess: 'Birch' });
  });

  test('stands when it is sure and no quotation, since it may come from the picture', async () => {
    expect((await answered('Larch', ['Birch'])).text).toBe('Larch');
  });
});

test('a sure answer from a bill needs no sentence that is near the question', async () => {
  const terms = 'Die Ware bleibt bis zur Zahlung unser Eigentum und wird dann geliefert\n'.repeat(15);
  const bill = typedPdf([terms, `${terms}Bitte zahlen Sie 34,73 EUR`]);
  expect((await builtIn('34.73').ask('What is the total?', { 'a.pdf': bill })).text).toBe('34.73');
});

test('the built-in model, which gets no names, gets the passages of one file alone', async () => {
  const talk = builtIn('An answer.');
  vi.stubEnv('HF_ENDPOINT', await serving((_, response) => response.writeHead(404).end()));
  const paths = ['Alder', 'Birch'].map((seller) => {
    const path = join(process.env.MUR_HOME, `${seller}.txt`);
    writeFileSync(path, `${seller} invoice number 1\n${'Terms of sale apply\n'.repeat(60)}`);
    return path;
  });
  const { searched } = await talk.ask('What is the Birch invoice number?', {}, { folder: await folderOf(paths) });
  expect(searched.used).toEqual([{ file: paths[1], pages: [1] }]);
});

test.each([
  ['What did I spend on the car?', true],
  ['What is the total of my dentist bills?', true],
  ['How much did I pay for water in 2023?', true],
  ['Which invoice is the largest?', true],
  ['List the vendors.', true],
  ['What is the total for the boiler?', false],
  ['What is the total on the most recent bill?', false],
  ['How many days of notice does the contract need?', false],
])('whether %j needs every file', (question, expected) => {
  expect(needsEveryFile(question)).toBe(expected);
});
