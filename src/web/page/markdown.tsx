// A model's Markdown as elements. No string ever becomes HTML: markup in it stays text, and a picture becomes a link.
import { lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { type ComponentChildren, h, type JSX } from 'preact';
import { useMemo } from 'preact/hooks';

const PLAIN_TAGS = { paragraph: 'p', blockquote: 'blockquote', strong: 'strong', em: 'em', del: 'del' };
const ENTITY = /&(#\d+|#x[\da-f]+|[a-z][a-z\d]*);/gi;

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
      return h(PLAIN_TAGS[token.type], null, nodesOf(token.tokens));
    case 'list_item':
      return itemOf(token);
    case 'heading':
      return h(`h${Math.min(6, token.depth + 2)}`, null, nodesOf(token.tokens));
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{nodesOf(token.items)}</ol>
      ) : (
        <ul>{nodesOf(token.items)}</ul>
      );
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
      return token.tokens ? nodesOf(token.tokens) : decoded(token.text);
    case 'escape':
      return token.text;
    case 'br':
    case 'hr':
      return h(token.type, null);
    case 'html':
      // A table's cell has no other way to break a line.
      if (/^<br ?\/?>$/i.test(token.raw)) return <br />;
      return token.block ? <pre>{token.raw}</pre> : token.raw;
    default:
      return null;
  }
}

/** The lexer gives an item's paragraphs as bare texts, which would run together. */
function itemOf({ task, checked, tokens }: Tokens.ListItem): JSX.Element {
  const blocks = (tokens as MarkedToken[]).map((token, i) =>
    i && token.type === 'text' ? h('p', null, nodeOf(token)) : nodeOf(token),
  );
  return h('li', null, task && (checked ? '☑ ' : '☐ '), blocks);
}

/** The browser has the table of entities. It is given nothing but the entity. */
function decoded(text: string): string {
  return text.replace(ENTITY, (it) => new DOMParser().parseFromString(`<p>${it}`, 'text/html').body.textContent ?? it);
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
