// Finds what to cover on a page. It covers what it reads and reads the result, until no secret is left.
import { type OcrOptions, type OcrResult, recognisePage } from '../engine/models/ocr/index.ts';
import { chooseBackdrop } from '../image/colour/backdrop.ts';
import { enclosing, intersection, type Region, type Size, scaled, union } from '../image/geometry.ts';
import { holdsMask, paintMasks } from '../image/masks.ts';
import { flatten } from '../image/pixels.ts';
import { Unshowable } from '../image/unshowable.ts';
import { type Page, withSharedDrawing } from '../media/decoders/page.ts';
import { linesOfFile } from '../media/lines/file-lines.ts';
import type { Line, Phrase } from '../media/lines/line.ts';
import type { EmbeddedText } from '../media/page-text.ts';
import { isUnknown, withoutKnown } from '../text/merge-ocr.ts';
import { codeLines, scanCodes } from '../text/read-codes.ts';
import { whySkipped } from '../text/read-page.ts';
import { secretBoxes } from './lines.ts';
import type { Rule, SecretKind } from './secrets/secret.ts';

export interface Mask {
  /** `region`: the user gave the box. `unread`: OCR could not read a line, which may be a secret. */
  kind: SecretKind | 'region' | 'unread';
  /** In whole units of the page. */
  box: Region;
}

export interface MaskOptions extends Pick<OcrOptions, 'signal' | 'onProgress'> {
  /** The page's own words, which are surer than OCR's. */
  own?: EmbeddedText;
  moreRules?: Rule[];
  /** Masks that are known already. */
  given?: Mask[];
  /** Read only this part, which a drawing then shows larger. Lines that it cuts are no fault. */
  closeUp?: Region;
}

/** Trying again would give the same result. */
export class Unmaskable extends Unshowable {
  constructor(cause: string) {
    super('unsupported', `Its secrets cannot be masked. ${cause}`);
  }
}

/** Tesseract drops the lines that it is unsure of in silence, and those are often keys. */
const NEEDS_PPOCR = 'That takes PP-OCR, and only Tesseract is installed. To get it: mur model pull reader';
const MAX_READINGS = 4;
/** Of the text's area. Up to this much that cannot be read is covered, and more fails the page. */
const MAX_UNREAD_SHARE = 0.1;
/** Of a box's width and height. A box that masks cover this far is the same secret, read once more. */
const SAME_SHARE = 0.8;

/** Throws `Unmaskable`, and what drawing and OCR throw. Nothing that it reads is stored. */
export async function findMasks(original: Page, options: MaskOptions = {}): Promise<Mask[]> {
  const { own, moreRules, given = [], closeUp, signal, onProgress } = options;
  const page = withSharedDrawing(opaquePage(original));
  const whole = { x: 0, y: 0, ...page.size };
  const masks = [...given];
  const add = (found: Mask[]): number => found.filter((mask) => addMask(masks, mask, whole)).length;

  if (own) add(secretBoxes(linesOfFile(own.words), moreRules));
  const codes = await scanCodes(page, closeUp ?? whole);
  add(codeLines(codes).flatMap((line) => secretBoxes([line], moreRules)));
  for (let reading = 1; reading <= MAX_READINGS; reading++) {
    const ocr = await recognisePage(maskedPage(page, masks), {
      region: closeUp,
      withLetters: true,
      signal,
      onProgress,
    });
    if (ocr.by !== 'ppocr') throw new Unmaskable(NEEDS_PPOCR);
    const found: Mask[] = secretBoxes(linesBeside(masks, ocr), moreRules);
    if (reading === 1 && !closeUp) found.push(...(await unreadIn(page, ocr, masks, own)));
    if (!add(found)) return masks.sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
  }
  throw new Unmaskable('A secret can still be read after masking.');
}

/** The page, which no longer has any way to its original pixels. */
export function maskedPage(page: Page, masks: Pick<Mask, 'box'>[]): Page {
  const { size, lossless, vectorScale, changes, omissions } = page;
  const boxes = masks.map(({ box }) => box);
  const draw: Page['draw'] = async (box, drawnSize) => paintMasks(await page.draw(box, drawnSize), box, boxes);
  return { size, lossless, vectorScale, omissions, changes: [...changes, 'redacted'], draw };
}

/** On the backdrop that a model gets it on. Transparent pixels could otherwise keep text that nobody sees. */
export function opaquePage(page: Page): Page {
  const draw: Page['draw'] = async (box, size) => {
    const drawn = await page.draw(box, size);
    const backdrop = chooseBackdrop(drawn);
    return backdrop === undefined ? drawn : { ...drawn, ...(await flatten(drawn, backdrop)) };
  };
  return { ...page, draw };
}

/** Gives whether it covers anything new. */
function addMask(masks: Mask[], { kind, box: exact }: Mask, whole: Region): boolean {
  const box = intersection(enclosing(exact), whole);
  if (!box?.width || !box.height) return false;
  const same = masks.find((mask) => {
    const shared = mask.kind === 'region' ? undefined : intersection(mask.box, box);
    return shared && shared.height >= SAME_SHARE * box.height && shared.width >= SAME_SHARE * box.width;
  });
  if (same) same.box = union(same.box, box);
  else masks.push({ kind, box });
  return !same;
}

/** Each mask stands as a word, so that a label does not take the word after it, or under it, for its value. */
function linesBeside(masks: Mask[], { fragments, degrees }: OcrResult): Line[] {
  const covers = masks.map(({ box }) => ({ text: '[masked]', box }));
  const phrases: Phrase[] = fragments.flatMap((fragment) => withoutKnown(fragment, covers));
  for (const cover of covers) {
    const { x, y, height } = cover.box;
    const justBefore = { x: x - height, y: y + height / 2, width: height, height: 0 };
    const at = phrases.findIndex(({ box }) => box.x < x && intersection(box, justBefore));
    const { words = [], box = cover.box } = phrases[at] ?? {};
    const joined = [...words, cover];
    const phrase = { text: joined.map(({ text }) => text).join(' '), box: union(box, cover.box), words: joined };
    phrases[at < 0 ? phrases.length : at] = phrase;
  }
  return linesOfFile([], [{ phrases, degrees }]);
}

async function unreadIn(
  page: Page,
  { fragments, unread }: OcrResult,
  masks: Mask[],
  own?: EmbeddedText,
): Promise<Mask[]> {
  const known = [...(own?.words ?? []), ...masks.map(({ box }) => ({ text: '', box }))];
  const boxes = unread.filter((box) => isUnknown(box, known));
  const area = (some: Size[]): number => some.reduce((sum, { width, height }) => sum + width * height, 0);
  // In a picture that was masked before, OCR may take a mask for letters that it lacks.
  const foreign: Region[] = [];
  for (const box of boxes) if (!holdsMask(await page.draw(box, scaled(box, 1)))) foreign.push(box);
  if (area(foreign) > MAX_UNREAD_SHARE * area([...unread, ...fragments.map(({ box }) => box)])) {
    throw new Unmaskable(whySkipped());
  }
  return boxes.map((box) => ({ kind: 'unread', box }));
}
