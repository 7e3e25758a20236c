// The text of a page that is not drawn, with that of its pictures at their places.

import { inOrder } from '../base/in-order.ts';
import { installedOcr } from '../engine/models/ocr/index.ts';
import { checkHasNoPixels, Unshowable } from '../image/unshowable.ts';
import type { Block, Child, Grid, Paragraph } from '../media/contents.ts';
import { textOfLines } from '../media/lines/line.ts';
import { tablesOf } from '../media/lines/tables/index.ts';
import { textsOf } from '../media/lines/tables/table.ts';
import { typeset } from '../media/lines/typeset.ts';
import type { Source } from '../media/source.ts';
import type { ReadOptions, TextPage } from './text-page.ts';

/** A picture with a shorter edge is a bullet or a rule, and holds no text. */
const MIN_EDGE = 16;
/** One with fewer pixels is likely a logo, which is not worth the download of the OCR model. */
const LOGO_PIXELS = 300 * 300;

type ReadPage = (source: Source, number: number, options: ReadOptions) => Promise<TextPage>;

interface ReadPicture {
  page?: TextPage;
  fault?: string;
}

/** Throws `Unshowable`. A picture that cannot be read costs only itself, and is among the `unreadPictures`. */
export async function readContentsPage(
  source: Source,
  number: number,
  options: ReadOptions,
  readPage: ReadPage,
): Promise<TextPage> {
  checkHasNoPixels(options);
  const { blocks, omissions } = await source.contents(number);
  const embedded = blocks.filter((block): block is Child => block.type === 'file' && block.role === 'embedded');
  const pictures = options.readsPictures ? [...new Map(embedded.map((child) => [child.name, child])).values()] : [];
  const read = new Map<string, ReadPicture>();
  const readOne = async (child: Child): Promise<unknown> =>
    read.set(child.name, await readPicture(source, child, options, readPage));
  for await (const _ of inOrder(pictures, readOne, 1));

  const written = (block: Block): (Paragraph | Grid)[] => {
    if (block.type !== 'file') return [block];
    if (block.role === 'attached') return [{ type: 'paragraph', text: `[file ${block.name}]` }];
    return blocksOf(read.get(block.name)?.page);
  };
  const engines = [...read.values()].map(({ page }) => page?.by);
  return {
    page: number,
    width: 0,
    height: 0,
    by: engines.includes('tesseract') ? 'tesseract' : engines.includes('ppocr') ? 'ppocr' : 'file',
    lines: typeset(blocks.flatMap(written)),
    omissions,
    hasUnreadStamps: [...read.values()].some(({ page, fault }) => !page && !fault && !installedOcr()),
    unreadPictures: [...read].flatMap(([name, { fault }]) => (fault ? { name, fault } : [])),
  };
}

async function readPicture(
  outer: Source,
  child: Child,
  options: ReadOptions,
  readPage: ReadPage,
): Promise<ReadPicture> {
  try {
    const source = await outer.child(child);
    const { width, height } = (await source.page(1)).size;
    if (Math.min(width, height) < MIN_EDGE || (width * height < LOGO_PIXELS && !installedOcr())) return {};
    const page = await readPage(source, 1, options);
    return { page, fault: page.unread?.message };
  } catch (error) {
    if (error instanceof Unshowable) return { fault: error.message };
    throw error;
  }
}

/** A picture of a table stays a table. */
function blocksOf({ lines }: Pick<TextPage, 'lines'> = { lines: [] }): (Paragraph | Grid)[] {
  let done = 0;
  const until = (end?: number): Paragraph => ({ type: 'paragraph', text: textOfLines(lines.slice(done, end)) });
  const blocks = tablesOf(lines).flatMap((table): [Paragraph, Grid] => {
    const before = until(table.start);
    done = table.end;
    return [before, { type: 'table', rows: textsOf(table) }];
  });
  return [...blocks, until()];
}
