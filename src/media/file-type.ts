// What a file is, judged by its first bytes or by its name.

import { FILE_LIMIT, type SizeLimit } from '../image/limits.ts';
import { KINDS } from './kinds/index.ts';
import { type FileType, headOf, type MediaKind } from './media.ts';
import { FOREIGN_EXTENSIONS, HTML, markupOf, OFFICE_EXTENSIONS, otherType } from './other-types.ts';

export { HEAD_BYTES } from './media.ts';

/** The types that can be opened. */
export const MEDIA_TYPES: FileType[] = KINDS.flatMap(({ types }) => types);

/** `undefined` for text and for unknown data alike. */
export function sniff(bytes: Buffer): FileType | undefined {
  const head = headOf(bytes);
  for (const kind of KINDS) {
    const type = kind.sniff(head, bytes);
    if (type) return type;
  }
  const isHtml = /^<(!doctype html|html|head|body)[\s>]/i.test(markupOf(head, bytes));
  return otherType(head, bytes) ?? (isHtml ? HTML : undefined);
}

export function kindOf(type: FileType | undefined): MediaKind | undefined {
  return type && KINDS.find(({ types }) => types.includes(type));
}

/** Documents and videos count. */
export function isPicture(type: FileType | undefined): boolean {
  return Boolean(kindOf(type) ?? type?.foreign);
}

export function sizeLimitOf(type: FileType | undefined): SizeLimit {
  return type?.diskLimit ?? FILE_LIMIT;
}

/** Such as "MP4, MOV", for the description of a tool. */
export function typeNames(shownAs: MediaKind['shownAs']): string {
  const types = KINDS.flatMap((kind) => (kind.shownAs === shownAs ? kind.types : []));
  return types.map(({ label, name = label }) => name).join(', ');
}

export function typeByName(name: string): FileType | undefined {
  return MEDIA_TYPES.find(({ extensions }) => extensions?.some((it) => name.toLowerCase().endsWith(`.${it}`)));
}

const endingIn = (extensions: string[]): RegExp => new RegExp(`\\.(${extensions.join('|')})$`, 'i');
const EXTENSIONS = [...MEDIA_TYPES.flatMap(({ extensions = [] }) => extensions), ...FOREIGN_EXTENSIONS];
const PICTURE_EXTENSION = endingIn(EXTENSIONS);

/** Whether a name promises a picture. It decides only what we look at; the bytes decide what that is. */
export function hasPictureName(name: string): boolean {
  return PICTURE_EXTENSION.test(name);
}

/** Pictures, and the office documents of which a model might also speak from the name alone. */
export const MEDIA_EXTENSION = endingIn([...EXTENSIONS, ...OFFICE_EXTENSIONS]);

export function hasMediaName(name: string): boolean {
  return MEDIA_EXTENSION.test(name);
}
