// Finds the files inside a file.

import { LRUCache } from 'lru-cache';
import { versionOf } from '../files/identity.ts';
import { innerPath, innerReadings } from '../files/inner-path.ts';
import { Unshowable } from '../image/unshowable.ts';
import type { Child } from './contents.ts';
import { contentOf, type OpenedFile } from './read.ts';
import { Source } from './source.ts';

/** `--each` opens a ZIP's files one after another, and must not read the whole ZIP for each. */
const recent = new LRUCache<string, Promise<Source>>({ max: 2, ttl: 30_000, ttlAutopurge: true, updateAgeOnGet: true });
const childrenBySource = new WeakMap<Source, Promise<Map<string, Child>>>();

/** By their names, in reading order. Throws `Unshowable`. */
export function childrenOf(source: Source): Promise<Map<string, Child>> {
  const children = childrenBySource.get(source) ?? listChildren(source);
  childrenBySource.set(source, children);
  return children;
}

async function listChildren(source: Source): Promise<Map<string, Child>> {
  const children = new Map<string, Child>();
  const pages = (await source.has('contents')) ? await source.pageCount() : 0;
  for (let page = 1; page <= pages; page++) {
    for (const block of (await source.contents(page)).blocks) {
      if (block.type === 'file') children.set(block.name, block);
    }
  }
  return children;
}

export interface AttachedFile {
  /** Its path inside the outermost file. */
  inner: string;
  /** Throws `Unshowable`. */
  open(): Promise<Source>;
  /** The files that are attached to it follow it. */
  hasAttached: boolean;
}

/** At any depth. One that cannot be opened is listed too. Throws `Unshowable` when `source` itself cannot be. */
export async function* attachedFiles(source: Source): AsyncGenerator<AttachedFile> {
  for (const child of await attachedTo(source)) {
    const opening = source.child(child);
    const hasAttached = (await opening.then(attachedTo).catch(() => [])).length > 0;
    yield { inner: child.name, open: () => opening, hasAttached };
    if (!hasAttached) continue;
    for await (const file of attachedFiles(await opening)) yield { ...file, inner: innerPath(child.name, file.inner) };
  }
}

async function attachedTo(source: Source): Promise<Child[]> {
  const children = source.type.hasAttachments ? await childrenOf(source) : undefined;
  return [...(children?.values() ?? [])].filter(({ role }) => role === 'attached');
}

/** The bytes of the file at the path `inner` inside `file`, which is then closed. Throws `Unshowable`. */
export async function readInner(file: OpenedFile, inner: string): Promise<Buffer> {
  await using _ = file;
  const key = `${file.path} ${versionOf(await file.stat())}`;
  const outer = recent.get(key) ?? contentOf(file).then((content) => Source.of(content));
  recent.set(key, outer);
  return bytesAt(await outer, inner);
}

/** The same for a file that is open. */
export async function bytesAt(source: Source, path: string): Promise<Buffer> {
  const children = await childrenOf(source);
  // macOS writes an accent apart from its letter, and people type the two as one.
  const named = (name: string): Child | undefined =>
    children.get(name) ?? children.get(name.normalize('NFC')) ?? children.get(name.normalize('NFD'));
  const child = named(path);
  if (child) return source.childBytes(child);
  for (const { outer, inner } of innerReadings(path)) {
    const container = named(outer);
    if (container) return bytesAt(await source.child(container), inner);
  }
  throw new Unshowable('not-found', 'There is no such file inside. Open the outer file to see what it holds.');
}
