// What a kind of file implements. The kinds are listed in kinds/index.ts.

import type { SizeLimit } from '../image/limits.ts';
import type { Contents } from './contents.ts';
import type { Pages } from './decoders/page.ts';
import type { FileContent } from './disk-file.ts';
import type { Passwords } from './locked.ts';
import type { Nesting } from './nesting.ts';
import type { EmbeddedText } from './page-text.ts';
import type { Video } from './video/video.ts';

export const HEAD_BYTES = 8192;

/** The start of a file as Latin-1, for matching signatures. */
export function headOf(bytes: Buffer): string {
  return bytes.toString('latin1', 0, HEAD_BYTES);
}

export interface FileType {
  /** As in "The PNG is damaged". */
  label: string;
  /** Its name in a list of types, where that is not `label`. */
  name?: string;
  mimeType: string;
  /** In lower case, without the dot. */
  extensions?: string[];
  /** People page through it, so a question is about all of its pages. */
  isDocument?: true;
  /** Its contents may have `attached` children, as those of a ZIP or a mail do. */
  hasAttachments?: true;
  /** It can be read as plain text too. */
  isText?: true;
  /** Set for a type that is too large for memory: it stays on disk, within this limit. */
  diskLimit?: SizeLimit;
  /** A picture that no kind opens. */
  foreign?: true;
  /** For any other type that is no picture: how to get a picture from it. */
  remedy?: string;
}

export interface MediaKind<Type extends FileType = FileType> {
  types: Type[];
  /** How tools describe it to a model. */
  shownAs: 'picture' | 'page' | 'video' | 'contents';
  /** One of `types`. `bytes` may be only the file's head. */
  sniff(head: string, bytes: Buffer): Type | undefined;
  /** For a wrapper such as ZIP, whose head does not tell what it is: the type of the whole file, of any kind. */
  refine?(bytes: Buffer): Promise<FileType>;
  /** Loads its decoder with `import()`, since every command and the page load the list of kinds. */
  open(file: MediaFile<Type>): Promise<Media>;
}

export interface MediaFile<Type extends FileType = FileType> {
  type: Type;
  sha256: string;
  /** All of the file, unless its type has a `diskLimit`. */
  bytes: Buffer;
  content: FileContent;
  nesting: Nesting;
  passwords?: Passwords;
}

/** The abilities of an open file. An animation has both pages and video. */
export interface Media {
  pages?: Pages;
  /** `undefined` when nothing on this machine can play it, and its pages have to do. */
  video?(signal?: AbortSignal): Promise<Video | undefined>;
  /** The text that the file itself holds for a page. */
  text?(page: number): Promise<EmbeddedText>;
  /** In place of all the above, for a file that is read and not drawn. */
  contents?: Contents;
  /** The day on which a scanner or a camera made it, as `YYYY-MM-DD`, if it says so. */
  createdOn?(): Promise<string | undefined>;
  /** It took a password to open. */
  isProtected?: boolean;
}
