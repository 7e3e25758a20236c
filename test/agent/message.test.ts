import { expect, test } from 'vitest';
import { readMessage } from '../../src/transport/a2a/message.ts';
import { noise } from '../support/draw.ts';

const picture = await noise(20, 20).png().toBuffer();
const base64 = picture.toString('base64');
const encoded = (text) => Buffer.from(text).toString('base64');

/** Each part's text, its bytes, or for a refused one its name. */
async function read(...parts) {
  const message = await readMessage({ messageId: 'm', parts });
  return message.parts.map(({ text, content, name }) => text ?? (Buffer.isBuffer(content) ? content : name));
}

test.each([
  ['bare in the text', { text: `See ${base64} now` }, 'See [image 1] now'],
  [
    'wrapped in the text',
    { text: `See data:image/png;base64,${base64.replace(/.{76}(?=.)/g, '$&\n')}\nnow` },
    'See [image 1]\nnow',
  ],
  ['inside structured data', { data: { photo: base64 } }, '{"photo":"[image 1]"}'],
  ['in the same part as a text', { text: 'See', file: { bytes: base64 } }, 'See'],
  ['beside unused fields', { text: 'See', data: null, url: '', raw: base64 }, 'See'],
])('a picture %s arrives as a picture', async (_, part, text) => {
  expect(await read(part)).toEqual([text, picture]);
});

test('a wrapped photo of 20 MB arrives whole', async () => {
  const photo = Buffer.concat([picture, Buffer.alloc(20_000_000)]);
  const [text, bytes] = await read({ text: photo.toString('base64').replace(/.{64}/g, '$&\r\n') });
  expect([text.trim(), photo.equals(bytes)]).toEqual(['[image 1]', true]);
});

test('a short sample of base64, and base64 of something else, stay text', async () => {
  const text = `A PNG starts ${base64.slice(0, 80)}, and a sound ${encoded(`RIFF0000WAVE${'0'.repeat(300)}`)}`;
  expect(await read({ text })).toEqual([text]);
});

test('an image data part without a base64 key is refused, in any letter case', async () => {
  await expect(read({ mimeType: 'Image/PNG', data: { bytes: base64 } })).rejects.toThrow('with a base64 key');
});

test('a data part that is no image does not take the place of the first image', async () => {
  const notes = { mimeType: 'text/plain', data: { base64: encoded('notes') } };
  expect(await read(notes, { data: { base64 } }, { data: { base64 } })).toEqual([
    Buffer.from('notes'),
    picture,
    'image 3',
  ]);
});

test("a URL's password and query stay out of its name", async () => {
  expect(await read({ url: 'http://me:secret@camera.invalid/a.png?key=secret' })).toEqual([
    'http://camera.invalid/a.png',
  ]);
});
