// Characters of symbol fonts, which Office stores as the code of a letter or in Unicode's private area.

const pairs = (codes: string, signs: string): Map<string, string> =>
  new Map([...signs].map((sign, i) => [codes.charAt(i), sign]));

const FONTS = new Map([
  [
    'symbol',
    pairs(
      'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-\xa3\xa5\xab\xac\xad\xae\xaf\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd2\xd3\xd4\xd6\xde\xe5',
      'αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−≤∞↔←↑→↓°±≥×•÷≠≈®©™√⇒∑',
    ),
  ],
  ['wingdings', pairs('(*JKLlnopqrx\xa7\xa8\xd8\xdf\xe0\xe7\xe8\xfb\xfc\xfd\xfe', '☎✉☺😐☹●■☐☐☐☐☒▪☐➢←→←→✗✓☒☑')],
  ['wingdings 2', pairs('OPQRST\xa3', '✗✓☒☑☒☒☐')],
]);

/** `text` as its font shows it. A symbol that is not known becomes `�`. */
export function inFont(text: string, font: string | undefined): string {
  const name = font?.toLowerCase() ?? '';
  const signs = FONTS.get(name);
  if (!signs) return text;
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (character) => {
    const code = String.fromCharCode(character.charCodeAt(0) & 0xff);
    return signs.get(code) ?? (code === ' ' || (name === 'symbol' && code < '\x7f') ? code : '\ufffd');
  });
}
