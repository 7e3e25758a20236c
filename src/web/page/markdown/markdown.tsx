// A model's Markdown as elements. No string ever becomes HTML: markup in it stays text, and a picture becomes a link.
import type { MarkedToken, Token, Tokens } from 'marked';
import { type ComponentChildren, h, type JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { CodeBlock } from './code-block.tsx';
import { Formula } from './formula.tsx';
import { lex } from './lexer.ts';
import type { MathToken } from './math.ts';

const PLAIN_TAGS = { paragraph: 'p', blockquote: 'blockquote', strong: 'strong', em: 'em', del: 'del' };
const ENTITY = /&(#\d+|#x[\da-f]+|[a-z][a-z\d]*);/gi;

export function Markdown({ text }: { text: string }): JSX.Element {
  return <div class="answer">{useMemo(() => nodesOf(lex(text)), [text])}</div>;
}

function nodesOf(tokens: Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map(nodeOf);
}

function nodeOf(token: MarkedToken | MathToken): ComponentChildren {
  switch (token.type) {
    case 'math':
      return <Formula token={token} />;
    case 'paragraph':
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(PLAIN_TAGS[token.type], null, nodesOf(token.tokens));
    case 'list_item':
      return itemOf(token);
    case 'heading':
      return h(`h${Math.min(6, token.depth + 1)}`, null, nodesOf(token.tokens));
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>
          {token.items.map((item, i) => itemOf(item, numberOf(item, token.items[i - 1])))}
        </ol>
      ) : (
        <ul>{nodesOf(token.items)}</ul>
      );
    case 'code':
      return <CodeBlock code={token.text} language={token.lang} />;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'table':
      return tableOf(token);
    case 'link':
      return linkTo(token, nodesOf(token.tokens));
    case 'image':
      return linkTo(token, `[picture: ${token.text || token.href}]`);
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

/** `2. 5. 9.` are the model's own numbers, while `1. 1. 1.` asks to be counted. */
function numberOf(item: Tokens.ListItem, previous?: Tokens.ListItem): number | undefined {
  const [own, before] = [item, previous].map((it) => Number.parseInt(it?.raw ?? '', 10));
  return own === before ? undefined : own;
}

/** The lexer gives an item's paragraphs as bare texts, which would run together. */
function itemOf({ task, checked, tokens }: Tokens.ListItem, value?: number): JSX.Element {
  const blocks = (tokens as MarkedToken[]).map((token, i) =>
    i && token.type === 'text' ? h('p', null, nodeOf(token)) : nodeOf(token),
  );
  return h('li', { value }, task && (checked ? '☑ ' : '☐ '), blocks);
}

/** The browser has the table of entities. It is given nothing but the entity. */
function decoded(text: string): string {
  return text.replace(ENTITY, (entity) => {
    const character = new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent;
    // Of `&region;` a browser would read the start, as `®`.
    return character && !/.;$/.test(character) ? character : entity;
  });
}

/** An address that is not safe to follow is still there to be read. */
function linkTo(link: Tokens.Link | Tokens.Image, words: ComponentChildren): ComponentChildren {
  const href = decoded(link.href);
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return [words, href && link.text !== link.href && ` (${href})`];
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
