// A PowerPoint file's contents: a page for each slide of the show, with its notes and comments.
import type { Block, Contents } from '../../contents.ts';
import type { Archive } from '../archive.ts';
import { comment, labelled, paragraph } from '../flow.ts';
import { fromTemplate, type LazyPage, manyPages } from '../pages.ts';
import { Tally } from '../tally.ts';
import { type Element, rootOf } from '../xml.ts';
import { Drawings, frameOf, type Inheritance } from './drawing.ts';
import { bodyBlocks } from './drawing-text.ts';
import { Part, type Relationship } from './part.ts';

/** A layout or a master. */
interface Template {
  part: Part;
  root: Element;
}

export async function openSlides(archive: Archive): Promise<Contents> {
  const presentation = await Part.main(archive, 'ppt/presentation.xml');
  const leftOut = new Tally();
  leftOut.add('layout');
  const show = new Show(presentation, await authorsOf(presentation, leftOut));
  const list = (await presentation.xml()).child('sldIdLst')?.children('sldId') ?? [];

  const pages = new Map<string | undefined, LazyPage>();
  for (const [index, entry] of list.entries()) {
    const [relationship, name] = [presentation.relationship(entry.prefixed('id')), `slide ${index + 1}`];
    const member = relationship && presentation.member(relationship.target);
    // A slide that cannot be read is named on its own page.
    const root = member && (await rootOf(member).catch(() => undefined));
    if (root?.flag('show') === false) leftOut.add('hidden-slides', { name });
    else pages.set(relationship?.target ?? name, { name, read: (onPage) => show.slide(relationship, onPage) });
  }
  return manyPages([...pages.values()], leftOut);
}

async function authorsOf(presentation: Part, leftOut: Tally): Promise<Map<string | undefined, string | undefined>> {
  const lists = [
    await presentation.optional('commentAuthors', leftOut),
    await presentation.optional('authors', leftOut),
  ];
  return new Map(lists.flatMap((list) => list?.children() ?? []).map((it) => [it.get('id'), it.get('name')]));
}

class Show {
  readonly #presentation: Part;
  readonly #authors: Map<string | undefined, string | undefined>;
  readonly #templates = new Map<string, Promise<Template>>();

  constructor(presentation: Part, authors: Map<string | undefined, string | undefined>) {
    this.#presentation = presentation;
    this.#authors = authors;
  }

  async slide(relationship: Relationship | undefined, leftOut: Tally): Promise<Block[]> {
    const part = await this.#presentation.follow(relationship);
    const slide = await part.xml();
    const layout = await this.#template(part, 'slideLayout', leftOut);
    const master = layout && (await this.#template(layout.part, 'slideMaster', leftOut));
    const drawings = await Drawings.of(part, leftOut, {
      inheritance: (shape) => inherit(shape, layout?.root, master?.root),
    });
    const own =
      slide
        .child('cSld')
        ?.children()
        .flatMap((element) => drawings.read(element)) ?? [];

    const showsTemplate = (root: Element | undefined): boolean => root?.flag('showMasterSp') !== false;
    const shown = showsTemplate(slide) ? [layout, showsTemplate(layout?.root) ? master : undefined] : [];
    const background = [{ root: slide }, layout, master].find((it) => it?.root.child('cSld', 'bg'))?.root;
    if (background !== slide && background?.child('cSld', 'bg', 'bgPr', 'blipFill')) leftOut.add('template-pictures');
    return [
      ...own,
      ...shown.flatMap((template) => (template ? templateText(template, leftOut) : [])),
      ...((await leftOut.attempt('notes', () => notesOf(part, leftOut))) ?? []),
      ...this.#comments(await part.optional('comments', leftOut), part),
    ];
  }

  async #template(user: Part, type: string, leftOut: Tally): Promise<Template | undefined> {
    const [relationship] = user.relationships(type);
    if (!relationship) return undefined;
    const template =
      this.#templates.get(relationship.target) ??
      user.follow(relationship).then(async (part) => ({ part, root: await part.xml() }));
    this.#templates.set(relationship.target, template);
    return leftOut.attempt(relationship.target, () => template);
  }

  #comments(list: Element | undefined, part: Part): Block[] {
    const threads = (list?.children('cm') ?? []).flatMap((it) => [it, ...it.descendants('reply')]);
    return threads.flatMap((it) => {
      const plain = it.child('text')?.text;
      return comment(
        plain ? [paragraph(plain)] : bodyBlocks(it.child('txBody'), part),
        this.#authors.get(it.get('authorId')),
      );
    });
  }
}

const placeholderOf = (shape: Element): Element | undefined => shape.children()[0]?.child('nvPr', 'ph');
const typeOf = (shape: Element): string | undefined => {
  const placeholder = placeholderOf(shape);
  return placeholder && (placeholder.get('type') ?? 'body').replace('ctrTitle', 'title');
};
const shapesOf = (root: Element | undefined): Element[] => root?.child('cSld', 'spTree')?.children() ?? [];

/** A placeholder takes its position and its bullets from the layout's of the same index, and the master's of its type. */
function inherit(shape: Element, layout: Element | undefined, master: Element | undefined): Inheritance | undefined {
  const type = typeOf(shape);
  if (!type) return undefined;
  const index = placeholderOf(shape)?.get('idx');
  const ofType = (root: Element | undefined): Element | undefined => shapesOf(root).find((it) => typeOf(it) === type);
  const inLayout = shapesOf(layout).find((it) => index && placeholderOf(it)?.get('idx') === index) ?? ofType(layout);
  const bases = [inLayout, ofType(master)].flatMap((base) => base ?? []);
  return {
    heading: type === 'title' ? 1 : undefined,
    frame: bases.map(frameOf).find(Boolean),
    listStyles: [
      ...bases.map((base) => base.child('txBody', 'lstStyle')),
      type === 'body' ? master?.child('txStyles', 'bodyStyle') : undefined,
    ],
  };
}

function templateText({ part, root }: Template, leftOut: Tally): Block[] {
  const drawings = new Drawings(part, new Tally());
  const blocks = shapesOf(root).flatMap((shape) => (placeholderOf(shape) ? [] : drawings.read(shape)));
  return fromTemplate(blocks, leftOut);
}

async function notesOf(slide: Part, leftOut: Tally): Promise<Block[]> {
  const part = await slide.related('notesSlide');
  if (!part) return [];
  const drawings = await Drawings.of(part, leftOut, { inheritance: (shape) => placeholderOf(shape) && {} });
  // The other placeholders are the slide's own picture, and the header and number of the printed page.
  const shapes = shapesOf(await part.xml()).filter((shape) => (typeOf(shape) ?? 'body') === 'body');
  return labelled(
    '[Notes]',
    shapes.flatMap((shape) => drawings.read(shape)),
  );
}
