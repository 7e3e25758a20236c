// An OpenDocument text's contents: its headers, its body, its notes and its footers.
import type { Block, Contents } from '../../contents.ts';
import type { Archive } from '../archive.ts';
import { Flow } from '../flow.ts';
import { onePage } from '../pages.ts';
import { cellText, Table } from '../table.ts';
import type { Element } from '../xml.ts';
import { Package } from './package.ts';
import { isHiddenSection, Story } from './story.ts';
import type { Styles } from './styles.ts';

export async function openText(archive: Archive): Promise<Contents> {
  const file = await Package.open(archive);
  const [story, flow] = [new Story(file, file.styles, file.leftOut), new Flow()];
  let table = new Table();
  // Each paragraph, and each row of a table, is read and dropped as soon as it is parsed.
  await file.readBody((element, ancestors) => {
    const [outer, ...inner] = ancestors.filter((it) => it.name !== 'section' || isHiddenSection(it));
    if (outer) {
      const isOwnRow =
        element.name === 'table-row' && outer.name === 'table' && !inner.some(({ name }) => name.endsWith('cell'));
      if (isOwnRow) story.addRow(element, table);
      return isOwnRow;
    }
    if (element.name === 'table') {
      story.endTable(element, table, flow);
      table = new Table();
    } else story.read(element, flow);
    if (!story.masters.size && /^(p|h|list|table)$/.test(element.name)) story.masters.add('Standard');
    return true;
  });

  const asked = (story.masters.size ? [...story.masters] : [undefined]).map((name) => file.master(name));
  const following = asked
    .map((master) => master?.get('next-style-name'))
    .flatMap((name) => (name ? file.master(name) : []));
  const masters = new Set([...asked, ...following].flatMap((master) => master ?? []));
  const [headers, footers] = [margins(file, masters, 'header'), margins(file, masters, 'footer')];
  const backgrounds = [...new Set([...masters].flatMap((master) => backgroundOf(master, file.masterStyles) ?? []))];
  const pictures = backgrounds.flatMap((address) => file.picture(address, file.leftOut));
  return onePage([pictures, headers, flow.finish(), ...story.notes, footers].flat(), file.leftOut);
}

/** A letterhead is often the page's background. */
function backgroundOf(master: Element, styles: Styles): string | undefined {
  const layout = styles.chain('page-layout', master.get('page-layout-name'));
  const image = layout[0]?.child('page-layout-properties', 'background-image');
  return image?.get('href') ?? styles.fillPicture(layout, 'page-layout');
}

/** Master pages often repeat a header, which is given once. */
function margins(file: Package, masters: Set<Element>, side: 'header' | 'footer'): Block[] {
  const story = new Story(file, file.masterStyles, file.leftOut);
  const shown = [...masters].flatMap((master) =>
    [`${side}-first`, side, `${side}-left`]
      .flatMap((name) => master.children(name))
      .filter((it) => it.flag('display') !== false),
  );
  const all = shown.map((margin) => story.blocks(margin.children()));
  return [...new Map(all.map((blocks) => [cellText(blocks), blocks])).values()].flat();
}
