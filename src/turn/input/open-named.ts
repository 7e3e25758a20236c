// Opens the files that the user's text names, where the model will not or cannot.

import type { ResolvedPath } from '../../access/files.ts';
import { type ImageRef, withhold, withholdFor } from '../../media/picture.ts';
import type { Opened } from '../../media/read.ts';
import { type Content, notePart, type PicturePart, picturePart, picturesOf } from '../../models/conversation.ts';
import { excerpt, textIn } from '../../tools/text-file.ts';
import type { Notice } from '../report/notice.ts';
import { textRoom } from '../request/context.ts';
import { type Turn, type TurnState, withNotices, withUserParts } from '../state.ts';
import { admissionOf, admitWhole } from './admit.ts';
import { keyOf, type NamedFile } from './named-files.ts';
import { fileTextPart } from './question.ts';

const NOT_FOUND = {
  url: 'A URL in the text is not fetched. Attach the picture, or download it and give the file.',
  word: 'No such file was found. Give its full path.',
};

interface Given {
  part: Content;
  notice?: Notice;
  isText?: boolean;
}

/** The paths of the named pictures that the model has neither had nor been told about. */
export function unopenedPictures({ unopened }: TurnState): string[] {
  return unopened.filter(isPictureFile).map(keyOf);
}

export function hasUnopenedPicture({ unopened }: TurnState): boolean {
  return unopened.some(isPictureFile);
}

/** The state once the files with these paths need no more opening. */
export function withoutNamed(state: TurnState, paths: string[]): TurnState {
  return { ...state, unopened: state.unopened.filter((named) => !paths.includes(keyOf(named))) };
}

/** For a model with tools that has answered without opening them. */
export async function openNamedPictures(state: TurnState, turn: Turn): Promise<TurnState> {
  const pictures = state.unopened.filter(isPictureFile);
  const opened = await Promise.all(pictures.map(({ place }) => viewPicture(place, turn)));
  return withOpened(withoutNamed(state, pictures.map(keyOf)), opened);
}

/** For a model without tools. Text files share the room for text. */
export async function openAllNamed(state: TurnState, turn: Turn): Promise<TurnState> {
  const texts = state.unopened.filter(({ is }) => is === 'file' || is === 'svg').length;
  const maxBytes = Math.floor(textRoom(turn.model.capabilities.traits) / (texts || 1));
  const open = async (named: NamedFile): Promise<Given[]> => {
    switch (named.is) {
      case 'picture':
        return [await viewPicture(named.place, turn)];
      case 'file':
      case 'svg':
        return [await readText(named.place, maxBytes, turn)];
      case 'earlier':
        // It may have been dropped from the request, and this model cannot ask for it.
        return [{ part: await admitAgain(named.image, turn) }];
      case 'attached':
        return [];
      default: {
        const receipt = withhold({ source: 'message', name: named.span.text }, 'not-found', NOT_FOUND[named.is]);
        return turn.strategy.reportsBareNames ? [{ part: picturePart(receipt) }] : [];
      }
    }
  };
  return withOpened({ ...state, unopened: [] }, (await Promise.all(state.unopened.map(open))).flat());
}

function isPictureFile(named: NamedFile): named is NamedFile & { place: ResolvedPath } {
  return named.is === 'picture' || named.is === 'svg';
}

function withOpened(state: TurnState, opened: Given[]): TurnState {
  const parts = opened.map(({ part }) => part);
  const notices = opened.flatMap(({ notice }) => notice ?? []);
  const gotFile = state.gotFile || opened.some(({ isText }) => isText);
  return withNotices(withUserParts({ ...state, gotFile }, parts), notices);
}

async function viewPicture(place: ResolvedPath, turn: Turn): Promise<Given> {
  const content = (): Promise<Opened> => turn.files.open(place);
  return { part: await admitWhole({ content }, { source: 'view_image', name: place.path }, admissionOf(turn)) };
}

function admitAgain(image: ImageRef, turn: Turn): Promise<PicturePart> {
  const earlier = turn.history
    .flatMap(({ messages }) => messages.flatMap(picturesOf))
    .findLast(({ picture }) => picture.id === image.id);
  const view = { ...image.view, pages: (earlier?.document ?? earlier?.contents)?.ranges };
  return admitWhole({ content: turn.loader.stored(image), view }, image, admissionOf(turn));
}

async function readText(place: ResolvedPath, maxBytes: number, { files }: Turn): Promise<Given> {
  const name = place.path;
  const bytes = await files.read(place).catch((error: unknown) => withholdFor({ source: 'read_file', name }, error));
  const text = Buffer.isBuffer(bytes) ? textIn(bytes) : undefined;
  const start = text === undefined ? undefined : excerpt(text, 1, Number.POSITIVE_INFINITY, maxBytes);
  if (!start) {
    const detail = Buffer.isBuffer(bytes) ? 'It is neither a picture nor UTF-8 text.' : bytes.detail;
    const part = notePart(`file not shown: ${name}. ${detail} Do not guess what it holds.`);
    const grant = Buffer.isBuffer(bytes) ? undefined : bytes.grant;
    return { part, notice: { kind: 'file-not-shown', name, detail, grant } };
  }
  if (!start.cutAt) return { part: { ...fileTextPart(name, start.text), path: name }, isText: true };
  const notice: Notice = { kind: 'file-cut', name, wholeLines: start.midLine ? 0 : start.cutAt - 1 };
  return { part: { ...fileTextPart(name, `${start.text}\n[The rest is cut off.]`), path: name }, notice, isText: true };
}
