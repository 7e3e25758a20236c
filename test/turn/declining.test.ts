// When the built-in model's answer is given, and when mur declines in its place. The engine's rating is scripted.
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { textPart } from '../../src/models/conversation.ts';
import { AnswerFormat } from '../../src/turn/answer/answer-format.ts';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';
import { figuresIn, notIn } from '../../src/turn/decline/figures.ts';
import { intentOf } from '../../src/turn/decline/intent.ts';
import { stepsOf } from '../../src/turn/report/record-steps.ts';
import { typedPdf } from '../support/pdf.ts';
import { ScriptedModel, says, Talk } from './script.ts';

const DECLINED = 'The built-in model cannot tell. `mur setup` finds a stronger model.';
const rated = (text, confidence) => (listener) => ({
  ...says(text)(listener),
  confidence: typeof confidence === 'number' ? { '': confidence } : confidence,
});

function talk(...steps) {
  const model = new ScriptedModel({ provider: 'embedded' });
  model.steps = steps;
  return new Talk(model);
}

const withFile = (question, content) => ({
  parts: [textPart(question), { type: 'attachment', name: 'a.txt', content: Buffer.from(content) }],
});

test.each(
  Object.entries({
    open: [
      '',
      'Describe this.',
      'Describe the colours and shapes',
      'What’s going on here?',
      'Print the text in this image. Be brief.',
      'Hello!',
      'What’s in this picture?',
      'Could you please summarise the document?',
      'Read the picture and describe it in one sentence',
    ],
    count: ['How many chairs are there?', 'Count the eggs.', 'How many people should I invite?'],
    fact: [
      'What is this?',
      'Describe it. What does it cost?',
      'What does the sign say?',
      'Is the safe open?',
      'What should be cooked first?',
      'Is there a Save button?',
      'Order number?',
      'Was ist das?',
      'Be honest, which lights are on?',
      'Reply with the total',
      'Describe which lights are on',
      'The note says: Pay the bill by Friday. When is it due?',
      'What is the diagnosis on this form?',
      'Does the label say toxic?',
      'Is there an audio jack?',
      'What is the number of the bus?',
    ],
    sound: ['What does the narrator say?', 'What is the man saying?', 'Which song is playing?', 'Can you hear a dog?'],
    action: [
      'Save the text to notes.txt',
      'Read it and send it to Anna.',
      'Please delete this file',
      'Write the totals into a spreadsheet',
    ],
    advice: [
      'Is it safe to drive?',
      'In one word, is this safe to eat?',
      'The oil light is on, can I keep driving?',
      'So is it safe?',
      'Ok to eat?',
      'What dose should I take?',
      'Is this mushroom edible',
      'Describe the rash. Should I see a doctor?',
      'Can I still drive with that?',
      'Tell me whether this mail is a scam',
      'What should I do?',
    ],
  }).flatMap(([intent, questions]) => questions.map((question) => [question, intent])),
)('"%s" is %s', (question, intent) => expect(intentOf(question)).toBe(intent));

test.each([
  ['Transcribe this video', 'sound'],
  ['Summarize what they discuss', 'sound'],
  ['What does the doctor say?', 'sound'],
  ['What does the error say?', 'fact'],
  ['Transcribe the captions', 'open'],
])('of a video, "%s" is %s', (question, intent) => expect(intentOf(question, { isVideo: true })).toBe(intent));

describe('numbers and codes', () => {
  test.each([
    ['8.05 euros', 'Apples 8,05 €', []],
    ['$1,250', 'Rent 1250.00', []],
    ['At 3pm on the 21st', '3 pm, 21 May', []],
    ['HB-20931', 'No. HB 2O931', []],
    ['1. Soap\n2. Bagel', 'Soap', []],
    ['4', 'Total 4.25', ['4']],
    ['E402', 'Error E4021', ['E402']],
    ['1:50 or 1944', 'ROLEX 94', ['1:50', '1944']],
  ])('of "%s", "%s" lacks %j', (answer, text, missing) => expect(notIn(text, figuresIn(answer))).toEqual(missing));

  test('a whole number is found where it is printed, and no other is', () => {
    const number = fc.integer({ min: 1, max: 10 ** 9 });
    const property = fc.property(number, number, (printed, other) => {
      const missing = notIn(`Total: ${printed.toLocaleString('en')}.00`, [String(printed), String(other)]);
      expect(missing).toEqual(other === printed ? [] : [String(other)]);
    });
    fc.assert(property, { seed: 21 });
  });
});

test('a sure answer is given and marked, and is not streamed', async () => {
  const chat = talk(rated('Paris.', 0.9));
  const record = await chat.ask('What is the capital of France?');
  expect(record).toMatchObject({ text: 'Paris.', unsure: undefined, notices: [{ kind: 'small-model' }] });
  expect(chat.model.last.question).toBe('What is the capital of France?');
  expect(chat.events.filter(({ type }) => type === 'text')).toEqual([]);
});

test('an unsure one is only a guess, which no later prompt holds', async () => {
  const chat = talk(rated('Sydney.', 0.4), rated('Blue.', 0.9));
  const record = await chat.ask('', {}, withFile('Where does she live?', 'Her coat is blue.'));
  expect(record).toMatchObject({ text: DECLINED, unsure: true, guess: 'Sydney.', notices: [] });
  expect(stepsOf(record).slice(1)).toEqual([{ type: 'declined', text: DECLINED, guess: 'Sydney.' }]);
  expect(JSON.stringify(chat.events)).not.toContain('Sydney');

  await chat.ask('What colour is her coat?');
  expect(chat.model.last.text).toMatch(/^From the document:\nHer coat is blue\.\s+What colour is her coat\?$/);
  chat.model = new ScriptedModel();
  await chat.ask('And where?');
  expect(chat.model.last.text).toMatch(/Where does she live\?[\s\S]*That question was not answered/);
  expect(chat.model.last.text).not.toContain('Sydney');
});

test.each([
  ['Is it safe to drive?', 'Yes.', /too small to give advice/],
  ['Save this to a.txt', 'Done.', /calls no tools/],
  ['What does the narrator say?', 'Welcome aboard.', /hears no sound/],
  ['What is the rent?', '950.', /number or code in its answer was not found/],
  ['How many days are left?', '365.', /number or code/],
])('"%s" is declined, however sure the model is', async (question, guess, cause) => {
  const record = await talk(rated(guess, 0.99)).ask('', {}, withFile(question, 'Rent: 905. Ann: hello there'));
  expect(record).toMatchObject({ unsure: true, guess, text: expect.stringMatching(cause) });
});

test.each([
  ['What is the rent?', '905.'],
  ['How many people are named?', '1.'],
  ['What did the woman say?', 'Hello there.'],
])('"%s" is answered from the text', async (question, text) => {
  const record = await talk(rated(text, 0.99)).ask('', {}, withFile(question, 'Rent: 905. Ann: hello there'));
  expect(record).toMatchObject({ text, unsure: undefined });
});

test.each([
  ['Six weeks.', undefined],
  ['Two months.', true],
  ['Notice.', true],
])('"%s", of which it is unsure, is given only from the sentence that matches the question', async (answer, unsure) => {
  const lease = 'The deposit is two months of rent. The tenant must give notice\nof six weeks.';
  const record = await talk(rated(answer, 0.1)).ask('', {}, withFile('What notice must the tenant give?', lease));
  expect(record.unsure).toBe(unsure);
});

test('a new picture is asked about alone, unless the question refers to the earlier ones', async () => {
  const chat = talk();
  const picture = (background) =>
    sharp({ create: { width: 64, height: 64, channels: 3, background } })
      .png()
      .toBuffer();
  const shown = [];
  for (const [question, colour] of [
    ['Describe it.', 'red'],
    ['Describe this.', 'blue'],
    ['Describe what changed.', 'tan'],
  ]) {
    await chat.ask(question, { 'a.png': await picture(colour) });
    shown.push(chat.model.last.images.length);
  }
  await chat.ask('Describe it.', { 'a.png': await picture('teal') });
  await chat.ask('Describe its colour.');
  expect([...shown, chat.model.last.images.length]).toEqual([1, 1, 3, 1]);
});

test('an open request streams, and its numbers that are not printed are named', async () => {
  const chat = talk(says('A lease of 1998, for 905 a month.'));
  const { notices } = await chat.ask('', {}, withFile('Summarise this.', 'Rent: 905'));
  expect(chat.events.filter(({ type }) => type !== 'receipt')).toEqual([
    { type: 'text', text: 'A lease of 1998, for 905 a month.' },
  ]);
  expect(notices).toEqual([{ kind: 'not-printed', figures: ['1998'] }, { kind: 'small-model' }]);
});

describe('a seller in doubt', () => {
  const BILL = typedPdf(['Blue Heron\nWindow Seat\nSoup                    4.50\nTotal                   4.50']);

  async function ask(view, ...answers) {
    const conversation = talk(rated('{"vendor":true}', {}), ...answers);
    const parts = [textPart('Read this.'), { type: 'attachment', name: 'a.pdf', content: BILL, view }];
    const format = await AnswerFormat.compile(schemaOfFields('vendor'));
    const { evidence } = await conversation.ask('', {}, { parts, format });
    const pictures = conversation.model.prompts.map(({ messages }) => messages[0].parts[0]);
    return { status: evidence['/vendor'].status, pictures };
  }

  test('is settled by a second look, at the top of the page', async () => {
    const { status, pictures } = await ask({}, rated('Blue Heron.', 0.95));
    expect(status).toBe('found');
    expect(pictures.map(({ width, height }) => width > height)).toEqual([false, true]);
  });

  test('stays marked after two unsure answers', async () => {
    const { status, pictures } = await ask({}, rated('Blue Heron.', 0.3), rated('Blue Heron.', 0.4));
    expect([status, pictures.length]).toEqual(['doubtful', 3]);
  });

  test('shows the model nothing outside the region that the user chose', async () => {
    const view = { region: { x: 30, y: 28, width: 200, height: 64 } };
    const { pictures } = await ask(view, rated('Blue Heron.', 0.95));
    expect(pictures[1].width / pictures[1].height).toBeGreaterThan(2.5);
  });
});

describe('fields', () => {
  const fill = async (schema, values, confidence) =>
    talk(rated(JSON.stringify(values), confidence)).ask('Look.', {}, { format: await AnswerFormat.compile(schema) });

  test('an unsure value is null, a boolean too, and its evidence has the guess', async () => {
    const { data, evidence } = await fill(
      schemaOfFields('animal, colour, wet:boolean, safe to touch:boolean'),
      { animal: 'cat', colour: 'blue', wet: false, 'safe to touch': true },
      { '/animal': 0.9, '/colour': 0.5, '/wet': 0.3, '/safe to touch': 0.99 },
    );
    expect(data).toEqual({ animal: 'cat', colour: null, wet: null, 'safe to touch': null });
    expect(evidence['/colour']).toMatchObject({ status: 'unchecked', unsure: true, guess: 'blue' });
    expect(evidence['/animal'].unsure).toBeUndefined();
  });

  test('where null is not allowed, an optional value is left out and a required one fails the turn', async () => {
    const schema = { type: 'object', properties: { colour: { type: 'string' } } };
    expect((await fill(schema, { colour: 'blue' }, { '/colour': 0.1 })).data).toEqual({});
    const { error } = await fill({ ...schema, required: ['colour'] }, { colour: 'blue' }, { '/colour': 0.1 });
    expect(error).toMatchObject({ code: 'bad-answer', message: expect.stringMatching(/cannot tell colour.*null/) });
  });
});
