// The ZIP archive of a workbook. A part that nobody changes is copied byte for byte.
import { posix } from 'node:path';
import type { XmlElement } from '@rgrove/parse-xml';
import { unzipSync, type Zippable, zipSync } from 'fflate';
import { children, DECLARATION, parse, remove, serialize } from './xml.ts';

const MAX_UNPACKED_BYTES = 2 ** 30;
const CONTENT_TYPES = '[Content_Types].xml';
const COMPRESSED = /\.(png|jpe?g|gif)$/i;

export interface XmlPart {
  root: XmlElement;
  isChanged: boolean;
}

export interface Relationship {
  id: string;
  /** The last word of its URI, which is the same in the strict and the transitional format. */
  type: string;
  path: string;
  element: XmlElement;
}

export class Package {
  /** By their names in lower case, since those are matched without case. */
  readonly #entries = new Map<string, { name: string; bytes: Uint8Array }>();
  readonly #parsed = new Map<string, XmlPart>();

  constructor(archive: Uint8Array) {
    let total = 0;
    const filter = ({ originalSize }: { originalSize: number }): boolean => {
      total += originalSize;
      if (total > MAX_UNPACKED_BYTES) throw new Error('The archive unpacks to over 1 GB.');
      return true;
    };
    for (const [name, bytes] of Object.entries(unzipSync(archive, { filter }))) {
      this.#entries.set(keyOf(name), { name, bytes });
    }
  }

  read(path: string): Buffer {
    const bytes = this.#entries.get(keyOf(path))?.bytes;
    if (!bytes) throw new Error(`The part ${path} is missing.`);
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  text(path: string): string {
    const bytes = this.read(path);
    const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  }

  /** A caller that changes the tree must set `isChanged`. */
  xml(path: string): XmlPart {
    const part = this.#parsed.get(keyOf(path)) ?? { root: parse(this.text(path)), isChanged: false };
    this.#parsed.set(keyOf(path), part);
    return part;
  }

  write(path: string, bytes: Uint8Array): void {
    this.#entries.set(keyOf(path), { name: this.#entries.get(keyOf(path))?.name ?? path, bytes });
  }

  /** A part's relationships to other parts of this archive. The path '' gives the archive's own. */
  relationships(path: string, type?: string): Relationship[] {
    if (!this.#entries.has(keyOf(relationshipsOf(path)))) return [];
    return children(this.xml(relationshipsOf(path)).root)
      .map((element) => {
        const { Id = '', Type = '', Target = '' } = element.attributes;
        const target = posix.resolve('/', posix.dirname(path), Target.replaceAll('\\', '/')).slice(1);
        return { id: Id, type: posix.basename(Type), path: target, element };
      })
      .filter((it) => this.#entries.has(keyOf(it.path)) && (!type || it.type === type));
  }

  /** Deletes the parts of this type that `owner` points to. */
  delete(owner: string, type: string): void {
    for (const { path, element } of this.relationships(owner, type)) {
      this.#entries.delete(keyOf(path));
      remove(element);
      this.xml(relationshipsOf(owner)).isChanged = true;
      const types = this.xml(CONTENT_TYPES);
      for (const it of children(types.root)) if (keyOf(it.attributes.PartName ?? '') === keyOf(path)) remove(it);
      types.isChanged = true;
    }
  }

  save(): Uint8Array {
    for (const [path, { root, isChanged }] of this.#parsed) {
      if (isChanged) this.write(path, Buffer.from(DECLARATION + serialize(root)));
    }
    const files: Zippable = {};
    for (const { name, bytes } of this.#entries.values()) {
      files[name] = [bytes, { level: COMPRESSED.test(name) ? 0 : 4 }];
    }
    return zipSync(files);
  }
}

function relationshipsOf(path: string): string {
  return posix.join(posix.dirname(path), '_rels', `${posix.basename(path)}.rels`);
}

function keyOf(path: string): string {
  return path.replaceAll('\\', '/').replaceAll('%20', ' ').replace(/^\//, '').toLowerCase();
}
