// Gives each element the declarations that win for it. librsvg knows too little CSS to be left to do that.
import { compile, type Options } from 'css-select';
import { isTraversal, parse, type Selector } from 'css-what';
import { type Declaration, parseDeclarations, type Stylesheet } from './stylesheet.ts';
import { type Element, isElement, type Node, textOf } from './tree.ts';

interface Rule {
  matches(element: Element): boolean;
  specificity: number;
  order: number;
  declarations: Declaration[];
}

const OPTIONS: Options<Node, Element> = {
  xmlMode: true,
  adapter: {
    isTag: isElement,
    getAttributeValue: ({ attributes }, name) => attributes[name],
    hasAttrib: ({ attributes }, name) => name in attributes,
    getChildren: (node) => (isElement(node) ? node.children : []),
    getName: ({ name }) => name,
    getParent: ({ parent }) => parent ?? null,
    getSiblings: (node) => (isElement(node) && node.parent?.children) || [node],
    getText: textOf,
    removeSubsets: (nodes) => nodes,
  },
};

export function cascade(elements: Element[], sheet: Stylesheet): void {
  const rules = indexed(sheet);
  for (const element of elements) {
    const { id, class: classes = '', style } = element.attributes;
    const declarations = [...new Set(['', id, ...classes.split(/\s+/)])]
      .flatMap((key) => rules.get(key) ?? [])
      .filter((rule) => rule.matches(element))
      .sort((a, b) => a.specificity - b.specificity || a.order - b.order)
      .flatMap((rule) => rule.declarations)
      .concat(style ? parseDeclarations(style) : [])
      .sort((a, b) => Number(a.important) - Number(b.important));
    for (const { property, value } of declarations) {
      // The order counts between a shorthand and its parts.
      element.style.delete(property);
      element.style.set(property, value);
    }
  }
  for (const { attributes } of elements) delete attributes.style;
}

/** By a class or id that an element must have to match, since a map may have thousands of each. */
function indexed(sheet: Stylesheet): Map<string | undefined, Rule[]> {
  const index = new Map<string | undefined, Rule[]>();
  for (const [order, { selector: list, declarations }] of sheet.rules.entries()) {
    for (const selector of unlessUnknown(() => parse(list)) ?? []) {
      const subject = selector.slice(selector.findLastIndex(isTraversal) + 1);
      const key = subject.map(classOrId).find(Boolean) ?? '';
      const specificity = specificityOf(selector);
      const matches = unlessUnknown(() => compile<Node, Element>([selector], OPTIONS));
      if (!index.has(key)) index.set(key, []);
      if (matches) index.get(key)?.push({ matches, specificity, order, declarations });
    }
  }
  return index;
}

/** Such as `:focus` or `::before`, which match nothing in a picture. */
function unlessUnknown<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function classOrId(part: Selector): string | undefined {
  return part.type === 'attribute' && part.ignoreCase === 'quirks' ? part.value : undefined;
}

function specificityOf(selector: Selector[]): number {
  const weigh = (part: Selector): number => {
    if (part.type === 'attribute') return part.name === 'id' && classOrId(part) ? 1e6 : 1e3;
    if (part.type !== 'pseudo') return part.type === 'tag' ? 1 : 0;
    if (part.name === 'where') return 0;
    return Array.isArray(part.data) ? Math.max(...part.data.map(specificityOf)) : 1e3;
  };
  return selector.reduce((sum, part) => sum + weigh(part), 0);
}
