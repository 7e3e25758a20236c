// SmartArt, as the outline that its author typed.
import type { Block } from '../../contents.ts';
import { BULLET, labelled } from '../flow.ts';
import type { Tally } from '../tally.ts';
import type { Element } from '../xml.ts';
import { bodyBlocks } from './drawing-text.ts';
import type { Part } from './part.ts';

const MAX_INDENT = 8;

export function readDiagram(model: Element, part: Part, leftOut: Tally): Block[] {
  leftOut.add('shapes');
  const points = new Map(model.descendants('pt').map((point) => [point.get('modelId'), point]));
  const branches = new Map<string | undefined, Element[]>();
  for (const link of model.descendants('cxn').filter((it) => (it.get('type') ?? 'parOf') === 'parOf')) {
    const siblings = branches.get(link.get('srcId')) ?? [];
    siblings.push(link);
    branches.set(link.get('srcId'), siblings);
  }

  const outline: Block[][] = [];
  // The root is first, and takes all that hangs on it. What is left then, such as pictures, follows.
  const isRoot = (id: string | undefined): number => Number(points.get(id)?.get('type') === 'doc');
  const stack = [...points.keys()]
    .sort((a, b) => isRoot(b) - isRoot(a))
    .map((id) => ({ id, level: -1 }))
    .reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { id, level } = next;
    const point = points.get(id);
    if (!point) continue;
    points.delete(id);
    const indent = '  '.repeat(Math.min(Math.max(level, 0), MAX_INDENT));
    outline.push(labelled(indent + BULLET, bodyBlocks(point.child('t'), part)));
    for (const blip of point.descendants('blip')) outline.push(part.picture(blip.get('embed'), leftOut));
    const lastFirst = (branches.get(id) ?? []).sort((a, b) => (b.integer('srcOrd') ?? 0) - (a.integer('srcOrd') ?? 0));
    for (const link of lastFirst) stack.push({ id: link.get('destId'), level: level + 1 });
  }
  return outline.flat();
}
