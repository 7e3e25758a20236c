// What lies on top of a page: a form's fields, notes, stamps, attached files and media.
import { intersection, type Region } from '../../../image/geometry.ts';
import type { OpenPage } from './document.ts';
import { boxOut } from './matrix.ts';
import { cString, listOf, OUT, pdfium, textFrom } from './pdfium.ts';
import type { Visibility } from './visibility.ts';

export interface Annotation {
  handle: number;
  /** `typed` is a value or a text box, which must be drawn. The others' text is ours, or opens on a click. */
  kind: 'typed' | 'choice' | 'note' | 'stamp' | 'file' | 'media';
  isField: boolean;
  box: Region;
  text: string;
}

const SUBTYPE = { link: 2, popup: 16, widget: 20 };
/** Any other subtype is a mark that may carry a note. */
const KINDS: Record<number, Annotation['kind']> = {
  3: 'typed',
  13: 'stamp',
  17: 'file',
  18: 'media',
  19: 'media',
  21: 'media',
  24: 'stamp',
  25: 'media',
  26: 'media',
};
const FIELD = { checkBox: 2, radioButton: 3, comboBox: 4, listBox: 5, text: 6, signature: 7 };
/** The flags Hidden and NoView. */
const NOT_SHOWN = 2 | 32;
const PASSWORD = 1 << 13;
const [CONTENTS, LAYER, APPEARANCE] = [cString('Contents'), cString('OC'), cString('AP')];

/** Passes `use` the annotations that a viewer shows. Their handles last until `use` returns. */
export function withAnnotations<Result>(
  open: OpenPage,
  visibility: Visibility,
  use: (shown: Annotation[]) => Result,
): Result {
  const handles = listOf(pdfium.FPDFPage_GetAnnotCount, pdfium.FPDFPage_GetAnnot, open.page).filter(Boolean);
  try {
    return use(handles.flatMap((handle) => read(handle, open, visibility) ?? []));
  } finally {
    for (const handle of handles) pdfium.FPDFPage_CloseAnnot(handle);
  }
}

/** PDFium makes up a missing appearance for a highlight or a box, but not for a line, a polygon or a stamp. */
export function lacksAppearance({ handle, kind }: Annotation): boolean {
  return (kind === 'note' || kind === 'stamp') && !pdfium.FPDFAnnot_HasKey(handle, APPEARANCE);
}

function read(handle: number, { form, matrix, size }: OpenPage, visibility: Visibility): Annotation | undefined {
  const subtype = pdfium.FPDFAnnot_GetSubtype(handle);
  if (subtype === SUBTYPE.link || subtype === SUBTYPE.popup || pdfium.FPDFAnnot_GetFlags(handle) & NOT_SHOWN)
    return undefined;
  const box = pdfium.FPDFAnnot_GetRect(handle, OUT) && intersection(boxOut(matrix), { x: 0, y: 0, ...size });
  if (!box || (pdfium.FPDFAnnot_HasKey(handle, LAYER) && !visibility.showsAnnotationAt(box))) return undefined;
  if (subtype === SUBTYPE.widget) {
    return box.width && box.height ? { handle, box, isField: true, ...fieldOf(handle, form) } : undefined;
  }
  const text = textFrom(pdfium.FPDFAnnot_GetStringValue, handle, CONTENTS);
  return { handle, box, isField: false, kind: KINDS[subtype] ?? 'note', text };
}

function fieldOf(widget: number, form: number): Pick<Annotation, 'kind' | 'text'> {
  const value = (): string => textFrom(pdfium.FPDFAnnot_GetFormFieldValue, form, widget);
  switch (pdfium.FPDFAnnot_GetFormFieldType(form, widget)) {
    case FIELD.text:
      return { kind: 'typed', text: pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD ? '' : value() };
    case FIELD.checkBox:
    case FIELD.radioButton:
      return { kind: 'choice', text: pdfium.FPDFAnnot_IsChecked(form, widget) ? '☒' : '☐' };
    case FIELD.comboBox:
    case FIELD.listBox: {
      // The value may be a code for the label that is shown.
      const options = Array.from({ length: pdfium.FPDFAnnot_GetOptionCount(form, widget) }, (_, i) => i);
      const chosen = options.filter((i) => pdfium.FPDFAnnot_IsOptionSelected(form, widget, i));
      const labels = chosen.map((i) => textFrom(pdfium.FPDFAnnot_GetOptionLabel, form, widget, i));
      return { kind: 'typed', text: labels.join(', ') || value() };
    }
    case FIELD.signature:
      return { kind: pdfium.FPDFAnnot_GetObjectCount(widget) ? 'stamp' : 'choice', text: '' };
    default:
      return { kind: 'choice', text: '' };
  }
}
