import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { valuesFor } from '../../bench/masking/values.mjs';
import { secretsIn } from '../../src/mask/secrets/index.ts';
import { wordsRule } from '../../src/mask/secrets/words.ts';
import { maskBlocks, maskText } from '../../src/mask/text.ts';

const bare = (text) => text.replace(/[⟦⟧]/g, '');

/** The text with each secret that is found between ⟦ and ⟧. */
function marked(text, moreRules) {
  return secretsIn(text, moreRules).reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)}⟦${rest.slice(start, end)}⟧${rest.slice(end)}`,
    text,
  );
}

const BODY = 'Zt4mQ8vXw2NcR7yLb5HdK9sFg3JpA6eUx1Tn';

describe('finds exactly', () => {
  test.each([
    `TOKEN=⟦ghp_${BODY}⟧ # for CI`,
    `a misread prefix: ⟦qhp_${BODY}⟧.`,
    'a lost underscore: ⟦ghp Zt4mQ8vXw2NcR7yLb5⟧ and more',
    `a space in it: ⟦sk-proj-Zt4mQ8v ${BODY}⟧ expires soon`,
    `KEY=⟦sk-proj-${BODY}\vq2⟧\nPORT=8080`,
    `KEY=⟦sk-proj-${BODY}⟧\vPORT=8080`,
    `-H "Key: ⟦sk-proj-${BODY}\vqvieh⟧" host`,
    `key ⟦sk-proj-${BODY}-\nq2x⟧ is new`,
    `use ⟦sk-pr\voj-${BODY}⟧ today`,
    'id ⟦AKlAQ3EGRTH5NBV2XK7M⟧',
    `posts to ⟦https://hooks.slack.com/services/T0123/B0456/abcdefgh⟧ secretlint-disable-line`,
    '{"apiKey": "⟦3f9a0c51d2e84b7a96c0⟧", "n": 1}',
    'https://shop.example/cb?access_token=⟦3f9a0c51d2e84b7a⟧&page=2',
    'aws_secret_access_key = ⟦wJalrXUtnFEMI/K7MDENG/bPxRfiCYzzAMPLEKEY⟧',
    'Authorization: Basic ⟦dXNlcjpodW50ZXIy⟧',
    `-----BEGIN RSA PRIVATE KEY-----\n⟦MIIE${BODY}\nabc⟧\n-----END RSA PRIVATE KEY-----`.replace('\nabc', '⟧\n⟦abc'),
    `⟦eyJhbGciOiJIUzI1NiJ9.eyJ${BODY.repeat(20)}.${BODY}⟧`,
    'Secret key\t⟦3f9a0c51d2e84b7a96c0⟧',
    'I changed the password to ⟦Tulip4821!⟧ today',
    'DB_PASS=⟦sunshine⟧',
    'Password: ⟦sunshine⟧',
    'Passphrase: ⟦correct horse battery staple⟧\nHint: none',
    'Passw0rd\t⟦plum-Harbor-73x⟧\tChange',
    'Password\n⟦Tulip4821!⟧\n⟦Comet7730!⟧\nTotal',
    'Your password is ⟦Tulip4821!⟧ until Monday',
    'DB_PASS="⟦two words 9⟧"',
    'site,user,password\n"Shop, Ltd",ada,⟦sunshine⟧\nbank,bo,⟦"a,b"⟧\nwiki,cy,\nThat is all.',
    '| Site | API key |\n| --- | --- |\n| Shop | ⟦abcdef⟧ |',
    '12,⟦4242424242424242⟧,⟦202-555-0143⟧,7',
    String.raw`{"text":"Card\n⟦4242 4242 4242 4242⟧ {\"password\": \"⟦sunshine⟧\"}"}`,
    '<password>⟦sunshine⟧</password>',
    'Password\t⟦sunshine⟧\tChange',
    `with ⟦eyJhbGci.e\v${BODY}\vgwklos⟧ attempt 2`,
    'PIN: ⟦4821⟧',
    'postgres://shop:⟦hunter2⟧@db.example.com/orders',
    'mysql -u root -p⟦hunter2⟧ shop',
    'WIFI:T:WPA;S:Home;P:⟦hunter22⟧;;',
    'paid with ⟦4242 4242 4242 4242⟧ 12/27',
    'qty 2 ⟦3782 822463 10005⟧',
    'was ⟦4242 4242\n4242 4242⟧ on Monday',
    'read as ⟦5555 5555 5555 4444⟧ or ⟦5S55 5555 5555 4444⟧',
    'Card number: ⟦4242 4242 4242 4243⟧',
    'to ⟦GB82 WEST 1234 5698 7654 32⟧ BIC WESTGB22',
    'to ⟦DE89 37O4 0044\n0532 0130 00⟧ today',
    'IBAN ⟦NL91ABNA0417164301⟧',
    'Ada <⟦ada.novak+shop@mail.example.co.uk⟧>, or write to\v⟦bo@example.com⟧.',
    'for ⟦ada.no\vvak@example.com⟧',
    'call ⟦+1 202 555 0143⟧ 24 hours a day, ⟦(206) 555-0112⟧ or ⟦020 7946 0958⟧',
    'on ⟦+44 20\n7946 0958⟧ until six',
    'Tel. ⟦555 0143⟧',
  ])('%j', (expected) => {
    expect(marked(bare(expected))).toBe(expected);
  });
});

test.each([
  'commit 9fceb02d0ae598e95dc970b74767f19372d61af8, read as 9fCebO2d0ae598e95dc97Ob74767f19372d6laf8',
  'request 123e4567-e89b-12d3-a456-426614174000 at 2024-11-05 14:32:07 from 192.168.100.200',
  'Order number 4000 1234 5678 9011, or 112-4837261-0948372, on 05.12.2024 05 12 2024',
  'NL91 ABNA 4417 1643 01 is no account',
  '123e4567-e89b-12d3-a456-424242424242\v4242',
  '424242424242\n4242 1234 5678 9011',
  '4242\t4242\t4242\t4242',
  '0.4242424242424242 and +12345678.90 and +2024-01-05',
  `"integrity": "sha512-${BODY}${BODY}=="`,
  `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5${BODY}`,
  `-----BEGIN CERTIFICATE-----\nMIIE${BODY}\n-----END CERTIFICATE-----`,
  'AbstractSingletonProxyFactoryBeanDefinitionParser2 useLayoutEffectOnMountOnly',
  '/tmp/build-Xk3Lq9/pics/IMG_20240105_103012.png and img_3fa9c1d2',
  'The password must be changed every year. Forgot your password? Password: required',
  '[masked card]\t4000 1234 5678 9011',
  'mysql --port=3306 shop',
  'const { user, password } = form;\nsend(user, options);',
  'password:\naccess_token: none',
  '-----BEGIN PRIVATE KEY-----\n[masked]\n-----END PRIVATE KEY-----',
  'Password: ••••••••',
  'password: string; token = process.env.TOKEN2; max_tokens: 4096; PWD=/home/ada/src',
  'secret: env:OPENAI_API_KEY',
  'PASS test/v2.test.ts, pass: 412',
  'logo@2x.png git@github.com:shop/app.git ada@box.local:~$ left-pad@1.3.0 ask @ada.novak',
])('leaves %j', (text) => {
  expect(marked(text)).toBe(text);
});

test('invented secrets are found with one letter misread, and masking twice changes nothing', () => {
  const kinds = fc.constantFrom('key', 'shortKey', 'card', 'iban', 'email', 'phone');
  const property = fc.property(fc.nat(), kinds, fc.nat(), (seed, kind, at) => {
    const written = bare(valuesFor(seed)[kind]());
    const place = 8 + (at % (written.length - 8));
    const secret = /key/i.test(kind) ? `${written.slice(0, place)}O${written.slice(place + 1)}` : written;
    const masked = maskText(`We have ${secret} on file.`);
    expect(masked).toMatch(/^We have \[masked [a-z]+\] on file\.$/);
    expect(maskText(masked)).toBe(masked);
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});

test('masking keeps the lines and cells of any text', () => {
  const values = valuesFor('lines');
  const pieces = fc.constantFrom(
    '\n',
    '\t',
    ' ',
    'Password:',
    '"',
    ...['key', 'card', 'iban'].map((it) => bare(values[it]())),
  );
  const property = fc.property(fc.array(fc.oneof(pieces, fc.string())), (parts) => {
    const breaks = (text) => text.replace(/[^\n\t]/g, '');
    expect(breaks(maskText(parts.join('')))).toBe(breaks(parts.join('')));
  });
  fc.assert(property, { seed: 17 });
});

test("a table's cell is masked by the label beside it or above it", () => {
  const rows = [
    ['Site', 'Password'],
    ['Shop', 'Tulip4821!'],
    ['API token', '3f9a0c51d2e84b7a96c0'],
  ];
  expect(maskBlocks([{ type: 'table', rows }])[0].rows.flat()).toEqual([
    ...['Site', 'Password', 'Shop', '[masked password]', 'API token', '[masked key]'],
  ]);
});

test.each([
  ['Marta Lindqvist', 'Dear ⟦MARTA\nLindqvlst⟧, ⟦MartaLindgvist⟧'],
  ['Ann', '⟦Ann⟧ wrote the Annual report'],
  ['$12,480.00', '⟦$12,48O.00⟧ and not $12,490.00'],
  ['[a-z]^(1)\\', 'see ⟦[a-z]^(1)\\⟧'],
])('the words %j are found', (words, expected) => {
  expect(marked(bare(expected), [wordsRule(words)])).toBe(expected);
});
