// Which of a page's text a person can see. PDFium extracts all of it, and does not say which layers are off,
// so text that may be hidden is drawn alone to find out.
import { intersection, type Region, union } from '../../../image/geometry.ts';
import type { OpenPage } from './document.ts';
import { OBJECT, type PageObject, pointOf } from './objects.ts';
import { listOf, OUT, pdfium, uintOut } from './pdfium.ts';
import { probe } from './render.ts';

type Placed = PageObject & { box: Region };

export interface VisibleText {
  clip: Region;
  /** Opaque rectangles that are painted over it later. */
  covers: Region[];
  /** The text is not drawn, and stands for the words in a scan or in outlines. */
  isOverlay: boolean;
}

const TEXT_MODE = { fill: 0, invisible: 3 };
const OPAQUE_WHITE = 0xffff_ffff;
/** A thinner rectangle is a rule, or strikes text out. In points. */
const MIN_COVER = 4;

/** Answers by drawing with the page's objects switched off, so it is for a page that has been rendered already. */
export class Visibility {
  readonly #open: OpenPage;
  readonly #objects: Placed[];
  #isCleared = false;

  constructor(open: OpenPage, objects: PageObject[]) {
    this.#open = open;
    this.#objects = objects.filter((object): object is Placed => Boolean(object.box));
  }

  /** By handle. `hasGlyphs` tells a text that is switched off from one that draws nothing anyway. */
  texts(hasGlyphs: (text: number) => boolean): Map<number, VisibleText> {
    const objects = this.#objects;
    const hiddenGroups = this.#hiddenGroups(hasGlyphs);
    const visible = new Map<number, VisibleText>();
    const covers: Region[] = [];
    let marks: Placed[] | undefined;
    for (const object of objects.toReversed()) {
      const { handle, type, box, group, clip = box } = object;
      if (isCover(object)) covers.push(box);
      if (type !== OBJECT.text || hiddenGroups.has(group)) continue;
      const isOverlay = modeOf(handle) === TEXT_MODE.invisible;
      if (isOverlay || isInkless(object)) {
        marks ??= objects.filter((other) => !isInkless(other));
        const isOnBarePaper = !marks.some((mark) => intersection(mark.box, box));
        // A gradient's colour reads as white too.
        if (isOnBarePaper && this.#drawAlone([object]) !== 'ink') continue;
      }
      visible.set(handle, { clip, isOverlay, covers: isOverlay ? [] : covers.filter((it) => intersection(it, box)) });
    }
    return visible;
  }

  /** For an annotation that is on a layer. */
  showsAnnotationAt(box: Region): boolean {
    this.#clear();
    return probe(this.#open, box, true) !== 'nothing';
  }

  #hiddenGroups(hasGlyphs: (text: number) => boolean): Set<string> {
    const groups = new Map<string, Placed[]>();
    for (const object of this.#objects) {
      const { type, group, handle } = object;
      if (!group || type !== OBJECT.text || modeOf(handle) === TEXT_MODE.invisible) continue;
      if (!groups.get(group)?.push(object)) groups.set(group, [object]);
    }
    const isHidden = (texts: Placed[]): boolean =>
      [texts.slice(0, 1), texts].every((some) => this.#drawAlone(some) === 'nothing') &&
      texts.some(({ handle }) => hasGlyphs(handle));
    return new Set([...groups].flatMap(([group, texts]) => (isHidden(texts) ? [group] : [])));
  }

  #drawAlone(objects: Placed[]): ReturnType<typeof probe> {
    this.#clear();
    setActive(objects, true);
    const result = probe(this.#open, objects.map(({ box }) => box).reduce(union));
    setActive(objects, false);
    return result;
  }

  #clear(): void {
    if (!this.#isCleared) setActive(this.#objects, false);
    this.#isCleared = true;
  }
}

function setActive(objects: PageObject[], active: boolean): void {
  for (const { handle } of objects) pdfium.FPDFPageObj_SetIsActive(handle, Number(active));
}

function modeOf(text: number): number {
  return pdfium.FPDFTextObj_GetTextRenderMode(text);
}

/** As 0xAARRGGBB. */
function fillOf(object: number): number {
  if (!pdfium.FPDFPageObj_GetFillColor(object, OUT, OUT + 4, OUT + 8, OUT + 12)) return 0xff00_0000;
  return ((uintOut(3) << 24) | (uintOut(0) << 16) | (uintOut(1) << 8) | uintOut(2)) >>> 0;
}

/** Whether it seems to leave white paper as it is. */
function isInkless({ handle, type }: PageObject): boolean {
  const isBlank = (fill: number): boolean => fill === OPAQUE_WHITE || fill >>> 24 === 0;
  if (type !== OBJECT.text) return type === OBJECT.path && isBlank(fillOf(handle));
  const mode = modeOf(handle);
  return mode === TEXT_MODE.invisible || (mode === TEXT_MODE.fill && isBlank(fillOf(handle)));
}

/** An upright, opaque rectangle, as is used to black out or correct a text. */
function isCover({ handle, type, group, box }: Placed): boolean {
  if (type !== OBJECT.path || group || Math.min(box.width, box.height) < MIN_COVER) return false;
  pdfium.FPDFPath_GetDrawMode(handle, OUT, OUT + 4);
  if (!uintOut(0) || pdfium.FPDFPath_CountSegments(handle) > 5 || pdfium.FPDFPageObj_HasTransparency(handle))
    return false;
  const points = listOf(pdfium.FPDFPath_CountSegments, pdfium.FPDFPath_GetPathSegment, handle).map(pointOf);
  const distinct = (of: (point: number[]) => unknown): number => new Set(points.map(of)).size;
  return distinct(([x]) => x) === 2 && distinct(([, y]) => y) === 2 && distinct(String) === 4;
}
