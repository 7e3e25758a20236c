import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { isPrivateKey } from '../../../src/files/private-key.ts';
import { Source } from '../../../src/media/source.ts';
import { docx, odf, para, read, zip } from '../../support/office.ts';

/** Where an entry of the directory keeps these. */
const [FLAGS, METHOD, CHECKSUM, SIZE] = [8, 10, 16, 24];

/** Sets a field of the first `count` entries. */
function patched(archive, field, value, count = 1) {
  for (let at = 0, i = 0; i < count; i++) {
    at = archive.indexOf('PK\x01\x02', at + 1);
    archive.writeUIntLE(value, at + field, field < CHECKSUM ? 2 : 4);
  }
  return archive;
}

const renamed = (archive, from, to) => Buffer.from(archive.toString('latin1').replaceAll(from, to), 'latin1');
const namesIn = async (archive) => (await read(archive)).children.map(({ name }) => name);
const many = (count) =>
  zip(Object.fromEntries(Array.from({ length: count }, (_, i) => [`${i}.txt`, 'x'])), { level: 0 });
const keys = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const PEM = keys.privateKey.export({ type: 'pkcs8', format: 'pem' });

test('every name is only a name, and is unlike the others', async () => {
  const archive = zip({ 'dir/': '', '../x': '', 'a.txt': '', 'b.txt': '', 'won!/c': '', K_che: '', M__nze: '' });
  const odd = renamed(renamed(renamed(archive, 'b.txt', 'a.txt'), 'K_che', 'K\x81che'), 'M__nze', 'M\xc3\xbcnze');
  expect(await namesIn(Buffer.concat([odd, Buffer.alloc(9)]))).toEqual([
    '../x',
    'a.txt',
    'a (2).txt',
    'won_/c',
    'Küche',
    'Münze',
  ]);
});

test('hidden files and private keys are left out and counted', async () => {
  const hidden = { '.env': '', 'a/.git/config': '', '__MACOSX/a': '', 'a/Thumbs.db': '' };
  const { children, leftOut } = await read(
    zip({ ...hidden, 'ssh/id_rsa': '', 'notes.txt': PEM, 'long.txt': 'x'.repeat(99_000) + PEM, './a.txt': '' }),
  );
  expect([children.map(({ name }) => name), leftOut]).toEqual([
    ['long.txt', './a.txt'],
    { 'hidden-files': 4, 'private-keys': 2 },
  ]);
  await expect(children[0].read()).rejects.toMatchObject({ reason: 'not-permitted' });
});

test('a private key is known in its usual forms, and a public one is none', () => {
  const is = (content) => isPrivateKey('a.key', Buffer.from(content));
  const ders = ['pkcs8', 'sec1'].map((type) => keys.privateKey.export({ type, format: 'der' }));
  expect([PEM, JSON.stringify({ private_key: PEM }), ...ders].map(is)).toEqual([true, true, true, true]);
  const harmless = [
    ...['pem', 'der'].map((format) => keys.publicKey.export({ type: 'spki', format })),
    'It starts -----BEGIN PRIVATE KEY----- always.',
  ];
  expect([...harmless.map(is), isPrivateKey('id_rsa.pub')]).toEqual([false, false, false, false]);
});

test.each([
  ['is encrypted', FLAGS, 1, 'unsupported', /password/],
  ['is packed by bzip2', METHOD, 12, 'unsupported', /Deflate/],
  ['has a wrong checksum', CHECKSUM, 1, 'damaged', /checksum/],
  ['is far larger than it states', SIZE, 10, 'damaged', /larger than/],
  ['is larger than it states', SIZE, 100_000, 'damaged', /larger than/],
  ['is over the limit of a file', SIZE, 200_000_001, 'too-large', /200 MB/],
])('a member that %s costs only itself', async (_, field, value, reason, words) => {
  const { children } = await read(patched(zip({ a: 'x'.repeat(500_000), b: 'sound' }), field, value));
  await expect(children[0].read()).rejects.toMatchObject({ reason, message: expect.stringMatching(words) });
  expect(String(await children[1].read())).toBe('sound');
});

test('the limits on files, bytes and depth hold over all depths', async () => {
  await expect(read(many(10_001))).rejects.toThrow(/10,000 files/);
  await expect(read(patched(many(6), SIZE, 190_000_000, 6))).rejects.toThrow(/1 GB/);
  await expect(read(patched(docx(para('a')), SIZE, 2_000_000_000))).rejects.toThrow(/1 GB/);

  const half = patched(many(3), SIZE, 190_000_000, 3);
  const { source, children } = await read(zip({ 'a.zip': half, 'b.zip': half }));
  await (await source.child(children[0])).contents(1);
  await expect((await source.child(children[1])).contents(1)).rejects.toThrow(/1 GB/);

  const wrapped = (times) => (times ? zip({ 'inner.zip': wrapped(times - 1) }) : many(0));
  const descend = async (outer) => {
    const [child] = (await outer.contents(1)).blocks;
    return child ? 1 + (await descend(await outer.child(child))) : 0;
  };
  expect(await descend(await Source.of(wrapped(4)))).toBe(4);
  await expect(descend(await Source.of(wrapped(5)))).rejects.toThrow(/4 files deep/);
});

function compound(...streams) {
  const names = ['Root Entry', ...streams].map((name) => Buffer.from(name.padEnd(64, '\0'), 'utf16le'));
  return Buffer.concat([Buffer.from('d0cf11e0a1b11ae1'.padEnd(1024, '0'), 'hex'), ...names]);
}

test.each([
  ['an Apple Pages, Numbers or Keynote document', 'Export it as a PDF', zip({ 'Index/Document.iwa': '' })],
  ['an EPUB book', 'Export it as a PDF', zip({ mimetype: 'application/epub+zip' })],
  ['an Excel binary workbook', 'Save it as .xlsx', zip({ 'xl/workbook.bin': '' })],
  ['a Word 97-2003 document', 'Save it as .docx or PDF', compound('WordDocument', 'Workbook')],
  ['an Excel 97-2003 workbook', 'Save it as .xlsx or PDF', compound('Workbook')],
  ['an Outlook message', 'Save it as .eml or PDF', compound('__properties_version1.0', 'WordDocument')],
  ['a password-protected Office document', 'Save a copy without the password', compound('EncryptedPackage')],
  ['a Rich Text document', 'Export it as a PDF', Buffer.from('{\\rtf1\\ansi Minutes}')],
])('%s is called that, with a remedy', async (what, remedy, file) => {
  await expect(Source.of(file)).rejects.toThrow(`This is ${what}, not a picture. ${remedy}, and give that.`);
});

test.each([
  ['EMF', `\x01\0\0\0${'\0'.repeat(36)} EMF`],
  ['WMF', '\x01\0\t\0\0\x03'],
])('an %s picture inside a file is called that', async (label, head) => {
  const { source, children } = await read(zip({ picture: head }));
  await expect(source.child(children[0])).rejects.toThrow(`mur cannot open ${label} files`);
});

test('an archive of documents is an archive, a template is a document, and so is a cut-off one', async () => {
  const labelOf = async (file) => (await Source.of(file)).type.label;
  expect(await labelOf(zip({ 'minutes.docx': docx(''), 'password/document.xml': '' }))).toBe('ZIP archive');
  expect(await labelOf(odf('text-template', ''))).toBe('OpenDocument text');
  await expect(read(docx(para('a')).subarray(0, 200))).rejects.toThrow('The Word document ends early');
});
