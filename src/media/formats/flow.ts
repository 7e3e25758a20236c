// Collects runs of text into paragraphs, with the pictures and tables between them.
import type { Block, Paragraph } from '../contents.ts';

export const BULLET = '•';
/** Longer addresses are for tracking clicks, and would crowd out the text. */
const MAX_ADDRESS_LENGTH = 200;

/** The formatting that changes what a text says. */
export interface Emphasis {
  isStruck?: boolean;
  isRaised?: boolean;
}

export interface ParagraphStyle {
  heading?: number;
  /** A list item's number or bullet. */
  marker?: string;
  /** In a list, from 0. */
  level?: number;
}

export const paragraph = (text: string, heading?: number): Paragraph =>
  heading ? { type: 'paragraph', text, heading } : { type: 'paragraph', text };

export class Flow {
  readonly #blocks: Block[] = [];
  #style: ParagraphStyle = {};
  #runs: string[] = [];
  #isStruck = false;
  #links: { label: string; address: string }[] = [];
  #openLink?: { address: string; from: number };
  #floating: Block[][] = [];

  /** Ends the paragraph before. */
  start(style: ParagraphStyle = {}): void {
    this.#endText();
    // A table's column of row numbers is a list of empty paragraphs.
    const { marker } = this.#style;
    if (marker && marker !== BULLET) this.#blocks.push(paragraph(marker));
    for (const block of this.#floating.flat()) this.#blocks.push(block);
    this.#floating = [];
    this.#style = style;
  }

  write(text: string, { isStruck = false, isRaised }: Emphasis = {}): void {
    if (!text) return;
    if (text.trim()) this.#strike(isStruck);
    // Or else 10³ would read as 103.
    if (isRaised && /^[-−]?\d/.test(text) && /\d/.test(this.lastCharacter)) this.#runs.push('^');
    this.#runs.push(text);
  }

  /** Of the paragraph so far. Empty at its start. */
  get lastCharacter(): string {
    return this.#runs.at(-1)?.at(-1) ?? '';
  }

  breakLine(): void {
    this.#endLine();
    this.#runs.push('\n');
  }

  /**
   * Makes what follows a link, or without an address, no link. The address goes to the end of the line, so that
   * the sentence stays whole for searches.
   */
  link(address?: string): void {
    if (address === this.#openLink?.address) return;
    if (this.#openLink) {
      const { address, from } = this.#openLink;
      const label = this.#runs.slice(from).join('').trim();
      if (label && bare(label) !== bare(address)) this.#links.push({ label, address });
    }
    const leadsOut = address && /^(https?|ftp|mailto|tel):/i.test(address);
    this.#openLink = leadsOut ? { address, from: this.#runs.length } : undefined;
  }

  /** Blocks that stand in the line, and so split their paragraph. */
  add(blocks: Block[]): void {
    if (!blocks.length) return;
    this.#endText();
    for (const block of blocks) this.#blocks.push(block);
  }

  /** Blocks that float beside their paragraph. Their anchor may lie in the middle of a word, so they wait for its end. */
  float(blocks: Block[]): void {
    if (this.#runs.length) this.after(blocks);
    else this.add(blocks);
  }

  /** Blocks that follow the paragraph. */
  after(blocks: Block[]): void {
    this.#floating.push(blocks);
  }

  finish(): Block[] {
    this.start();
    return this.#blocks;
  }

  #strike(isStruck: boolean): void {
    if (isStruck === this.#isStruck) return;
    this.#isStruck = isStruck;
    const last = isStruck ? '' : (this.#runs.pop() ?? '');
    const words = last.trimEnd();
    this.#runs.push(`${words}~~${last.slice(words.length)}`);
  }

  #endLine(): void {
    this.#strike(false);
    const continued = this.#openLink?.address;
    this.link();
    const [only, second] = this.#links;
    const isAtEnd = only && !second && this.#runs.slice(-MAX_ADDRESS_LENGTH).join('').trimEnd().endsWith(only.label);
    for (const { label, address } of this.#links) {
      this.#runs.push(` <${isAtEnd ? '' : `${label}: `}${shortened(address)}>`);
    }
    this.#links = [];
    this.link(continued);
  }

  #endText(): void {
    this.#endLine();
    const text = this.#runs.join('').trim();
    this.#runs = [];
    if (this.#openLink) this.#openLink.from = 0;
    if (!text) return;
    const { heading, marker, level = 0 } = this.#style;
    const indent = heading ? '' : '  '.repeat(level);
    this.#blocks.push(paragraph(marker ? `${indent}${marker} ${text}` : text, heading));
    this.#style = { heading };
  }
}

const bare = (address: string): string => address.replace(/^\w+:(\/\/)?|\/$/g, '').toLowerCase();

function shortened(address: string): string {
  return address.length > MAX_ADDRESS_LENGTH
    ? `${address.slice(0, MAX_ADDRESS_LENGTH).split('/', 3).join('/')}/…`
    : address;
}

/** Puts a label such as "Notes:" before the first words of some blocks. */
export function labelled(label: string, blocks: Block[]): Block[] {
  const [first, ...rest] = blocks;
  if (!first) return [];
  return first.type === 'paragraph' ? [paragraph(`${label} ${first.text}`), ...rest] : [paragraph(label), ...blocks];
}

/** `place` is a cell's address. */
export function comment(blocks: Block[], author?: string, place?: string): Block[] {
  return labelled(`[Comment${place ? ` on ${place}` : ''}${author ? ` by ${author}` : ''}]`, blocks);
}
