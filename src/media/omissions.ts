// What of a file a picture leaves out. The receipt's note, the model's caption and the web page are all worded from this.

import { count } from '../base/format.ts';
import { formatRegion, type Region } from '../image/geometry.ts';
import { describeLeftOut, type LeftOut } from './left-out.ts';
import { formatPages } from './page-ranges.ts';
import { formatMoment, formatSpan, type TimeRange } from './video/time-range.ts';

/** Stored in receipts, so a kind is never renamed. */
export type Omission =
  | { kind: 'other-pages'; unit: 'page' | 'frame'; shown: number; count: number }
  /** Of a document, some pages went as pictures, some as text, and of some only passages. */
  | { kind: 'some-pages'; count: number; shown: number[]; text: number[]; passages: number[] }
  /** The same for a file that is not drawn. */
  | { kind: 'some-text'; count: number; text: number[]; passages: number[] }
  | { kind: 'on-pages'; pages: number[]; omission: Omission }
  /** Of a video, only this moment or stretch was asked for. */
  | { kind: 'other-times'; shown: TimeRange; seconds: number }
  /** The video shows `count` different pictures, which is more than the model takes. */
  | { kind: 'some-frames'; shown: number; count: number }
  | { kind: 'cut-off'; seconds: number }
  | { kind: 'damaged-frames' }
  | { kind: 'other-tracks'; shown: number; count: number }
  | { kind: 'sound' }
  /** The tiles end before a long picture does. */
  | { kind: 'rest'; region: Region }
  /** A long picture was shrunk below half to be covered. */
  | { kind: 'small-print' }
  /** Its values would not show as they are, so this range of them was spread from black to white. */
  | { kind: 'scaled-values'; low: number; high: number }
  | { kind: 'colour-profile' }
  /** A stereo pair or a panorama's parts, in one JPEG. */
  | { kind: 'other-views'; count: number }
  | { kind: 'pdf-part'; part: PdfPart }
  /** `names` has the first few, here and below. */
  | { kind: 'pdf-fonts'; names: string[] }
  | { kind: 'pdf-attachments'; count: number; names: string[] }
  | { kind: 'svg-parts'; parts: SvgPart[] }
  | LeftOut;

export type SvgPart = keyof typeof SVG_PARTS;

export type PdfPart = keyof typeof PDF_PARTS;

const PDF_PARTS = {
  xfa: 'This is an XFA form, whose own pages and values are not drawn. Print it to a new PDF from Adobe Reader.',
  blank: 'Nothing is drawn on this page: it is blank, or its content cannot be read.',
  'damaged-picture': 'A picture on the page is damaged or cannot be decoded, so part or all of it may be missing.',
  'damaged-drawing': "The page's drawing commands are damaged, so some of its text or graphics may be missing.",
  'typed-text': 'Text that was typed into a field or a text box may not be drawn in full.',
  markup: 'A line, shape or stamp that was added to the page is not drawn.',
  media: 'The sound, video or 3D model on the page is not shown.',
};

/** Each has its own way to ask for more: a tool, a flag, or words to the agent. */
export type Audience = 'model' | 'terminal' | 'page';

const SVG_PARTS = {
  'html-text': 'its HTML text (foreignObject)',
  'linked-pictures': 'the pictures that it links to',
  'linked-files': 'the shapes, styles or fonts that it takes from other files',
  'embedded-pictures': 'an embedded picture that cannot be opened',
  'html-layout': 'the exact layout, boxes and pictures of its HTML (foreignObject), of which only the words are set',
  'shaped-text': 'some text that follows a path or fills a shape',
  'text-layout': 'the exact places of some letters',
  glyphs: 'some characters that no font on this machine has, which show as boxes',
  fonts: 'its own fonts, for which others stand in',
  styles: 'some of its styles, so a colour or a position may be wrong',
  animation: 'its motion, as one still picture',
  scripts: 'whatever its scripts would draw',
};

/** One or two sentences for each omission. `isFound`: a search chose the file, so no flag of that command reaches it. */
export function describeOmissions(omissions: readonly Omission[], audience: Audience, isFound = false): string[] {
  return omissions.map((omission) => describe(omission, audience, isFound));
}

function listed(names: string[]): string {
  return names.length ? ` (${names.join(', ')})` : '';
}

/** A longer list of pages is given as their number. The receipt's `pages` has them all. */
const MAX_LIST_LENGTH = 90;

function describePages(
  omission: Omit<Extract<Omission, { kind: 'some-pages' }>, 'kind'>,
  audience: Audience,
  isFound = false,
): string {
  const { shown, text, passages } = omission;
  const list = (pages: number[]): string =>
    formatPages(pages).length > MAX_LIST_LENGTH ? count(pages.length, 'page') : formatPages(pages);
  const forms = [
    ...(shown.length ? [`${list(shown)} as ${shown.length > 1 ? 'pictures' : 'a picture'}`] : []),
    ...(text.length ? [`the text of ${list(text)}`] : []),
    ...(passages.length ? [`passages of ${list(passages)}`] : []),
  ];
  const gets = audience === 'model' ? 'you get' : 'the model got';
  if (omission.count === 1) {
    return `It is long, so ${gets} only passages of it.${audience === 'model' ? ' Do not guess what the rest holds.' : ''}`;
  }
  const got = `Of ${omission.count} pages, ${gets} ${forms.join('; ')}.`;
  if (new Set([...shown, ...text]).size === omission.count) return got;
  const remedy = {
    model: 'Do not guess what the rest holds.',
    terminal: isFound ? 'For others, ask about this file alone.' : 'To choose others, give --pages.',
    page: 'To show others, name them in a question.',
  };
  return `${got} ${remedy[audience]}`;
}

function describe(omission: Omission, audience: Audience, isFound = false): string {
  switch (omission.kind) {
    case 'other-pages':
      return `This is ${omission.unit} ${omission.shown} of ${omission.count}.`;
    case 'some-pages':
      return describePages(omission, audience, isFound);
    case 'some-text':
      return describePages({ ...omission, shown: [] }, audience);
    case 'on-pages':
      return `On ${formatPages(omission.pages)}: ${describe(omission.omission, audience)}`;
    case 'other-times':
      return `This is only ${formatSpan(omission.shown)} of a video that is ${formatMoment(omission.seconds)} long.`;
    case 'some-frames': {
      const remedy = {
        model: 'Do not guess what they show.',
        terminal: 'To look closer at a stretch, give --at.',
        page: 'Ask about a shorter stretch to show more of it.',
      };
      return `Of ${omission.count} frames at which the picture changes, ${omission.count - omission.shown} are left out. ${remedy[audience]}`;
    }
    case 'cut-off':
      return `The file is cut off: it ends at ${formatMoment(omission.seconds)}, and the rest is missing.`;
    case 'damaged-frames':
      return 'Part of the video is damaged, so some frames may be wrong or missing.';
    case 'other-tracks':
      return `It has ${omission.count} video tracks, and only track ${omission.shown} is shown.`;
    case 'sound':
      return 'Its sound is not heard.';
    case 'rest': {
      const { x, y, width, height } = omission.region;
      return {
        model: `The rest is not shown. To see it, call view_image with the region ${formatRegion(omission.region)}.`,
        terminal: `Only its first part was shown; the rest is --region ${[x, y, width, height].join()}.`,
        page: 'Only its first part was shown; ask the agent to look at the rest.',
      }[audience];
    }
    case 'small-print': {
      const remedy = {
        model: '',
        terminal: '; --region shows a part of it larger',
        page: '; attach a part of it to show that larger',
      };
      return `It is below half size, so small print may be lost${remedy[audience]}.`;
    }
    case 'scaled-values': {
      const [low, high] = [omission.low, omission.high].map((value) => Number(value.toPrecision(6)));
      return `Its values are scaled to be visible: ${low} and below is black, ${high} and above is white.`;
    }
    case 'colour-profile':
      return 'Its colour profile is damaged and was not used, so its colours may be off.';
    case 'other-views':
      return `It holds ${omission.count} views, such as a stereo pair, and only the first is shown.`;
    case 'pdf-part':
      return PDF_PARTS[omission.part];
    case 'pdf-fonts': {
      const fact = `Some letters may be missing or wrong, since the PDF lacks their font${listed(omission.names)}.`;
      return audience === 'model' ? fact : `${fact} Install it or one for its script, or save the PDF with its fonts.`;
    }
    case 'pdf-attachments':
      return `Not shown: ${count(omission.count, 'file')} attached to the PDF${listed(omission.names)}.`;
    case 'left-out':
      return describeLeftOut(omission);
    case 'svg-parts':
      return `The SVG is drawn without ${omission.parts.map((part) => SVG_PARTS[part]).join('; and ')}.`;
  }
}
