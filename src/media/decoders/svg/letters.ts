// Text whose letters are placed one by one, along a path or by a list of positions. librsvg does neither.
import { svgPathProperties } from 'svg-path-properties';
import { pixelsIn, runsOf, widthOf } from './metrics.ts';
import { type Element, element, inherited, isElement, numbersIn, textOf, withChildren } from './tree.ts';

/** Scripts that join their letters or run from the right, and so cannot be set one by one. */
const JOINED = /[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const LOOK = ['font', 'font-family', 'font-size', 'font-weight', 'font-style', 'fill', 'stroke'];

/** Turns a `text` that is all on one path into a group of letters. False when it cannot. */
export function setOnPath(onPath: Element, byId: Map<string, Element>): boolean {
  const { parent: text, attributes } = onPath;
  const path = byId.get(attributes.href ?? '');
  const outline = attributes.path ?? path?.attributes.d;
  if (text?.name !== 'text' || !outline || JOINED.test(textOf(onPath))) return false;
  if (textOf(text).trim() !== textOf(onPath).trim()) return false;

  const curve = curveOf(outline);
  if (!curve) return false;
  const letters = runsOf(onPath).flatMap(({ text: run, holder }) =>
    (run.replace(/\s+/g, ' ').match(/.\p{M}*/gu) ?? []).map((letter) => ({
      letter,
      holder,
      width: widthOf(letter, holder),
    })),
  );
  while (letters[0]?.letter === ' ') letters.shift();
  while (letters.at(-1)?.letter === ' ') letters.pop();
  const share = { middle: 0.5, end: 1 }[inherited(onPath, 'text-anchor') ?? ''] ?? 0;
  const length = curve.getTotalLength();
  const dy = pixelsIn(text.attributes.dy, widthOf('一', text)) ?? 0;
  let at = (pixelsIn(attributes.startOffset, length) ?? 0) - share * letters.reduce((sum, { width }) => sum + width, 0);

  const drawn = letters.map(({ letter, holder, width }) => {
    const middle = at + width / 2;
    at += width;
    // Widths are estimates, so letters past an end go straight on, where a browser would drop them.
    const onCurve = Math.min(Math.max(middle, 0), length);
    const { x, y, tangentX, tangentY } = curve.getPropertiesAtLength(onCurve);
    const angle = (Math.atan2(tangentY, tangentX) * 180) / Math.PI || 0;
    const transform = `${path?.attributes.transform ?? ''} translate(${x} ${y}) rotate(${angle})`;
    const glyph = element('text', { transform, x: middle - onCurve, y: dy, 'text-anchor': 'middle' }, [letter]);
    for (const property of LOOK) {
      const value = inherited(holder, property);
      if (value && value !== inherited(text, property)) glyph.style.set(property, value);
    }
    return glyph;
  });
  text.name = 'g';
  withChildren(text, drawn);
  return true;
}

/** Gives each letter of `x="10 20 30"` a span of its own, as in files made from PDFs. False when it cannot. */
export function setAtPositions(text: Element): boolean {
  const lists = ['x', 'y', 'dx', 'dy']
    .map((name) => ({ name, values: text.attributes[name]?.trim().split(/[\s,]+/) ?? [] }))
    .filter(({ values }) => values.length > 1);
  const isTurned = numbersIn(text.attributes.rotate).some(Boolean);
  if (!lists.length) return !isTurned;
  if (text.children.some(isElement) || JOINED.test(textOf(text))) return false;
  const keepsSpaces = inherited(text, 'xml:space') === 'preserve' || inherited(text, 'white-space') === 'pre';
  const letters = [...(keepsSpaces ? textOf(text) : textOf(text).trim().replace(/\s+/g, ' '))];
  const spans = letters.map((letter, i) => {
    const place = lists.flatMap(({ name, values }) => (values[i] ? [[name, values[i]]] : []));
    return element('tspan', { ...Object.fromEntries(place), 'xml:space': 'preserve' }, [letter]);
  });
  for (const { name } of lists) delete text.attributes[name];
  withChildren(text, spans);
  return !isTurned;
}

function curveOf(outline: string): InstanceType<typeof svgPathProperties> | undefined {
  try {
    return new svgPathProperties(outline);
  } catch {
    return undefined;
  }
}
