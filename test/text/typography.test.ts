// Raised digits and strikes in a PDF, from its drawing to the evidence.
import { expect, test } from 'vitest';
import { checkAnswer } from '../../src/extract/decide.ts';
import { documentOf } from '../../src/extract/document.ts';
import { Source } from '../../src/media/source.ts';
import { readPage } from '../../src/text/read-page.ts';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';
import { onePage, print } from '../support/pdf.ts';

const pageOf = async (content, options?) => readPage(await Source.of(onePage(content, options)), 1, { depth: 'none' });
const at = (text, x, y = 200, size = 20) => print(`(${text})`, x, y, 'F', size);

// A digit and a dollar sign are each 11.12 points wide.
test.for([
  ['cents', at('$24', 20) + at('99', 53.4, 206, 12), '$24⁹⁹'],
  ['cents on the baseline', at('$24', 20) + at('99', 53.4, 200, 12), '$24⁹⁹'],
  ['a rise alone', 'BT /F 20 Tf 20 200 Td ($480) Tj 7 Ts (1) Tj 0 Ts ( a month) Tj ET\n', '$480¹ a month'],
  ['a unit', at('80 m', 20) + at('2', 64.5, 207, 12), '80 m²'],
  ['digits drawn one by one', at('2', 20) + at('4', 31.1), '24'],
  ['a value typed onto a form', at('No.', 20) + at('20931', 52, 204, 12), 'No.20931'],
])('superscripts: %s', async ([, content, text]) => {
  expect((await pageOf(content)).lines.map((line) => line.text)).toEqual([text]);
});

const PRICES = at('Total', 20) + at('640.00', 150) + at('575.00', 250);
const STRIKE_OUT = {
  page: '/Annots[<</Subtype/StrikeOut/Rect[150 195 212 218]/QuadPoints[150 218 212 218 150 195 212 195]>>]',
};

test.for([
  ['a stroke', `${PRICES}150 206 m 212 206 l S`, {}, 'doubtful'],
  ['a thin box', `150 205 62 1.5 re f\n${PRICES}`, {}, 'doubtful'],
  ['a slanted stroke', `${PRICES}150 199 m 212 215 l S`, {}, 'doubtful'],
  ['an annotation', PRICES, STRIKE_OUT, 'doubtful'],
  ['an underline', `${PRICES}150 197 m 212 197 l S`, {}, 'found'],
  ['a frame', `${PRICES}148 196 66 22 re S`, {}, 'found'],
  ['a grid line behind', `0 206 m 400 206 l S\n${PRICES}`, {}, 'found'],
])('a price with %s', async ([, content, options, status]) => {
  const { lines } = await pageOf(content, options);
  const document = documentOf([{ image: 'img_1', page: 1, fromPixels: false, lines }]);
  const statusOf = (name, value) =>
    Object.values(checkAnswer({ [name]: value }, schemaOfFields(`${name}:number`), [document]))[0].status;
  expect([statusOf('total', 640), statusOf('total', 575), statusOf('old price', 640)]).toEqual([
    status,
    'found',
    'found',
  ]);
});
