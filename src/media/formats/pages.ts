// `Contents` of one page, and of slides or worksheets.
import { checkPageCount } from '../../image/limits.ts';
import type { Block, Contents } from '../contents.ts';
import { Tally } from './tally.ts';

export function onePage(blocks: Block[], leftOut: Tally): Contents {
  return { pageCount: 1, page: async () => ({ blocks, omissions: [] }), omissions: leftOut.omissions };
}

export interface LazyPage {
  /** Names the page if it cannot be read. */
  name: string;
  read(leftOut: Tally): Promise<Block[]>;
}

/** A page that cannot be read costs only itself. A file whose pages are all hidden has one empty page. */
export function manyPages(pages: LazyPage[], leftOut: Tally): Contents {
  checkPageCount(pages.length);
  return {
    pageCount: pages.length || 1,
    omissions: leftOut.omissions,
    async page(number) {
      const [page, onPage] = [pages[number - 1], new Tally()];
      const read = async (): Promise<Block[] | undefined> => page?.read(onPage);
      const blocks = await (page && pages.length > 1 ? onPage.attempt(page.name, read) : read());
      return { blocks: blocks ?? [], omissions: onPage.omissions };
    },
  };
}

/** A template's words, such as "Confidential", are on the slide. Its pictures are decoration, and are only counted. */
export function fromTemplate(blocks: Block[], leftOut: Tally): Block[] {
  leftOut.add('template-pictures', { count: blocks.filter(({ type }) => type === 'file').length });
  return blocks.filter(({ type }) => type !== 'file');
}

/** A page that was read along with its file, and left `found` out. */
export function readPage(name: string, blocks: () => Block[], found: Tally): LazyPage {
  return {
    name,
    async read(leftOut) {
      const result = blocks();
      leftOut.include(found);
      return result;
    },
  };
}
