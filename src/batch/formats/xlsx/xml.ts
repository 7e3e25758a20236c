// XML that is read, changed and written back. Names are matched without their prefix, which each program picks freely.
import { parseXml, XmlElement, type XmlNode, XmlText } from '@rgrove/parse-xml';

export type Attributes = Record<string, string>;

export const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

export function parse(xml: string): XmlElement {
  const { root } = parseXml(xml);
  if (!root) throw new Error('The XML has no root element.');
  return root;
}

export function localName({ name }: XmlElement): string {
  return name.slice(name.indexOf(':') + 1);
}

/** The namespace prefix, with its colon. */
export function prefixOf({ name }: XmlElement): string {
  return name.slice(0, name.indexOf(':') + 1);
}

export function children(parent: XmlElement | undefined, name?: string): XmlElement[] {
  const elements = parent?.children.filter((node) => node instanceof XmlElement) ?? [];
  return name ? elements.filter((element) => localName(element) === name) : elements;
}

export function child(parent: XmlElement | undefined, name: string): XmlElement | undefined {
  return children(parent, name)[0];
}

/** The element and all within it, in the document's order. */
export function descendants(element: XmlElement): XmlElement[] {
  return [element, ...children(element).flatMap(descendants)];
}

export function parentOf({ parent }: XmlElement): XmlElement | undefined {
  return parent instanceof XmlElement ? parent : undefined;
}

/** The schema fixes the order of children, so the new one goes before the first for which `isLater` holds. */
export function addChild(
  parent: XmlElement,
  name: string,
  attributes: Attributes = {},
  isLater: (sibling: XmlElement) => boolean = () => false,
): XmlElement {
  const element = new XmlElement(prefixOf(parent) + name, attributes);
  element.parent = parent;
  const next = children(parent).find(isLater);
  parent.children.splice(next ? parent.children.indexOf(next) : parent.children.length, 0, element);
  return element;
}

export function remove(element: XmlElement): void {
  const parent = parentOf(element);
  if (parent) parent.children = parent.children.filter((node) => node !== element);
}

export function setText(element: XmlElement, text: string): void {
  element.children = [new XmlText(text)];
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === '1' || attribute === 'true';
}

export function serialize(node: XmlNode): string {
  if (node instanceof XmlText) return escapeText(node.text);
  return node instanceof XmlElement ? tag(node.name, node.attributes, node.children.map(serialize).join('')) : '';
}

export function tag(name: string, attributes: Attributes, content = ''): string {
  let start = `<${name}`;
  for (const [key, value] of Object.entries(attributes)) start += ` ${key}="${value.replace(/[&<>"\t\n\r]/g, entity)}"`;
  return content ? `${start}>${content}</${name}>` : `${start}/>`;
}

export function escapeText(text: string): string {
  return text.replace(/[&<>\r]/g, entity);
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function entity(character: string): string {
  return ENTITIES[character] ?? `&#${character.charCodeAt(0)};`;
}

/**
 * Takes the elements of one name out of a document, unparsed. A tree of all the rows of a large worksheet would
 * take hundreds of megabytes, and most of them are never looked at.
 */
export function extract(xml: string, name: string): { root: XmlElement; items: string[] } {
  // Only in a comment or CDATA can a "<" be anything but the start of a tag.
  const plain = xml.includes('<!') ? serialize(parse(xml)) : xml;
  const items: string[] = [];
  const pattern = new RegExp(`<((?:[\\w.-]+:)?${name})(?:\\s[^<>]*?)?(?:/>|>.*?</\\1\\s*>)`, 'gs');
  const rest = plain.replace(pattern, (item) => {
    items.push(item);
    return '';
  });
  return { root: parse(rest), items };
}
