// Works out which files a user's text names.

import type { Files, ResolvedPath } from '../../access/files.ts';
import { type Excerpt, type Mention, otherMentions, pictureMentions } from '../../access/mentions.ts';
import { normalizedName, plainPath } from '../../access/paths.ts';
import { MurError } from '../../base/errors.ts';
import { MAX_PICTURES_A_MESSAGE } from '../../image/limits.ts';
import { hasMediaName, isPicture } from '../../media/file-type.ts';
import type { ImageRef } from '../../media/picture.ts';
import { readType } from '../../media/read.ts';

/** What a mention turned out to be. A `picture` is anything that is looked at: also a document or a video. */
export type NamedFile = { span: Excerpt } & (
  | { is: 'picture' | 'svg' | 'file'; place: ResolvedPath }
  /** It came with the message, as the attachment with this index. */
  | { is: 'attached'; index: number }
  | { is: 'earlier'; image: ImageRef }
  /** A picture's name or URL with no file behind it. */
  | { is: 'word' | 'url' }
);

export interface KnownFiles {
  files: Files;
  /** The names of this message's attachments. */
  attached: string[];
  earlier: ImageRef[];
}

/** In the order of the text. */
export async function namedIn(text: string, context: KnownFiles): Promise<NamedFile[]> {
  const found: NamedFile[] = [];
  const paths = new Set<string>();
  const add = (named: NamedFile | undefined): void => {
    if (named) found.push(named);
    if (named?.is === 'picture' && paths.add(named.place.path).size > MAX_PICTURES_A_MESSAGE) {
      throw new MurError(
        'usage',
        `The message names over ${MAX_PICTURES_A_MESSAGE} pictures, which is the limit.`,
        'Ask about fewer at a time.',
      );
    }
  };
  for (const mention of pictureMentions(text)) add(await identify(mention, context));
  const taken = found.map(({ span }) => span);
  for (const mention of otherMentions(text, taken)) add(await identify(mention, context));
  return found.sort((a, b) => a.span.start - b.span.start);
}

/** Each once, however often it is named. */
export function distinct(named: NamedFile[]): NamedFile[] {
  return [...new Map(named.map((file) => [keyOf(file), file])).values()];
}

/** A file's path, an earlier picture's id, or else the words that name it. */
export function keyOf(named: NamedFile): string {
  if ('place' in named) return named.place.path;
  return named.is === 'earlier' ? named.image.id : named.span.text;
}

async function identify(
  { span, kind, alternatives, doubtful }: Mention,
  context: KnownFiles,
): Promise<NamedFile | undefined> {
  const { files, earlier } = context;
  if (kind === 'url') return { span, is: 'url' };
  const readings = alternatives.length ? alternatives : [span];

  for (const reading of readings) {
    const index = await attachmentIndex(reading, context);
    if (index >= 0) return { span: reading, is: 'attached', index };
    const place = await files.find(reading.text);
    if (place) return { span: reading, place, is: await natureOf(place, files) };
    const image = earlier.findLast(({ name }) => refersTo(reading, name));
    if (image) return { span: reading, is: 'earlier', image };
  }
  // It is a path unless its first word exists. A needless notice costs less than an answer from the name.
  if (doubtful && !(await files.locate(doubtful.firstWord)).found) {
    return { span: doubtful.whole, place: await files.locate(doubtful.whole.text), is: 'picture' };
  }
  const promisesPicture = hasMediaName(span.text);
  if (kind === 'name') return promisesPicture ? { span, is: 'word' } : undefined;
  return { span, place: await files.locate(span.text), is: promisesPicture ? 'picture' : 'file' };
}

async function attachmentIndex(reading: Excerpt, { attached, files }: KnownFiles): Promise<number> {
  const byName = attached.findIndex((name) => refersTo(reading, name));
  if (!attached.length || !reading.text.includes('/')) return byName;
  const [named, ...places] = await Promise.all([reading.text, ...attached].map((path) => files.locate(path)));
  const byPlace = places.findIndex(({ path }) => path === named?.path);
  // `./a.png` is not the attached `old/a.png` when it is a file of its own.
  return byPlace >= 0 || named?.found ? byPlace : byName;
}

/** Whether the words are this name, or its last part. */
function refersTo({ text }: Excerpt, name: string): boolean {
  const written = normalizedName(plainPath(text)).replace(/^\.\//, '');
  const known = normalizedName(name).replace(/^\.\//, '');
  return known === written || known.endsWith(`/${written}`);
}

async function natureOf(place: ResolvedPath, files: Files): Promise<'picture' | 'svg' | 'file'> {
  const type = await files
    .open(place)
    .then(readType)
    .catch(() => undefined);
  if (type?.isText) return 'svg';
  return isPicture(type) || hasMediaName(place.path) ? 'picture' : 'file';
}
