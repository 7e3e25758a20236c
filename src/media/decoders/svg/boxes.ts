// What CSS says of an element's place and shape, which librsvg reads only from attributes.
import type { Region } from '../../../image/geometry.ts';
import { pixelsIn } from './metrics.ts';
import { type Element, element, numbersIn, own, withChildren } from './tree.ts';

const SHAPES = /^(rect|circle|ellipse|image|path|use)$/;
const GEOMETRY = ['x', 'y', 'width', 'height', 'r', 'rx', 'ry', 'cx', 'cy', 'd'];
const KEYWORDS: Record<string, string> = { left: '0%', top: '0%', center: '50%', right: '100%', bottom: '100%' };

/** The view box, in the drawing's own units. It is empty when the file states no size. */
export function pageOf({ attributes }: Element): Region {
  const [x = 0, y = 0, width = pixelsIn(attributes.width) ?? 0, height = pixelsIn(attributes.height) ?? 0] = numbersIn(
    attributes.viewBox,
  );
  return { x, y, width, height };
}

/** A canvas has whole pixels. Where that alone changes the page's shape, it would get a thin, clear margin. */
export function fillCanvas({ attributes }: Element, page: Region): void {
  const [width, height] = [pixelsIn(attributes.width), pixelsIn(attributes.height)];
  const hasOtherShape = width && height && Math.abs(width / height / (page.width / page.height) - 1) > 0.005;
  if (!hasOtherShape && Boolean(width) === Boolean(height)) attributes.preserveAspectRatio = 'none';
}

/** White text is often meant for the colour that the root's style gives the page. */
export function paintBackground(root: Element, { x, y, width, height }: Region): void {
  const fill = root.style.get('background-color') ?? root.style.get('background');
  if (!fill || !width || !height) return;
  // The rectangle also covers the margins of a page whose shape is not that of its view box.
  const ground = element('rect', { x: x - 4 * width, y: y - 4 * height, width: 9 * width, height: 9 * height });
  // The attribute counts when the style is no colour.
  ground.attributes.fill = 'none';
  ground.style.set('fill', fill).set('stroke', 'none');
  if (!/^(inherit|unset|initial)$/.test(fill)) withChildren(root, [ground, ...root.children]);
}

export function moveGeometry({ name, style, attributes }: Element): void {
  for (const property of SHAPES.test(name) ? GEOMETRY : []) {
    const value = style.get(property);
    if (value) attributes[property] = value.replace(/^path\(\s*["']|["']\s*\)$/g, '');
  }
}

/** Folds `transform-origin` into the transform. False when that takes a box that only a renderer knows. */
export function moveOrigin(target: Element, page: Region): boolean {
  const transform = own(target, 'transform');
  const origin = own(target, 'transform-origin');
  const isOwnBox = /^(fill|stroke|content|border)-box/.test(own(target, 'transform-box') ?? '');
  if (!transform || transform === 'none' || !(origin || isOwnBox)) return true;
  if (/^(\s*(translate[XY]?\([^%)]*\)|scale[XY]?\(1(,\s*1)?\)|rotate\(0\w*\)))+\s*$/.test(transform)) return true;
  if (isOwnBox) return false;
  const words = (origin ?? '').trim().split(/\s+/);
  const [first = 'center', second = 'center'] = words;
  const ordered = /top|bottom/.test(first) || /left|right/.test(second) ? [second, first] : [first, second];
  const [x = 0, y = 0] = ordered.map((word, i) => pixelsIn(KEYWORDS[word] ?? word, i ? page.height : page.width));
  if (target.style.has('transform')) {
    target.style.set('transform', `translate(${x}px,${y}px) ${transform} translate(${-x}px,${-y}px)`);
  } else target.attributes.transform = `translate(${x} ${y}) ${transform} translate(${-x} ${-y})`;
  target.style.delete('transform-origin');
  delete target.attributes['transform-origin'];
  return true;
}
