// A Word file's contents: its headers, its body, its notes and its footers.
import type { Block, Contents } from '../../contents.ts';
import type { Archive } from '../archive.ts';
import { comment, Flow, labelled } from '../flow.ts';
import { numeral } from '../numerals.ts';
import { onePage } from '../pages.ts';
import { cellText, Table } from '../table.ts';
import { Tally } from '../tally.ts';
import type { Element } from '../xml.ts';
import { Part } from './part.ts';
import { Story, type StoryScope } from './word-story.ts';
import { isOn, WordStyles } from './word-styles.ts';

export async function openWord(archive: Archive): Promise<Contents> {
  const document = await Part.main(archive, 'word/document.xml');
  const leftOut = new Tally();
  leftOut.add('layout');
  const optional = (type: string): Promise<Element | undefined> => document.optional(type, leftOut);
  const scope = { leftOut, styles: new WordStyles(await optional('styles'), await optional('numbering')) };

  const notes = await Notes.of(document, scope);
  const sections: Element[] = [];
  const body = await readBody(document, {
    ...scope,
    onReference: (reference, flow) => notes.refer(reference, flow),
    onSection: (section) => sections.push(section),
  });

  const hasEvenPages = isOn((await optional('settings'))?.child('evenAndOddHeaders'));
  const margin = (name: string): Promise<Block[]> =>
    readMargins(document, shownIn(sections, name, hasEvenPages), scope);
  const [headers, footers] = [await margin('headerReference'), await margin('footerReference')];
  return onePage([headers, body, notes.blocks, footers].flat(), leftOut);
}

/** Each paragraph, and each row of a table, is read and dropped as soon as it is parsed. */
async function readBody(document: Part, scope: StoryScope): Promise<Block[]> {
  const [story, flow] = [await Story.of(document, scope), new Flow()];
  let table = new Table();
  await document.xml((element, { 1: body, 2: parent, length: depth }) => {
    if (depth === 1 && element.name === 'background') flow.add(story.drawn(element));
    else if (depth === 3 && parent?.name === 'tbl') {
      for (const row of element.name === 'tr' ? [element] : element.descendants('tr')) story.addRow(row, table);
    } else if (depth !== 2 || body?.name !== 'body') return false;
    else if (element.name === 'tbl') {
      story.endTable(element, table, flow);
      table = new Table();
    } else story.read(element, flow);
    return true;
  });
  return flow.finish();
}

/** The ids of the headers or footers that are in use. Word keeps those for first and even pages when they are off. */
function shownIn(sections: Element[], name: string, hasEvenPages: boolean): Set<string | undefined> {
  const hasFirstPage = sections.some((section) => isOn(section.child('titlePg')));
  const types = [...(hasFirstPage ? ['first'] : []), 'default', ...(hasEvenPages ? ['even'] : [])];
  const references = sections.flatMap((section) =>
    types.flatMap((type) => section.children(name).filter((it) => (it.get('type') ?? 'default') === type)),
  );
  return new Set(references.map((it) => it.prefixed('id')));
}

/** Sections often repeat a header, which is given once. */
async function readMargins(document: Part, ids: Set<string | undefined>, scope: StoryScope): Promise<Block[]> {
  const distinct = new Map<string, Block[]>();
  for (const id of ids) {
    await scope.leftOut.attempt('a header or footer', async () => {
      const part = await document.follow(document.relationship(id));
      const blocks = (await Story.of(part, scope)).blocks(await part.xml());
      distinct.set(cellText(blocks), blocks);
    });
  }
  return [...distinct.values()].flat();
}

/** Footnotes, endnotes and comments. Only those that the text refers to are read. */
class Notes {
  /** By their kind and id. */
  readonly #unread = new Map<string, { note: Element; story: Story }>();
  readonly #footnotes: Block[][] = [];
  readonly #endnotes: Block[][] = [];

  static async of(document: Part, scope: StoryScope): Promise<Notes> {
    const notes = new Notes();
    for (const type of ['footnotes', 'endnotes', 'comments']) {
      await scope.leftOut.attempt(type, async () => {
        const part = await document.related(type);
        if (!part) return;
        const story = await Story.of(part, scope);
        for (const note of (await part.xml()).children()) {
          notes.#unread.set(`${note.name}Reference ${note.get('id')}`, { note, story });
        }
      });
    }
    return notes;
  }

  refer(reference: Element, flow: Flow): void {
    const key = `${reference.name} ${reference.get('id')}`;
    const found = this.#unread.get(key);
    if (!found) return;
    this.#unread.delete(key);
    const { note, story } = found;
    const blocks = story.blocks(note);
    if (note.name === 'comment') flow.after(comment(blocks, note.get('author')));
    else {
      const [list, style] = note.name === 'footnote' ? [this.#footnotes, '1'] : [this.#endnotes, 'i'];
      const mark = `[${numeral(list.length + 1, style)}]`;
      flow.write(mark);
      list.push(labelled(mark, blocks));
    }
  }

  get blocks(): Block[] {
    return [...this.#footnotes, ...this.#endnotes].flat();
  }
}
