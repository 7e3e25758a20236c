// A deny rule also holds for what earlier turns read from that path. Their records stay; the model gets notes instead.

import { isAbsolute } from 'node:path';
import type { Files } from '../../access/files.ts';
import { plainPath } from '../../access/paths.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { type ImageRef, isWithheld, withhold } from '../../media/picture.ts';
import {
  argumentsOf,
  type Content,
  callsOf,
  type Message,
  notePart,
  picturePart,
  picturesOf,
  type ToolMessage,
} from '../../models/conversation.ts';
import { type Notice, sameNotice } from '../report/notice.ts';
import type { TurnRecord, TurnSetting } from '../types.ts';

const DETAIL = 'Its path has been denied since it was read.';

export interface Earlier extends Pick<TurnSetting, 'older'> {
  history: TurnRecord[];
  /** What is left out, unless an earlier turn has said so. */
  deniedNotices: Notice[];
}

export function withoutDenied({ history = [], older, files }: TurnSetting): Earlier {
  if (!files) return { history, older, deniedNotices: [] };
  const filter = new Filter(files, history);
  const allowed = history.map((record) => filter.apply(record));
  const told = history.flatMap(({ notices }) => notices);
  const deniedNotices = [...filter.denied]
    .map((name): Notice => ({ kind: 'earlier-not-shown', name, detail: DETAIL }))
    .filter((notice) => !told.some((it) => sameNotice(it, notice)));
  const withPicture = (id: string): TurnRecord | undefined => {
    const record = older?.withPicture(id);
    return record && new Filter(files, [record]).apply(record);
  };
  return { history: allowed, older: older && { ...older, withPicture }, deniedNotices };
}

/** The path by which deny rules know a picture of these messages. */
export function originOf(image: ImageRef, messages: Message[]): string | undefined {
  return pathOf(image, originsIn(messages));
}

/** Throws `Unshowable` for an output of these messages whose file is denied by now. */
export function checkNotDenied(sha256: string, messages: Message[], files: Files): void {
  const path = originsIn(messages).get(sha256);
  if (path && isAbsolute(path) && files.denies(path)) throw new Unshowable('not-permitted', DETAIL);
}

/** By hash, for the pictures whose name is not their path: attachments and outputs. Nothing when the user sent the bytes. */
type Origins = Map<string, string | undefined>;

function originsIn(messages: Message[]): Origins {
  const origins: Origins = new Map();
  for (const { picture, path, output } of messages.flatMap(picturesOf)) {
    if (isWithheld(picture) || (picture.source !== 'message' && !output)) continue;
    origins.set(picture.sha256, path ?? origins.get(picture.sha256));
  }
  return origins;
}

function pathOf({ sha256, name }: ImageRef, origins: Origins): string | undefined {
  return origins.has(sha256) ? origins.get(sha256) : name;
}

class Filter {
  /** The paths whose content was taken out. */
  readonly denied = new Set<string>();
  readonly #files: Files;
  readonly #origins: Origins;

  constructor(files: Files, history: TurnRecord[]) {
    this.#files = files;
    this.#origins = originsIn(history.flatMap(({ messages }) => messages));
  }

  apply(record: TurnRecord): TurnRecord {
    const messages = record.messages.map((message): Message => {
      if (message.role === 'assistant') return message;
      const paths = message.role === 'tool' ? pathsOf(message, record.messages) : [];
      const isDenied = paths.filter((path) => this.#denies(path)).length > 0;
      return { ...message, parts: message.parts.map((part) => this.#part(part, isDenied)) };
    });
    return { ...record, messages };
  }

  #part(part: Content, isDenied: boolean): Content {
    if (part.type === 'text') {
      return isDenied || this.#denies(part.path) ? notePart(`A file's content is left out here. ${DETAIL}`) : part;
    }
    if (isWithheld(part.picture) || !(isDenied || this.#denies(pathOf(part.picture, this.#origins)))) return part;
    return picturePart(withhold(part.picture, 'not-permitted', DETAIL));
  }

  #denies(path: string | undefined): boolean {
    if (path === undefined || !isAbsolute(path) || !this.#files.denies(path)) return false;
    this.denied.add(path);
    return true;
  }
}

/** A result without `paths`, such as a folder's list or an older record's, tells them by its call's arguments. */
function pathsOf({ paths, callId, isError }: ToolMessage, messages: Message[]): string[] {
  if (isError) return [];
  if (paths) return paths;
  const calls = messages.flatMap((message) => (message.role === 'assistant' ? callsOf(message) : []));
  return calls
    .filter(({ id }) => id === callId)
    .map(argumentsOf)
    .flatMap(({ path, a, b }) => [path, a, b])
    .flatMap((path) => (typeof path === 'string' ? plainPath(path) : []));
}
