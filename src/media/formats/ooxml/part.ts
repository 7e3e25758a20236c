// A part of a Word, PowerPoint or Excel file, with its relationships to other parts.
import { posix } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { undecodable } from '../../../image/unshowable.ts';
import type { Block } from '../../contents.ts';
import type { Archive, Member } from '../archive.ts';
import { safeName } from '../names.ts';
import type { Tally } from '../tally.ts';
import { type Element, parseXml, type Take } from '../xml.ts';

export interface Relationship {
  id: string;
  /** The last word of its URI, which the strict and the transitional format share. */
  type: string;
  /** A path in the archive, or an address outside it. */
  target: string;
  isExternal: boolean;
}

export class Part {
  readonly path: string;
  readonly #archive: Archive;
  readonly #relationships: Map<string, Relationship>;

  private constructor(archive: Archive, path: string, relationships: Relationship[]) {
    this.path = path;
    this.#archive = archive;
    this.#relationships = new Map(relationships.map((it) => [it.id, it]));
  }

  static async open(archive: Archive, path: string): Promise<Part> {
    const folder = posix.dirname(path);
    const list = archive.get(posix.join(folder, '_rels', `${posix.basename(path)}.rels`));
    const relationships = (list ? (await parseXml(list)).children() : []).map((element) => {
      const [target, isExternal] = [element.get('Target') ?? '', element.get('TargetMode') === 'External'];
      return {
        id: element.get('Id') ?? '',
        type: posix.basename(element.get('Type') ?? ''),
        target: isExternal ? target : posix.resolve('/', folder, target.replaceAll('\\', '/')).slice(1),
        isExternal,
      };
    });
    return new Part(archive, path, relationships);
  }

  /** The document, presentation or workbook. */
  static async main(archive: Archive, usualPath: string): Promise<Part> {
    const root = await Part.open(archive, '');
    return (await root.related('officeDocument')) ?? Part.open(archive, usualPath);
  }

  relationship(id: string | undefined): Relationship | undefined {
    return id === undefined ? undefined : this.#relationships.get(id);
  }

  relationships(...types: string[]): Relationship[] {
    return [...this.#relationships.values()].filter(({ type }) => types.includes(type));
  }

  /** The first part of this type. */
  async related(type: string): Promise<Part | undefined> {
    const [first] = this.relationships(type);
    return first && this.member(first.target) && this.follow(first);
  }

  /** The root of the first part of this type, which the file can do without. */
  optional(type: string, leftOut: Tally): Promise<Element | undefined> {
    return leftOut.attempt(type, async () => (await this.related(type))?.xml());
  }

  async follow(relationship: Relationship | undefined): Promise<Part> {
    if (!relationship) throw undecodable('file', 'a part is missing');
    return Part.open(this.#archive, relationship.target);
  }

  member(path = this.path): Member | undefined {
    return this.#archive.get(path) ?? this.#archive.get(percentDecoded(path));
  }

  async xml(take?: Take): Promise<Element> {
    const member = this.member();
    if (!member) throw undecodable('file', `${this.path} is missing`);
    return parseXml(member, take);
  }

  /** The picture that a relationship points to, or else a count of why it is not there. */
  picture(id: string | undefined, leftOut: Tally): Block[] {
    const relationship = this.relationship(id);
    const member = relationship && !relationship.isExternal && this.member(relationship.target);
    if (member) return [{ type: 'file', name: safeName(member.name), role: 'embedded', read: () => member.read() }];
    leftOut.add(relationship?.isExternal ? 'linked-pictures' : 'missing-pictures', { name: relationship?.target });
    return [];
  }
}
