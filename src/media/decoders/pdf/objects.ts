// What a page draws, as one flat list in the order of painting.
import { intersection, type Region, union } from '../../../image/geometry.ts';
import type { OpenPage } from './document.ts';
import { boxOf, boxOut, type Matrix, matrixOut } from './matrix.ts';
import { bytesAt, floatOut, listOf, OUT, pdfium, uintOut } from './pdfium.ts';

export const OBJECT = { text: 1, path: 2, image: 3, form: 5 };

export interface PageObject {
  handle: number;
  type: number;
  /** The part of the page that it may paint. Absent when it is cropped or clipped away. */
  box?: Region;
  /** The bounds of its clipping paths, within the page. */
  clip?: Region;
  /** The forms and layers that it is in, any of which may be switched off. Empty for most objects. */
  group: string;
}

const LAYER_MARK = Buffer.from('OC\0', 'utf16le');

export function objectsOf({ page, size, matrix }: OpenPage): PageObject[] {
  const objects: PageObject[] = [];
  const add = (handles: number[], toPage: Matrix, outer: Pick<PageObject, 'clip' | 'group'>): void => {
    const paths = new Map<number, Region | undefined>();
    for (const handle of handles) {
      const type = pdfium.FPDFPageObj_GetType(handle);
      const clip = clipOf(handle, toPage, outer.clip, paths);
      const group = outer.group + layersOf(handle);
      if (type === OBJECT.form) {
        const inner = listOf(pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject, handle);
        pdfium.FPDFPageObj_GetMatrix(handle, OUT);
        add(inner, matrixOut(toPage), { clip, group: `${group}/${handle}` });
      } else {
        pdfium.FPDFPageObj_GetBounds(handle, OUT, OUT + 4, OUT + 8, OUT + 12);
        objects.push({ handle, type, clip, group, box: clip && intersection(clip, boxOut(toPage)) });
      }
    }
  };
  const handles = listOf(pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject, page);
  add(handles, matrix, { clip: { x: 0, y: 0, ...size }, group: '' });
  return objects;
}

export function pointOf(segment: number): [x: number, y: number] {
  pdfium.FPDFPathSegment_GetPoint(segment, OUT, OUT + 4);
  return [floatOut(0), floatOut(1)];
}

/** Many objects share a path. `known` has the bounds of each by its first segment. */
function clipOf(
  object: number,
  toPage: Matrix,
  outer: Region | undefined,
  known: Map<number, Region | undefined>,
): Region | undefined {
  const paths = pdfium.FPDFPageObj_GetClipPath(object);
  let clip = outer;
  for (let i = pdfium.FPDFClipPath_CountPaths(paths) - 1; clip && i >= 0; i--) {
    const key = pdfium.FPDFClipPath_GetPathSegment(paths, i, 0);
    if (!known.has(key)) {
      const segments = listOf(pdfium.FPDFClipPath_CountPathSegments, pdfium.FPDFClipPath_GetPathSegment, paths, i);
      const points = segments.map(pointOf).map(([x, y]) => boxOf(x, y, x, y, toPage));
      known.set(key, points.length ? points.reduce(union) : undefined);
    }
    const bounds = known.get(key);
    clip = bounds && intersection(clip, bounds);
  }
  return clip;
}

function layersOf(object: number): string {
  let layers = '';
  for (let i = pdfium.FPDFPageObj_CountMarks(object) - 1; i >= 0; i--) {
    const mark = pdfium.FPDFPageObj_GetMark(object, i);
    const { length } = LAYER_MARK;
    pdfium.FPDFPageObjMark_GetName(mark, OUT + 4, length, OUT);
    if (uintOut(0) === length && LAYER_MARK.equals(bytesAt(OUT + 4, length))) layers += `/${mark}`;
  }
  return layers;
}
