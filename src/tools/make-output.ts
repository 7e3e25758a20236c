// The work of `show_image`: finds what is marked, draws it, and admits the drawing as a picture of the reply.

import { parse } from 'node:path';
import { boxesOfWords } from '../extract/locate/boxes.ts';
import { formatRegion, formatSize, intersection, type Region } from '../image/geometry.ts';
import { clip } from '../image/layout.ts';
import { whyUndecodable } from '../media/decoders/failures.ts';
import { drawOutput } from '../media/draw-output.ts';
import { activeMasker } from '../media/masker.ts';
import { describeOmissions } from '../media/omissions.ts';
import { type OutputMark, SHOW_IMAGE } from '../media/output.ts';
import { isWithheld, type View } from '../media/picture.ts';
import { Source } from '../media/source.ts';
import { type Still, stillOf } from '../media/still.ts';
import { textPart } from '../models/conversation.ts';
import { readFrame, readPage } from '../text/read-page.ts';
import type { TextPage } from '../text/text-page.ts';
import type { Target } from './target.ts';
import { showing, type ToolContext, type ToolResult, WrongArguments } from './tool.ts';

/** More frames than this for one mark point at nothing. */
const MAX_BOXES = 12;
const NOTHING = 'This call shows nothing.';

interface AskedMark {
  box?: Region;
  text?: string;
  label?: string;
}

/** `path` is the file that deny rules know it by. Throws `Unshowable` and `WrongArguments`. */
export async function makeOutput(
  target: Target,
  path: string | undefined,
  view: View,
  asked: AskedMark[],
  context: ToolContext,
): Promise<ToolResult> {
  const source = await target.open();
  source.checkName(target.path);
  if (await source.has('contents')) {
    throw new WrongArguments(`${NOTHING} This file is read and not drawn. Only a picture inside it can be shown.`);
  }
  const still = await stillOf(source, view, context.signal);
  const region = view.region && clip(view.region, still.page.size);
  const text = asked.some((mark) => mark.text) ? await textOf(source, still, { ...view, region }, context) : undefined;
  const marks = asked.map((mark, i) => located(mark, i + 1, region ?? { x: 0, y: 0, ...still.page.size }, text));
  // A region or a frame may cut a secret, which OCR would then not know. So masks come first.
  const place = still.at === undefined ? (view.page ?? 1) : (`${still.at} s` as const);
  const masker = activeMasker();
  const page = (await masker?.page(still.page, { source, place, region }, context)) ?? still.page;
  const { data, mimeType, omissions } = await drawOutput(page, region, marks).catch((error: unknown) => {
    throw whyUndecodable(error, source.type);
  });

  const name = nameOf(target.path, view, marks.length > 0, mimeType);
  const drawing = new Source(data, {
    isFromProtected: await source.isProtected(),
    provenance: masker ? 'masked-drawing' : 'unmasked-drawing',
  });
  const picture = await context.admit(drawing, { source: SHOW_IMAGE, name });
  if (isWithheld(picture)) return showing(picture);
  const lines = [
    `This picture goes to the user as ${name}, so your reply needs no link to it.`,
    ...(marks.length ? [`Its marks, in pixels of the original (${formatSize(still.page.size)}):`] : []),
    ...marks.map(({ number, boxes }) => `${number}: ${boxes.map(formatRegion).join('; ')}`),
    ...(marks.length ? [`If one is misplaced, show ${target.name} again, and say which picture holds.`] : []),
    ...describeOmissions(omissions, 'model'),
  ];
  const note = describeOmissions(omissions, 'terminal').join(' ');
  const output = { ...(marks.length > 0 && { marks }), ...(note && { note }) };
  return {
    parts: [textPart(lines.join('\n')), { type: 'picture', picture, path, output }],
    isError: false,
    settles: target.place?.path,
    paths: path ? [path] : [],
  };
}

function textOf(source: Source, still: Still, { page = 1, region }: View, context: ToolContext): Promise<TextPage> {
  const options = { region, signal: context.signal, onProgress: context.onProgress };
  return still.at === undefined ? readPage(source, page, options) : readFrame(source, still, 1, options);
}

function located({ box, text = '', label }: AskedMark, number: number, shown: Region, page?: TextPage): OutputMark {
  const boxes = (box ? [box] : page ? boxesOfWords(text, page) : [])
    .flatMap((it) => intersection(it, shown) ?? [])
    .filter(({ width, height }) => width && height);
  const wrong = (cause: string): Error => new WrongArguments(`${NOTHING} Mark ${number}: ${cause}`);
  if (box && !boxes.length) throw wrong(`its box lies outside what is shown (${formatRegion(shown)}).`);
  if (!boxes.length && page?.unread) {
    throw wrong(`"${text}" was not found, but not all of the text could be read. ${page.unread.message} Give a box.`);
  }
  if (!boxes.length) {
    throw wrong(`the words "${text}" are not printed in what is shown. Check their spelling and page, or give a box.`);
  }
  if (boxes.length > MAX_BOXES) {
    throw wrong(`"${text}" is printed in ${boxes.length} places. Give more of its words, a region or a box.`);
  }
  const words = label?.replace(/[\p{Cc}\p{Cs}\p{Cn}\s]+/gu, ' ').trim();
  return { number, ...(words && /[\p{L}\p{N}\p{P}\p{S}]/u.test(words) && { label: words }), boxes };
}

/** Never the original's own name, by which the model may ask for that again. */
function nameOf(original: string, { page = 1 }: View, isMarked: boolean, mimeType: string): string {
  const parts = [parse(original).name, ...(page > 1 ? [`page-${page}`] : []), isMarked ? 'marked' : 'shown'];
  return `${parts.join('-')}.${mimeType === 'image/png' ? 'png' : 'jpg'}`;
}
