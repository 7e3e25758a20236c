// Turns variables, sums and modern colours into the plain values that librsvg reads.
import { calc } from '@csstools/css-calc';
import { color, serializeRGB } from '@csstools/css-color-parser';
import {
  type ComponentValue,
  isFunctionNode,
  parseCommaSeparatedListOfComponentValues,
  parseListOfComponentValues,
} from '@csstools/css-parser-algorithms';
import { tokenize } from '@csstools/css-tokenizer';
import { copyOf, type Element, element, elementsOf, inherited, isElement, withChildren } from './tree.ts';

const MODERN = /\b(var|calc|min|max|clamp|light-dark|color|color-mix|contrast-color|(ok)?l(ab|ch)|hwb)\(|\(\s*from /i;
const NOT_CSS = /^(href|d|id|class|content|on\w+|data-.*|aria-.*|.*:.*)$/;
/** Variables that refer to each other can double in length at every step. */
const MAX_VALUE_LENGTH = 10_000;
const MAX_COPIED_ELEMENTS = 100_000;

/** Gives the elements with a value that could not be made plain. */
export function resolveValues(root: Element, byId: Map<string, Element>): Element[] {
  const unresolved = copyUsedWithVariables(root, byId);
  for (const target of elementsOf(root)) {
    const plain = (value: string): string => {
      if (!MODERN.test(value) || value.startsWith('url(')) return value;
      const result = resolve(value, target);
      if (result && MODERN.test(result)) unresolved.push(target);
      // A browser then acts as if nothing were set.
      return result ?? 'inherit';
    };
    for (const [property, value] of target.style) {
      // A variable is resolved where it is set, so those below find it plain.
      target.style.set(property, property.startsWith('--') ? (resolve(value, target) ?? '') : plain(value));
    }
    for (const [name, value] of Object.entries(target.attributes)) {
      if (!NOT_CSS.test(name)) target.attributes[name] = plain(value);
    }
  }
  return unresolved;
}

/** What a `<use>` shows takes its variables from the `<use>`, so each gets a copy of its own, set beneath them. */
function copyUsedWithVariables(root: Element, byId: Map<string, Element>): Element[] {
  const all = elementsOf(root);
  const variablesOf = ({ style }: Element): [string, string][] => [...style].filter(([name]) => name.startsWith('--'));
  if (!all.some((one) => one !== root && variablesOf(one).length)) return [];
  const dependents = new Set<Element>();
  for (const one of all) {
    if (![...one.style.values(), ...Object.values(one.attributes)].some((value) => value.includes('var('))) continue;
    for (let at: Element | undefined = one; at; at = at.parent) dependents.add(at);
  }
  const skipped: Element[] = [];
  let copied = 0;
  for (const use of all.filter(({ name }) => name === 'use')) {
    const source = byId.get(use.attributes.href ?? '');
    if (!source || !dependents.has(source)) continue;
    if (copied > MAX_COPIED_ELEMENTS) {
      skipped.push(use);
      continue;
    }
    const copy = copyOf(source);
    copied += elementsOf(copy).length;
    copy.attributes.id = `mur-copy-${copied}`;
    use.attributes.href = `#${copy.attributes.id}`;
    withChildren(use, [element('defs', {}, [copy]), ...use.children.filter(isElement)]);
  }
  return skipped;
}

/** `undefined` when it needs a variable that is not set, or that needs itself. */
function resolve(value: string, target: Element, open: string[] = []): string | undefined {
  if (!MODERN.test(value)) return value;
  let length = 0;
  const textOf = (nodes: ComponentValue[]): string | undefined => {
    const parts = nodes.map((node) => (length > MAX_VALUE_LENGTH ? undefined : plain(node)));
    return parts.includes(undefined) ? undefined : parts.join('').trim();
  };
  const variable = (name: string): string | undefined => {
    const set = open.includes(name) || open.length > 16 ? undefined : inherited(target, name);
    const result = set ? resolve(set, target, [...open, name]) : undefined;
    length += result?.length ?? 0;
    return result;
  };
  const plain = (node: ComponentValue): string | undefined => {
    if (!isFunctionNode(node)) return node.toString();
    const name = node.getName().toLowerCase();
    const [first = [], ...rest] = parseCommaSeparatedListOfComponentValues(tokenize({ css: node.value.join('') }));
    if (name === 'var') {
      const fallback = rest.map((part) => part.join('')).join();
      return variable(first.join('').trim()) ?? (fallback ? textOf(componentsOf(fallback)) : undefined);
    }
    if (name === 'light-dark') return textOf(isDark(target) ? (rest[0] ?? []) : first);
    const inner = textOf(node.value)?.replace(/currentcolor/gi, () => currentColour(target));
    return inner === undefined ? undefined : simplified(`${node.getName()}(${inner})`);
  };
  try {
    return textOf(componentsOf(value));
  } catch {
    // The parser throws on some unclosed brackets. The value then counts as unresolved.
    return value;
  }
}

function simplified(call: string): string {
  const [node] = componentsOf(call);
  const colour = node && color(node);
  return colour ? serializeRGB(colour).toString() : calc(call);
}

export function currentColour(target: Element | undefined): string {
  const colour = inherited(target, 'color') ?? 'black';
  return /currentcolor/i.test(colour) ? currentColour(target?.parent) : colour;
}

function isDark(target: Element): boolean {
  return /^(only\s+)?dark(\s+only)?$/.test(inherited(target, 'color-scheme') ?? '');
}

function componentsOf(css: string): ComponentValue[] {
  return parseListOfComponentValues(tokenize({ css }));
}
