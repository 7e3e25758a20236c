// Shapes, pictures, tables, charts and SmartArt. Word, PowerPoint and Excel all store them as DrawingML.
import type { Block } from '../../contents.ts';
import { type Frame, inReadingOrder, type Shape } from '../shape-order.ts';
import { Table } from '../table.ts';
import { Tally } from '../tally.ts';
import type { Element } from '../xml.ts';
import { readChart } from './chart.ts';
import { readDiagram } from './diagram.ts';
import { type BodyStyle, bodyBlocks } from './drawing-text.ts';
import type { Part } from './part.ts';

/** What a shape on a slide takes from its placeholder. */
export interface Inheritance extends BodyStyle {
  frame?: Frame;
}

export interface DrawingHost {
  /** Reads a text box in Word, which holds Word's own paragraphs. */
  textBox?(content: Element): Block[];
  inheritance?(shape: Element): Inheritance | undefined;
}

const GROUPS = /^(spTree|grpSp|wgp|wpc|lockedCanvas)$/;
const MEDIA = /^(videoFile|audioFile|wavAudioFile|quickTimeFile)$/;

/** The drawings of one part. */
export class Drawings {
  readonly #part: Part;
  readonly #leftOut: Tally;
  readonly #host: DrawingHost;
  /** Charts and SmartArt, by the id of their relationship. */
  readonly #figures = new Map<string | undefined, () => Block[]>();

  /** Without charts and SmartArt, which `of` adds. */
  constructor(part: Part, leftOut: Tally, host: DrawingHost = {}) {
    this.#part = part;
    this.#leftOut = leftOut;
    this.#host = host;
  }

  /** Charts and SmartArt lie in parts of their own. They are read first, so that reading a drawing never waits. */
  static async of(part: Part, leftOut: Tally, host: DrawingHost = {}): Promise<Drawings> {
    const drawings = new Drawings(part, leftOut, host);
    for (const relationship of part.relationships('chart', 'chartEx', 'diagramData')) {
      await leftOut.attempt(relationship.target, async () => {
        const [figure, inFigure] = [await part.follow(relationship), new Tally()];
        const root = await figure.xml();
        const blocks =
          relationship.type === 'diagramData'
            ? readDiagram(root, figure, inFigure)
            : [...readChart(root, inFigure), ...(await shapesOn(figure, inFigure))];
        drawings.#figures.set(relationship.id, () => {
          leftOut.include(inFigure);
          return blocks;
        });
      });
    }
    return drawings;
  }

  read(element: Element): Block[] {
    const { name } = element;
    const identity = identityOf(element);
    // Excel keeps a hidden twin of each embedded object and control, which are counted themselves.
    if (identity?.flag('hidden')) return identity.descendants('compatExt').length ? [] : this.#omit('hidden-shapes');
    if (GROUPS.test(name)) return inReadingOrder(element.children().map((child) => this.#shape(child)));
    switch (name) {
      case 'sp':
      case 'wsp':
        return this.#textShape(element);
      case 'cxnSp':
      case 'contentPart':
        return this.#omit('shapes');
      case 'blipFill':
        return this.#picture(element);
      case 'tbl':
        return this.#table(element);
      case 'chart':
        return this.#figure(element.prefixed('id'));
      case 'relIds':
        return this.#figure(element.get('dm'));
      case 'txBody':
        return bodyBlocks(element, this.#part);
      case 'txbxContent':
        return this.#host.textBox?.(element) ?? [];
      case 'extLst':
        return [];
      case 'oleObj':
        this.#leftOut.add('objects', { name: element.get('progId') });
        break;
      case 'graphicData':
        if (/(slicer|model3d|webextension)/i.test(element.get('uri') ?? '')) this.#leftOut.add('objects');
        break;
      default:
        if (MEDIA.test(name)) return this.#omit('media');
    }
    return this.#inside(element);
  }

  #inside(element: Element): Block[] {
    return element.children().flatMap((child) => this.read(child));
  }

  #omit(part: 'shapes' | 'hidden-shapes' | 'media'): Block[] {
    this.#leftOut.add(part);
    return [];
  }

  #shape(element: Element): Shape {
    const inherited = this.#host.inheritance?.(element);
    return {
      blocks: this.read(element),
      frame: frameOf(element) ?? inherited?.frame,
      isTitle: inherited?.heading === 1,
    };
  }

  #textShape(shape: Element): Block[] {
    const inherited = this.#host.inheritance?.(shape);
    const isTextBox = (shape.child('nvSpPr') ?? shape).child('cNvSpPr')?.flag('txBox');
    if (!inherited && !isTextBox) this.#leftOut.add('shapes');
    return shape
      .children()
      .flatMap((child) => (child.name === 'txBody' ? bodyBlocks(child, this.#part, inherited) : this.read(child)));
  }

  #picture(fill: Element): Block[] {
    const blip = fill.child('blip');
    // An SVG comes with a PNG of itself, except from some programs.
    const id = blip?.get('embed') || blip?.descendants('svgBlip')[0]?.get('embed') || blip?.get('link');
    if (!id) return [];
    const crop = fill.child('srcRect');
    if (['l', 't', 'r', 'b'].some((side) => (crop?.integer(side) ?? 0) > 0)) this.#leftOut.add('crops');
    return this.#part.picture(id, this.#leftOut);
  }

  #figure(id: string | undefined): Block[] {
    const figure = this.#figures.get(id);
    this.#figures.delete(id);
    if (!this.#part.relationship(id)) this.#leftOut.add('damaged-parts');
    return figure?.() ?? [];
  }

  #table(element: Element): Block[] {
    const table = new Table();
    for (const row of element.children('tr')) {
      table.startRow();
      for (const cell of row.children('tc'))
        table.addCell(cell.flag('hMerge') || cell.flag('vMerge') ? [] : this.#inside(cell));
    }
    return table.finish();
  }
}

/** The text boxes and pictures that were put on a chart. */
async function shapesOn(chart: Part, leftOut: Tally): Promise<Block[]> {
  const part = await chart.related('chartUserShapes');
  return part ? new Drawings(part, leftOut).read(await part.xml()) : [];
}

/** A shape's name and whether it is hidden. */
function identityOf(shape: Element): Element | undefined {
  const properties = shape.children().find(({ name }) => name.startsWith('nv')) ?? shape;
  return properties.child('cNvPr') ?? shape.child('docPr');
}

export function frameOf(shape: Element): Frame | undefined {
  const transform = (shape.child('spPr') ?? shape.child('grpSpPr') ?? shape).child('xfrm');
  const [offset, extent] = [transform?.child('off'), transform?.child('ext')];
  if (!offset || !extent) return undefined;
  return {
    x: offset.integer('x') ?? 0,
    y: offset.integer('y') ?? 0,
    width: extent.integer('cx') ?? 0,
    height: extent.integer('cy') ?? 0,
  };
}
