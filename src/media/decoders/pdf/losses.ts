// What a viewer shows of a page, and PDFium leaves out without a word.
import { intersection, type Region } from '../../../image/geometry.ts';
import type { Omission, PdfPart } from '../../omissions.ts';
import { type Annotation, lacksAppearance, withAnnotations } from './annotations.ts';
import type { OpenPage } from './document.ts';
import { hasDamagedDrawing } from './drawing.ts';
import { draws, fontNameOf, isSubstituted } from './fonts.ts';
import { fontsLackingGlyphs } from './glyphs.ts';
import { checkImage } from './images.ts';
import { OBJECT, objectsOf, type PageObject } from './objects.ts';
import { listOf, pdfium, textFrom } from './pdfium.ts';
import { runsOf } from './runs.ts';
import { withTextPage } from './text-page.ts';
import { Visibility } from './visibility.ts';

export interface Losses {
  omissions: Omission[];
  /** The page's JPEGs, which are yet to be checked. */
  jpegs: Uint8Array[];
}

const FORM_TYPE = { dynamicXfa: 2, staticXfa: 3 };
const MAX_NAMES = 5;
const MAX_NAME_LENGTH = 60;

/** For the `box` of a page that has been rendered. */
export function lossesIn(open: OpenPage, box: Region): Losses {
  const objects = objectsOf(open);
  const isInView = (it: { box?: Region }): boolean => Boolean(it.box && intersection(it.box, box));
  const inView = objects.filter(isInView);
  const visibility = new Visibility(open, objects);
  const images = inView.flatMap(({ type, handle }) => (type === OBJECT.image ? [checkImage(handle, open.page)] : []));
  const fonts = lackingFonts(open, inView, visibility, box);

  return withAnnotations(open, visibility, (all) => {
    const annotations = all.filter(isInView);
    const files = attachedFiles(open, all);
    const parts: Partial<Record<PdfPart, boolean>> = {
      xfa: isXfaCover(open, all),
      markup: annotations.some(lacksAppearance),
      'damaged-picture': images.includes('damaged'),
      'damaged-drawing': hasDamagedDrawing(open),
      'typed-text': annotations.some((it) => it.kind === 'typed' && !isDrawn(it)),
      media: annotations.some(({ kind }) => kind === 'media'),
    };
    const omissions = (Object.keys(parts) as PdfPart[]).flatMap((part): Omission[] =>
      parts[part] ? [{ kind: 'pdf-part', part }] : [],
    );
    if (fonts.length) omissions.push({ kind: 'pdf-fonts', names: someOf(fonts) });
    if (files.length) omissions.push({ kind: 'pdf-attachments', count: files.length, names: someOf(files) });
    return { omissions, jpegs: images.filter((image) => typeof image !== 'string') };
  });
}

function lackingFonts(open: OpenPage, objects: PageObject[], visibility: Visibility, box: Region): string[] {
  if (!fontsOf(objects.map(({ handle }) => handle)).length) return [];
  const runs = withTextPage(open, (textPage) => runsOf(open, textPage, visibility)).filter(
    (run) => !run.isOverlay && intersection(run.box, box),
  );
  const needs = new Map<number, Set<string>>();
  const lacking = new Set<number>();
  for (const { font, text, unmapped } of runs) {
    const needed = needs.get(font) ?? new Set();
    needs.set(font, needed);
    for (const character of text) needed.add(character);
    // With no character to go by, PDFium picks a glyph by its number in a font that it does not have.
    if (unmapped.length && isSubstituted(font)) lacking.add(font);
  }
  for (const [font, needed] of needs) {
    if (isSubstituted(font) && [...needed].some((it) => !draws(font, it))) lacking.add(font);
  }
  return [...lacking, ...fontsLackingGlyphs(open, needs, runs)].map(fontNameOf);
}

function fontsOf(objects: number[]): number[] {
  return [...new Set(objects.map((object) => pdfium.FPDFTextObj_GetFont(object)))].filter(Boolean);
}

/** A value whose appearance the file does not hold is set by PDFium, which skips the letters that its font lacks. */
function isDrawn({ handle, text }: Annotation): boolean {
  const flatten = (object: number): number[] =>
    pdfium.FPDFPageObj_GetType(object) === OBJECT.form
      ? listOf(pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject, object).flatMap(flatten)
      : [object];
  if (!text.trim()) return true;
  const fonts = fontsOf(listOf(pdfium.FPDFAnnot_GetObjectCount, pdfium.FPDFAnnot_GetObject, handle).flatMap(flatten));
  return fonts.length > 0 && [...new Set(text)].every((it) => it <= '~' || fonts.some((font) => draws(font, it)));
}

/** A static XFA form also has ordinary fields, which are drawn. */
function isXfaCover({ document }: OpenPage, annotations: Annotation[]): boolean {
  const type = pdfium.FPDF_GetFormType(document);
  const isBare = pdfium.FPDF_GetPageCount(document) === 1 && !annotations.some(({ isField }) => isField);
  return type === FORM_TYPE.dynamicXfa || (type === FORM_TYPE.staticXfa && isBare);
}

/** A portfolio is a cover page with attachments. */
function attachedFiles({ document }: OpenPage, annotations: Annotation[]): string[] {
  const pinned = annotations.flatMap(({ kind, handle }) =>
    kind === 'file' ? [pdfium.FPDFAnnot_GetFileAttachment(handle)] : [],
  );
  const files = [...listOf(pdfium.FPDFDoc_GetAttachmentCount, pdfium.FPDFDoc_GetAttachment, document), ...pinned];
  return files.map((file) => textFrom(pdfium.FPDFAttachment_GetName, file));
}

/** The names are the file's own words, so they are kept short and on one line. */
function someOf(names: string[]): string[] {
  const plain = names.map((name) => name.replace(/[\p{C}\ufffd]/gu, '').slice(0, MAX_NAME_LENGTH));
  return [...new Set(plain)].filter(Boolean).slice(0, MAX_NAMES);
}
