// Rewrites an SVG in the part of the language that librsvg draws, and lists what is still lost. It runs in a worker.
import type { Region } from '../../../image/geometry.ts';
import type { SvgPart } from '../../omissions.ts';
import { settleAnimations } from './animation.ts';
import { fillCanvas, moveGeometry, moveOrigin, pageOf, paintBackground } from './boxes.ts';
import { cascade } from './cascade.ts';
import { setAtPositions, setOnPath } from './letters.ts';
import { addStandInFonts, runsOf } from './metrics.ts';
import { firstFamily, parseStylesheet } from './stylesheet.ts';
import { setFlowedText, setHtml } from './text-block.ts';
import { type Element, elementsOf, inherited, markupOf, own, parse, textOf, XHTML } from './tree.ts';
import { resolveValues } from './values.ts';

export interface Simplified {
  /** The markup at even places, and at odd ones the `data:` address of a picture in it. */
  pieces: string[];
  /** Each letter of its text, once. */
  letters: string[];
  lost: SvgPart[];
}

/** XML has no such character, so it can mark the pictures. */
const MARK = '\0';
const OUTSIDE = /url\((?!\s*["']?\s*(#|data:))/i;
const LINKING = ['fill', 'stroke', 'filter', 'mask', 'clip-path', 'marker-start', 'marker-mid', 'marker-end'];

export function simplify(bytes: Uint8Array): Simplified {
  const { root, linksStylesheet } = parse(bytes);
  const page = pageOf(root);
  const all = elementsOf(root);
  const byId = new Map(all.toReversed().flatMap((one) => (one.attributes.id ? [[`#${one.attributes.id}`, one]] : [])));

  const styles = all.filter(({ name }) => name === 'style');
  const sheet = parseStylesheet(styles.map(cssOf).join('\n'), page.width);
  for (const style of styles) style.children = [];
  cascade(all, sheet);
  const animated = settleAnimations(all, byId, sheet);
  const unresolved = new Set(resolveValues(root, byId));
  paintBackground(root, page);
  fillCanvas(root, page);

  const shown = elementsOf(root, isShown);
  const lost = new Set(shown.flatMap((element) => rewrite(element, page, byId) ?? []));
  const runs = elementsOf(root, isShown).flatMap((element) => (element.name === 'text' ? runsOf(element) : []));
  if (animated.length) lost.add('animation');
  if (shown.some((element) => unresolved.has(element))) lost.add('styles');
  if (linksStylesheet || sheet.imports.length || shown.some(linksOutside)) lost.add('linked-files');
  if (runs.some(({ holder }) => sheet.fonts.some((font) => usesFont(holder, font)))) lost.add('fonts');

  shown.forEach(addStandInFonts);
  const letters = [...new Set(runs.map(({ text }) => text).join(''))];
  return { pieces: markupOf(root).split(MARK), letters, lost: [...lost] };
}

function cssOf(style: Element): string {
  const { media } = style.attributes;
  return media ? `@media ${media}{${textOf(style)}}` : textOf(style);
}

/** Illustrator keeps its own data behind an extension that no viewer has. */
function isShown(element: Element): boolean {
  const { requiredExtensions = XHTML } = element.attributes;
  return own(element, 'display') !== 'none' && requiredExtensions === XHTML && element.name !== 'metadata';
}

/** Gives what of the element stays undrawn. */
function rewrite(element: Element, page: Region, byId: Map<string, Element>): SvgPart | undefined {
  const { name, attributes } = element;
  // A browser meets these, so in a switch it takes this element and not the fallback.
  delete attributes.requiredFeatures;
  delete attributes.requiredExtensions;
  // librsvg matches no language on a machine that has none set.
  if (/(^|,)\s*en\b/i.test(attributes.systemLanguage ?? '')) delete attributes.systemLanguage;
  if (name === 'mask') delete attributes.transform;
  moveGeometry(element);
  const misplaced = moveOrigin(element, page) ? undefined : 'styles';
  switch (name) {
    case 'foreignObject': {
      const isPlain = !elementsOf(element).some((one) => /^(img|svg|canvas|video|iframe|input|math)$/.test(one.name));
      const isEmpty = !textOf(element).trim() && !elementsOf(element).some(isPainted);
      setHtml(element, page);
      return isPlain && isEmpty ? undefined : 'html-layout';
    }
    case 'flowRoot':
      return !textOf(element).trim() || setFlowedText(element, page) ? misplaced : 'shaped-text';
    case 'textPath':
      return setOnPath(element, byId) ? misplaced : 'shaped-text';
    case 'text':
    case 'tspan':
      return setAtPositions(element) ? misplaced : 'text-layout';
    case 'image':
    case 'feImage': {
      const address = attributes.href?.trim() ?? '';
      if (name === 'feImage' && address.startsWith('#')) return 'styles';
      if (!/^data:/i.test(address)) return /^(#|$)/.test(address) ? misplaced : 'linked-pictures';
      attributes.href = MARK + address.replace(/[&<>"]/g, encodeURIComponent) + MARK;
      return misplaced;
    }
    case 'script':
      return 'scripts';
    case 'meshgradient':
    case 'hatch':
      return 'styles';
    default:
      return misplaced;
  }
}

function isPainted({ style }: Element): boolean {
  return [...style].some(
    ([property, value]) => /^(background|border|backdrop)/.test(property) && /gradient|url|blur|solid/.test(value),
  );
}

function linksOutside(element: Element): boolean {
  const { name, attributes } = element;
  if (/^(use|pattern|link|\w+Gradient)$/.test(name) && /^\s*[^#\s]/.test(attributes.href ?? '')) return true;
  return LINKING.some((property) => OUTSIDE.test(own(element, property) ?? ''));
}

function usesFont(text: Element, font: string): boolean {
  const families = inherited(text, 'font-family');
  return families ? firstFamily(families) === font : Boolean(inherited(text, 'font')?.toLowerCase().includes(font));
}
