// XML parts as trees of local names, read as a stream. No DTD is read, so no entity is ever expanded.
import { getHeapStatistics } from 'node:v8';
import { Parser } from 'htmlparser2';
import { Unshowable, undecodable } from '../../image/unshowable.ts';
import type { Member } from './archive.ts';

/** Documents are walked by recursion. */
export const MAX_DEPTH = 400;
/** Held at one time, at some 200 bytes each. */
const MAX_ELEMENTS = 2_000_000;
const SMALL_PART_BYTES = 100_000;

export class Element {
  /** Without its prefix, which each program may choose. */
  readonly name: string;
  readonly nodes: (Element | string)[] = [];
  readonly #attributes: Record<string, string>;

  constructor(name: string, attributes: Record<string, string> = {}) {
    this.name = name.slice(name.indexOf(':') + 1);
    this.#attributes = attributes;
  }

  /** An attribute, with or without a prefix. */
  get(name: string): string | undefined {
    return this.#attributes[name] ?? this.prefixed(name);
  }

  /** For `r:id`, where an element has a plain `id` too. */
  prefixed(name: string): string | undefined {
    for (const key in this.#attributes) {
      if (key.endsWith(name) && key[key.length - name.length - 1] === ':') return this.#attributes[key];
    }
    return undefined;
  }

  /** An attribute that is a whole number. */
  integer(name: string): number | undefined {
    const value = Number.parseInt(this.get(name) ?? '', 10);
    return Number.isSafeInteger(value) ? value : undefined;
  }

  /** An attribute that is a boolean. */
  flag(name: string): boolean | undefined {
    const value = this.get(name);
    return value === undefined ? undefined : value === '1' || value === 'true' || value === 'on';
  }

  /** The first child of this name, then the first of the next name in that, and so on. */
  child(name: string, ...deeper: string[]): Element | undefined {
    const found = this.nodes.find((node): node is Element => typeof node !== 'string' && node.name === name);
    return deeper.reduce((parent, next) => parent?.child(next), found);
  }

  children(name?: string): Element[] {
    return this.nodes.filter((node): node is Element => typeof node !== 'string' && (!name || node.name === name));
  }

  /** The outermost elements of this name, at any depth. */
  descendants(name: string, found: Element[] = []): Element[] {
    for (const node of this.nodes) {
      if (typeof node === 'string') continue;
      if (node.name === name) found.push(node);
      else node.descendants(name, found);
    }
    return found;
  }

  get text(): string {
    return this.nodes.map((node) => (typeof node === 'string' ? node : node.text)).join('');
  }
}

/** Is offered each element as it ends, with those around it from the root on. What it takes is not kept in the tree. */
export type Take = (element: Element, ancestors: readonly Element[]) => boolean;

/** Gives the root. With `take`, a part of any length needs little memory. Throws `Unshowable`. */
export async function parseXml(member: Member, take?: Take): Promise<Element> {
  const top = new Element('');
  const open: Element[] = [];
  /** How many elements are in memory now, and how many were when each open one began. */
  let held = 0;
  const heldBefore: number[] = [];
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        if (open.length > MAX_DEPTH || held > MAX_ELEMENTS) throw tooComplex();
        open.push(new Element(name, attributes));
        heldBefore.push(held++);
      },
      ontext(text) {
        // V8 would keep the whole chunk alive for the sake of a slice of it. This makes a copy.
        open.at(-1)?.nodes.push(` ${text}`.slice(1));
      },
      onclosetag() {
        const [closed, before = 0] = [open.pop(), heldBefore.pop()];
        if (!closed) return;
        const { nodes } = open.at(-1) ?? top;
        for (const element of closed.name === 'AlternateContent' ? chosen(closed) : [closed]) {
          if (!take?.(element, open)) nodes.push(element);
          else {
            held = before;
            // The line break before it goes too.
            if (typeof nodes.at(-1) === 'string') nodes.pop();
          }
        }
      },
    },
    { xmlMode: true },
  );
  for await (const text of decoded(member)) {
    parser.write(text);
    if (member.size > SMALL_PART_BYTES && isHeapNearlyFull()) throw tooComplex();
  }
  const [root] = top.children();
  if (!root || open.length) throw undecodable('file', `${member.name} is not whole XML`);
  return root;
}

/** The root's name and attributes, for which only the start of the part is read. */
export async function rootOf(member: Member): Promise<Element | undefined> {
  let root: Element | undefined;
  const onopentag = (name: string, attributes: Record<string, string>): void => {
    root ??= new Element(name, attributes);
    parser.pause();
  };
  const parser = new Parser({ onopentag }, { xmlMode: true });
  for await (const text of decoded(member)) {
    parser.write(text);
    if (root) break;
  }
  return root;
}

/** The last guard: V8 ends the process when its heap is full, and markup can stand for far more than its own size. */
function isHeapNearlyFull(): boolean {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  return used > 0.75 * limit;
}

const UTF16_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

async function* decoded(member: Member): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of member.chunks()) {
    decoder ??= new TextDecoder(UTF16_MARKS[chunk.toString('hex', 0, 2)]);
    yield decoder.decode(chunk, { stream: true });
  }
}

/** The extensions of Office whose markup we read: text boxes, groups, equations, objects and newer charts. */
const UNDERSTOOD = /^(wps|wpg|wpc|wp14|w14|a14|x14|cx\d*)$/;

/** Office stores newer features twice, with a fallback for older programs. Only one of the two is content. */
function chosen(alternatives: Element): Element[] {
  const choices = alternatives.children('Choice');
  const understood = choices.find((choice) => UNDERSTOOD.test(choice.get('Requires') ?? ''));
  return (understood ?? alternatives.child('Fallback') ?? choices[0])?.children() ?? [];
}

export function tooComplex(): Unshowable {
  return new Unshowable(
    'too-large',
    'It has more cells or elements than can be read. Split it, or export it as a PDF.',
  );
}
