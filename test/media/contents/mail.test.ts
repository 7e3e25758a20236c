import { expect, test } from 'vitest';
import { sniff } from '../../../src/media/file-type.ts';
import { attachment, eml, HEADERS, part, read } from '../../support/office.ts';

const TOP = 'From: Ada <ada@example.org>\nTo: bo@example.net\nSubject: Tides';
const html = async (markup) => (await read(eml(part('text/html', markup)))).blocks.slice(1);

test.each([
  [true, `${HEADERS}\r\nHello`],
  [true, `From ada@example.org Mon May  6 10:00:00 2024\n${HEADERS}\nHello`],
  [true, `Delivered-To: bo@example.net\nReceived: by example.net\n${' id\n'.repeat(3000)}`],
  [false, 'Note: buy rope\nDate: Monday\n\nHello'],
  [false, 'From: Ada\nTo: Bo\nSubject: a memo\n\nHello'],
  [false, 'from: ada@example.org\nto: bo@example.net\nsubject: settings\n'],
  [false, 'Date: 6 May\nReceived: 40 crowns\n'],
  [false, `A mail came:\n\n${HEADERS}`],
])('mail is told by its headers: %s for %#', (isMail, text) => {
  expect(sniff(Buffer.from(text))?.mimeType === 'message/rfc822').toBe(isMail);
});

test.each([
  ['windows-1252', '93343520809420e9', '“45 €” é'],
  ['iso-8859-1', '34352080', '45 €'],
  ['koi8-r', 'f3dea3d4', 'Счёт'],
  ['shift_jis', '89ef8b63', '会議'],
])('a body and a subject in %s', async (charset, hex, text) => {
  const bytes = Buffer.from(hex, 'hex');
  const headers = HEADERS.replace('Tides', `=?${charset}?B?${bytes.toString('base64')}?=`);
  const { blocks } = await read(Buffer.from(headers + part(`text/plain; charset=${charset}`, bytes)));
  expect(blocks).toEqual([TOP.replace('Tides', text), text]);
});

test('HTML keeps its lists, quotes and tables of data, and loses the tables that only arrange it', async () => {
  const data = '<table><tr><th rowspan=2>Oar<th colspan=2>Price<tr><td>3<td><s>4</s></table>';
  const markup = `<style>p{}</style><table><tr><td><h2>Bill</h2>a&nbsp;&amp;\n b<br>c<td>${data}</table>
    <ol start=3><li><p>Pay<ul><li>now</ul></ol><blockquote type=cite>Earlier</blockquote>`;
  expect(await html(markup)).toEqual([
    '##Bill',
    'a & b\nc',
    [
      ['Oar', 'Price', ''],
      ['', '3', '~~4~~'],
    ],
    '3. Pay',
    '  • now',
    '> Earlier',
  ]);
  expect(await html(`${'<font>'.repeat(1000)}deep<p>er`)).toEqual(['deep\ner']);
});

test('pictures stand at their place; those on the web and hidden text are named', async () => {
  const markup =
    'A<img src="cid:logo%40x">B<img src="https://example.org/t.gif"><img src="cid:lost"><img src="data:image/png;base64,AAEC"><p style="display: none">Secret</p>';
  const related = part('multipart/related', [
    part('text/html', markup),
    part('image/png', 'logo', 'Content-ID: <logo@x>\r\n'),
  ]);
  const photo = part('image/jpeg; name=IMG_1.jpg', 'photo', 'Content-Disposition: inline\r\n');
  const { blocks, children, leftOut } = await read(eml(part('multipart/mixed', [related, photo])));
  expect(blocks).toEqual([
    TOP,
    'A',
    '<embedded picture.png>',
    'B',
    '<embedded picture (2).png>',
    '<attached IMG_1.jpg>',
  ]);
  expect(await children[1].read()).toEqual(Buffer.of(0, 1, 2));
  expect(leftOut).toEqual({ 'linked-pictures': 1, 'missing-pictures': 1, 'hidden-text': 1 });
});

test('attachments get safe names of their own, and a forwarded mail opens as one', async () => {
  const forwarded = `Content-Type: message/rfc822\r\nContent-Disposition: inline\r\n\r\n${HEADERS}\r\nInner\r\n`;
  const files = ['a.pdf', '../../a.pdf', '..', '=?utf-8?Q?b=1B=0A.txt?=', 'id_rsa'].map((name) =>
    attachment(name, 'x'),
  );
  const { source, children, leftOut } = await read(
    eml(part('multipart/mixed', [...files, forwarded, part('application/pgp-signature', 'x')])),
  );
  expect(children.map(({ name }) => name)).toEqual([
    'a.pdf',
    'a (2).pdf',
    'attachment.bin',
    'b .txt',
    'attachment.eml',
  ]);
  expect(leftOut).toEqual({ 'private-keys': 1, signatures: 1 });
  expect((await (await source.child(children[4])).contents(1)).blocks[1].text).toBe('Inner');
});

test('a mailbox gives each mail, a cut-off mail says so, and an encrypted one is refused', async () => {
  const one = `From ada@example.org Mon May  6 10:00:00 2024\n${HEADERS}\nFrom here on, hello.\n\n`;
  expect((await read(Buffer.from(one + one))).blocks).toEqual(['<attached 1.eml>', '<attached 2.eml>']);
  const whole = eml(part('multipart/mixed', [part('text/plain', 'Hello'), attachment('a.pdf', 'x'.repeat(90))]));
  expect([(await read(whole)).leftOut, (await read(whole.subarray(0, -40))).leftOut]).toEqual([
    {},
    { 'cut-off-mail': 1 },
  ]);
  await expect(read(eml(part('application/pkcs7-mime', 'x')))).rejects.toMatchObject({ reason: 'unsupported' });
});
