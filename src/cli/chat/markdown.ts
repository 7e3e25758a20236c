// An answer's Markdown as tokens that the terminal library can draw.
import { type Token, walkTokens } from 'marked';
import { printable } from '../../base/text.ts';
import { lex } from '../../web/page/markdown/lexer.ts';

export function tokensOf(markdown: string): Token[] {
  const tokens = lex(printable(markdown).replaceAll('\t', '   '));
  void walkTokens(tokens, (token) => {
    // A formula stays as it was written, and a picture keeps its address.
    if (token.type === 'math') Object.assign(token, { text: token.raw });
    if (token.type === 'image') Object.assign(token, { type: 'link' });
    if (token.type === 'link') token.href = token.href.replaceAll('&amp;', '&');
  });
  return tokens;
}
