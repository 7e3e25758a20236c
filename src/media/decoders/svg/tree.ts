// An SVG as a tree that can be rewritten, and back as markup.
import { parseXml, XmlElement, XmlProcessingInstruction, XmlText } from '@rgrove/parse-xml';

export type Node = Element | string;

export interface Element {
  name: string;
  attributes: Record<string, string>;
  /** The element's own declarations after the cascade. They outrank its attributes. */
  style: Map<string, string>;
  children: Node[];
  parent?: Element;
}

const SVG = 'http://www.w3.org/2000/svg';
const XLINK = 'http://www.w3.org/1999/xlink';
export const XHTML = 'http://www.w3.org/1999/xhtml';
const ENTITY = /<!ENTITY\s+(\S+)\s+(["'])(.*?)\2/gs;
/** How much text a file's own entities may stand for. */
const MAX_ENTITY_CHARACTERS = 50_000_000;

/** Throws on a file that is cut short or is no XML. */
export function parse(bytes: Uint8Array): { root: Element; linksStylesheet: boolean } {
  const { root, children } = parseXml(withoutEntities(decode(bytes).trimStart()));
  if (!root) throw new Error('it has no element');
  const svg = adopt(root, {});
  svg.attributes.xmlns = SVG;
  return {
    root: svg,
    linksStylesheet: children.some(
      (node) => node instanceof XmlProcessingInstruction && node.name === 'xml-stylesheet',
    ),
  };
}

function decode(bytes: Uint8Array): string {
  const head = Buffer.from(bytes.subarray(0, 200)).toString('latin1');
  const declared = /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w-]+)/i.exec(head)?.[1];
  return new TextDecoder(head.startsWith('\xff\xfe') ? 'utf-16le' : declared).decode(bytes);
}

/** Illustrator declares its namespaces and styles as entities. An external one is never read. */
function withoutEntities(markup: string): string {
  const entities = new Map<string, string>();
  let spent = 0;
  const expand = (text: string): string =>
    text.replace(/&([\w.-]+);/g, (reference, name: string) => {
      const value = entities.get(name) ?? reference;
      spent += value.length;
      if (spent > MAX_ENTITY_CHARACTERS) throw new Error('its entities expand too far');
      return value;
    });
  const prologue = markup.slice(0, markup.search(/<[\w:]*svg[\s>/]/));
  for (const [, name = '', , value = ''] of prologue.matchAll(ENTITY)) entities.set(name, expand(value));
  return entities.size ? expand(markup) : markup;
}

/** Drops the prefixes of SVG, HTML and links, so that each thing has one name. */
function adopt(source: XmlElement, outerPrefixes: Record<string, string>): Element {
  let prefixes = outerPrefixes;
  for (const [name, value] of Object.entries(source.attributes)) {
    if (name.startsWith('xmlns:')) prefixes = { ...prefixes, [name.slice(6)]: value };
  }
  const local = (name: string, ...namespaces: string[]): string => {
    const colon = name.indexOf(':');
    return colon > 0 && namespaces.includes(prefixes[name.slice(0, colon)] ?? '') ? name.slice(colon + 1) : name;
  };
  const attributes = { ...source.attributes };
  for (const name of Object.keys(attributes).filter((key) => local(key, XLINK) === 'href' && key !== 'href')) {
    attributes.href ??= attributes[name] ?? '';
    delete attributes[name];
  }
  const children = source.children.flatMap((child): Node[] => {
    if (child instanceof XmlElement) return [adopt(child, prefixes)];
    return child instanceof XmlText ? [child.text] : [];
  });
  return element(local(source.name, SVG, XHTML), attributes, children);
}

export function element(name: string, attributes: Record<string, string | number>, children: Node[] = []): Element {
  const asText = Object.fromEntries(Object.entries(attributes).map(([key, value]) => [key, String(value)]));
  return withChildren({ name, attributes: asText, style: new Map(), children: [] }, children);
}

export function withChildren(parent: Element, children: Node[]): Element {
  parent.children = children;
  for (const child of children.filter(isElement)) child.parent = parent;
  return parent;
}

export function copyOf(source: Element): Element {
  const children = source.children.map((child) => (isElement(child) ? copyOf(child) : child));
  return Object.assign(element(source.name, source.attributes, children), { style: new Map(source.style) });
}

export function isElement(node: Node): node is Element {
  return typeof node !== 'string';
}

/** The element and all below it, in the file's order, but for those that `keep` refuses and all below them. */
export function elementsOf(root: Element, keep?: (element: Element) => boolean, found: Element[] = []): Element[] {
  if (keep && !keep(root)) return found;
  found.push(root);
  for (const child of root.children) if (isElement(child)) elementsOf(child, keep, found);
  return found;
}

export function textOf(node: Node): string {
  return isElement(node) ? node.children.map(textOf).join('') : node;
}

export function own({ style, attributes }: Element, property: string): string | undefined {
  return style.get(property) ?? attributes[property];
}

export function inherited(from: Element | undefined, property: string): string | undefined {
  if (!from) return undefined;
  const value = own(from, property);
  return value === undefined || value === 'inherit' ? inherited(from.parent, property) : value;
}

/** The numbers in a list or a length; none for a missing one. */
export function numbersIn(text = ''): number[] {
  return (text.match(/[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/gi) ?? []).map(Number);
}

export function markupOf(node: Node): string {
  if (!isElement(node)) return escaped(node);
  const style = [...node.style].map(([property, value]) => `${property}:${value}`).join(';');
  const attributes = Object.entries(style ? { ...node.attributes, style } : node.attributes);
  const tag = [node.name, ...attributes.map(([name, value]) => `${name}="${escaped(value)}"`)].join(' ');
  return `<${tag}>${node.children.map(markupOf).join('')}</${node.name}>`;
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
