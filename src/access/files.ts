// The file system as one turn sees it: through the entitlements, from the caller's folder.

import type { Dirent } from 'node:fs';
import { constants, lstat, readdir, readlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { systemCode } from '../base/errors.ts';
import { innerPath, innerReadings } from '../files/inner-path.ts';
import { Unshowable } from '../image/unshowable.ts';
import { hasMediaName } from '../media/file-type.ts';
import type { Opened, OpenedFile } from '../media/read.ts';
import { openFile, readWhole, unreadable } from '../media/read.ts';
import type { Entitlements } from './entitlements.ts';
import { followLinks, normalizedName, plainPath } from './paths.ts';
import { type AccessRefusal, notPermitted } from './refusal.ts';

/** macOS refuses a link anywhere in the path with this flag. Linux has none, but can say what was opened. */
const O_NOFOLLOW_ANY = 0x2000_0000;
const MAX_PATH_LENGTH = 4096;

export interface ResolvedPath {
  /** Absolute, and through all links. */
  path: string;
  /** Why it may not be read. */
  refusal?: AccessRefusal;
  /** Never true of a refused path. */
  found: boolean;
  /** For a file inside another: the end of `path`, after that of the outer file. */
  inside?: { outer: string; inner: string };
}

type Gate = Pick<Entitlements, 'grants' | 'whyNot'> & Partial<Pick<Entitlements, 'denialsOver'>>;

export class Files {
  readonly #gate: Gate;
  readonly #base: string;
  readonly #fallback?: string;
  /** For each folder searched in this turn, its entries by their looks; `undefined` where two look alike. */
  readonly #lookalikes = new Map<string, Promise<Map<string, string | undefined>>>();

  /** A relative path that finds nothing from the caller's folder is tried from `fallback`. */
  constructor(gate: Gate, callersFolder?: string, fallback?: string) {
    this.#fallback = fallback;
    this.#gate = gate;
    this.#base = callersFolder ?? gate.grants[0] ?? homedir();
  }

  async locate(written: string): Promise<ResolvedPath> {
    const place = await this.#locateFrom(this.#base, written);
    if (place.found || !this.#fallback) return place;
    const other = await this.#locateFrom(this.#fallback, written);
    return other.found || place.refusal ? other : place;
  }

  async #locateFrom(base: string, written: string): Promise<ResolvedPath> {
    const path = plainPath(written.slice(0, MAX_PATH_LENGTH));
    const whole = await this.#locateOnDisk(resolve(base, path));
    for (const { outer, inner } of whole.found ? [] : innerReadings(path)) {
      const file = await this.#locateOnDisk(resolve(base, outer));
      // A refusal goes by the name, so that it does not reveal whether the outer file exists.
      if (file.found || (file.refusal && hasMediaName(outer))) {
        return { ...file, path: innerPath(file.path, inner), inside: { outer: file.path, inner } };
      }
    }
    return whole;
  }

  async #locateOnDisk(absolute: string): Promise<ResolvedPath> {
    const exact = await this.#check(absolute);
    if (exact.found || exact.refusal) return exact;
    const lookalike = await this.#lookalike(exact.path);
    return lookalike ? this.#check(lookalike) : exact;
  }

  /** A readable file of this name: from the caller's folder, or else from any grant. */
  async find(written: string): Promise<ResolvedPath | undefined> {
    for (const base of new Set([this.#base, ...this.#gate.grants])) {
      const place = await this.#locateFrom(base, written);
      if (place.found) return place;
    }
    return undefined;
  }

  /** Throws `Unshowable`. */
  async read(place: ResolvedPath): Promise<Buffer> {
    return readWhole(await this.open(place));
  }

  async locateAndRead(written: string): Promise<Buffer> {
    return this.read(await this.locate(written));
  }

  /** Throws `Unshowable`. */
  async open({ path, refusal, inside }: ResolvedPath): Promise<Opened> {
    if (refusal) throw notPermitted(refusal);
    if (!inside) return this.#openOnDisk(path);
    return (await import('../media/children.ts')).readInner(await this.#openOnDisk(inside.outer), inside.inner);
  }

  async #openOnDisk(path: string): Promise<OpenedFile> {
    const file = await openFile(path, process.platform === 'darwin' ? O_NOFOLLOW_ANY : constants.O_NOFOLLOW);
    // A folder on the way may have become a link since the check.
    if (process.platform === 'linux' && (await readlink(`/proc/self/fd/${file.fd}`).catch(() => '')) !== path) {
      await file.close();
      throw new Unshowable('not-found', 'It moved while it was being opened. Try again.');
    }
    return file;
  }

  /** The entries that may be read. Throws `Unshowable`. */
  async list({ path, refusal }: ResolvedPath): Promise<Dirent[]> {
    if (refusal) throw notPermitted(this.#gate.whyNot(path, 'folder') ?? refusal);
    const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
      throw systemCode(error) === 'ENOTDIR' ? new Unshowable('not-found', 'It is not a folder.') : unreadable(error);
    });
    return entries.filter(({ name }) => !this.#gate.whyNot(join(path, name)));
  }

  /** `path` has no links in it. */
  allows(path: string): boolean {
    return !this.#gate.whyNot(path);
  }

  /** Whether a deny rule covers `path`, which has no links in it. */
  denies(path: string): boolean {
    return [path, ...innerReadings(path).map(({ outer }) => outer)].some((it) => this.#gate.denialsOver?.(it).length);
  }

  async #check(absolute: string): Promise<ResolvedPath> {
    const path = await followLinks(absolute);
    const refusal = this.#gate.whyNot(path);
    return { path, refusal, found: !refusal && (await exists(path)) };
  }

  async #lookalike(path: string): Promise<string | undefined> {
    const parent = dirname(path);
    if (parent === path || this.#gate.whyNot(parent)) return undefined;
    const folder = (await exists(parent)) ? parent : await this.#lookalike(parent);
    if (!folder) return undefined;
    if (!this.#lookalikes.has(folder)) this.#lookalikes.set(folder, entriesByNormalizedName(folder));
    const name = (await this.#lookalikes.get(folder))?.get(normalizedName(basename(path)));
    return name && join(folder, name);
  }
}

function exists(path: string): Promise<boolean> {
  return lstat(path).then(Boolean, () => false);
}

async function entriesByNormalizedName(folder: string): Promise<Map<string, string | undefined>> {
  const entries = new Map<string, string | undefined>();
  for (const name of await readdir(folder).catch(() => [])) {
    entries.set(normalizedName(name), entries.has(normalizedName(name)) ? undefined : name);
  }
  return entries;
}

/** For a question that comes with its files. Its text may be from someone who must not choose more. */
export function noFiles(): Files {
  const whyNot = (): AccessRefusal => ({ detail: 'It is only named in the question. Give it as a file to look at.' });
  return new Files({ grants: [], whyNot }, process.cwd());
}
