// A model's Markdown as elements. No string ever becomes HTML: markup in it stays text, and a picture becomes a link.
import { lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { type ComponentChildren, h, type JSX } from 'preact';
import { useMemo } from 'preact/hooks';

const PLAIN_TAGS = {
  paragraph: 'p',
  blockquote: 'blockquote',
  strong: 'strong',
  em: 'em',
  del: 'del',
  list_item: 'li',
};

export function Markdown({ text }: { text: string }): JSX.Element {
  return <div class="answer">{useMemo(() => nodesOf(lexer(text, { gfm: true, breaks: true })), [text])}</div>;
}

function nodesOf(tokens: Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map(nodeOf);
}

function nodeOf(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'paragraph':
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
    case 'list_item':
      return h(
        PLAIN_TAGS[token.type],
        null,
        'task' in token && token.task && (token.checked ? '☑ ' : '☐ '),
        nodesOf(token.tokens),
      );
    case 'heading':
      return h(`h${Math.min(6, token.depth + 2)}`, null, nodesOf(token.tokens));
    case 'list':
      return token.ordered ? <ol start={token.start || 1}>{nodesOf(token.items)}</ol> : <ul>{nodesOf(token.items)}</ul>;
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'table':
      return tableOf(token);
    case 'link':
      return linkTo(token.href, nodesOf(token.tokens));
    case 'image':
      return linkTo(token.href, `[picture: ${token.text || token.href}]`);
    case 'text':
      return token.tokens ? nodesOf(token.tokens) : token.text;
    case 'escape':
      return token.text;
    case 'br':
    case 'hr':
      return h(token.type, null);
    case 'html':
      return token.block ? <pre>{token.raw}</pre> : token.raw;
    default:
      return null;
  }
}

function linkTo(href: string, words: ComponentChildren): ComponentChildren {
  if (!/^https?:\/\//i.test(href)) return words;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {words}
    </a>
  );
}

function tableOf({ header, rows }: Tokens.Table): JSX.Element {
  const rowOf = (cells: Tokens.TableCell[]): JSX.Element => (
    <tr>
      {cells.map((cell) =>
        h(cell.header ? 'th' : 'td', { style: { textAlign: cell.align ?? 'start' } }, nodesOf(cell.tokens)),
      )}
    </tr>
  );
  return (
    <table>
      <thead>{rowOf(header)}</thead>
      <tbody>{rows.map(rowOf)}</tbody>
    </table>
  );
}
