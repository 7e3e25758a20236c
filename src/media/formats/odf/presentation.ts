// An OpenDocument presentation's contents: a page for each slide of the show, with its notes and comments.
import type { Block, Contents } from '../../contents.ts';
import type { Archive } from '../archive.ts';
import { labelled, paragraph } from '../flow.ts';
import { fromTemplate, type LazyPage, manyPages, readPage } from '../pages.ts';
import { Tally } from '../tally.ts';
import type { Element } from '../xml.ts';
import { Package } from './package.ts';
import { Story } from './story.ts';
import { propertyOf } from './styles.ts';

export async function openPresentation(archive: Archive): Promise<Contents> {
  const file = await Package.open(archive);
  const pages: LazyPage[] = [];
  /** The texts of footers, headers and dates, by the names under which slides use them. */
  const declared = new Map<string | undefined, string>();
  let count = 0;
  await file.readBody((element, ancestors) => {
    if (ancestors.length) return false;
    if (element.name.endsWith('-decl')) declared.set(element.get('name'), element.text);
    if (element.name !== 'page') return true;
    const name = `slide ${++count}`;
    const style = file.styles.chain('drawing-page', element.get('style-name'));
    if (propertyOf(style, 'drawing-page', 'visibility') === 'hidden') file.leftOut.add('hidden-slides', { name });
    else {
      const leftOut = new Tally();
      const blocks = slideBlocks(element, style, file, declared, leftOut);
      pages.push(readPage(name, () => blocks, leftOut));
    }
    return true;
  });
  return manyPages(pages, file.leftOut);
}

function slideBlocks(
  slide: Element,
  style: Element[],
  file: Package,
  declared: Map<string | undefined, string>,
  leftOut: Tally,
): Block[] {
  const story = new Story(file, file.styles, leftOut);
  const background = file.styles.fillPicture(style, 'drawing-page');
  const isOn = (name: string): boolean => propertyOf(style, 'drawing-page', name) !== 'false';
  const master = file.master(slide.get('master-page-name'));
  // A footer's words are declared for the slide, or typed into the master's own frame.
  const footers = ['header', 'footer', 'date-time'].flatMap((name) => {
    const typed =
      master
        ?.children('frame')
        .find((frame) => frame.get('class') === name)
        ?.descendants('p') ?? [];
    const parts = [...typed.map(({ text }) => text), declared.get(slide.get(`use-${name}-name`) ?? '')];
    const text = isOn(`display-${name}`) && parts.join(' ').trim();
    return text ? paragraph(text) : [];
  });
  const masterStyle = file.masterStyles.chain('drawing-page', master?.get('style-name'));
  if (!background && file.masterStyles.fillPicture(masterStyle, 'drawing-page')) leftOut.add('template-pictures');
  // The other placeholders of the notes are the header and number of the printed page.
  const notes = (slide.child('notes')?.children() ?? []).filter((shape) => (shape.get('class') ?? 'notes') === 'notes');
  return [
    ...(background ? file.picture(background, leftOut) : []),
    ...story.shapes(slide.children()),
    ...(master && isOn('background-objects-visible') ? masterText(master, file, leftOut) : []),
    ...footers,
    ...labelled('[Notes]', story.shapes(notes)),
    ...slide.children('annotation').flatMap((annotation) => story.comment(annotation)),
  ];
}

/** Read once for all the slides that show it. */
const masterBlocks = new WeakMap<Element, Block[]>();

function masterText(master: Element, file: Package, leftOut: Tally): Block[] {
  const shapes = (): Element[] => master.children().filter((shape) => !shape.get('class'));
  const blocks = masterBlocks.get(master) ?? new Story(file, file.masterStyles, new Tally()).shapes(shapes());
  masterBlocks.set(master, blocks);
  return fromTemplate(blocks, leftOut);
}
