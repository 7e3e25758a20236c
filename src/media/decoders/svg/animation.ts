// librsvg draws the moment before an animation starts, when what fades in is still invisible.
// This sets what stays at its end, and shows what comes and goes.
import type { Stylesheet } from './stylesheet.ts';
import { type Element, numbersIn, own } from './tree.ts';

const SMIL = /^(set|animate(Transform|Motion|Color)?)$/;
/** Such as `click` or `button.mouseover`. A time, or another animation's `begin` or `end`, comes by itself. */
const ON_EVENT = /^\s*(indefinite|([\w-]+\.)?(click|dblclick|mouse\w+|focus\w*|key\w+))\b[^;]*$/;

/** Gives the elements that move by themselves. */
export function settleAnimations(elements: Element[], byId: Map<string, Element>, sheet: Stylesheet): Element[] {
  return elements.flatMap((element) =>
    SMIL.test(element.name) ? settleSmil(element, byId) : settleCss(element, sheet),
  );
}

function settleSmil({ name, attributes, parent }: Element, byId: Map<string, Element>): Element[] {
  const { attributeName: property, href, begin = '', fill, dur, values, from, to, type, additive } = attributes;
  const target = href ? byId.get(href) : parent;
  if (!target || ON_EVENT.test(begin)) return [];
  const steps = (values?.split(';') ?? [from, to]).flatMap((step) => step?.trim() || []);
  const stays = (fill === 'freeze' || (name === 'set' && !dur)) && attributes.repeatCount !== 'indefinite';
  const value = property && (stays ? steps.at(-1) : mostVisible(target, property, steps));
  if (!value || !/^(xlink:)?[a-z][\w-]*$/i.test(property)) return [target];
  if (name === 'animateTransform') {
    const base = additive === 'sum' ? (target.attributes[property] ?? '') : '';
    target.attributes[property] = `${base} ${type ?? 'translate'}(${value})`;
  } else {
    target.style.delete(property);
    target.attributes[property.replace('xlink:', '')] = value;
  }
  return [target];
}

function settleCss(target: Element, { keyframes }: Stylesheet): Element[] {
  const settings = [...target.style].flatMap(([property, value]) => (/^(-\w+-)?animation/.test(property) ? value : []));
  const words = settings.flatMap((value) => value.split(/[\s,]+/));
  const animations = words.map((word) => keyframes.get(word)).filter((frames) => frames !== undefined);
  const stays = words.some((word) => word === 'forwards' || word === 'both') && !words.includes('infinite');
  for (const frames of animations) {
    const all = frames.flatMap(({ declarations }) => declarations);
    const end = words.includes('reverse') ? 0 : 100;
    const last = frames.flatMap(({ at, declarations }) => (at === end ? declarations : []));
    for (const { property, value } of stays ? last : all) {
      const shown = stays ? value : mostVisible(target, property, [value]);
      if (shown) target.style.set(property, shown);
    }
  }
  return animations.length ? [target] : [];
}

/** The step that shows more of an element than it shows now, if any does. */
function mostVisible(target: Element, property: string, steps: string[]): string | undefined {
  if (property === 'visibility' || property === 'display') return steps.find((step) => !/hidden|none/.test(step));
  if (!property.endsWith('opacity')) return undefined;
  return String(Math.max(...numbersIn([own(target, property) ?? 1, ...steps].join())));
}
