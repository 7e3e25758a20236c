// A folder's new files, each once it is whole. The system's notices only hasten the scan, since shares send none.
import { type Stats, statSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { MINUTE, SECOND } from '../../base/duration.ts';
import { MurError, messageOf, systemCode } from '../../base/errors.ts';
import { expandTilde } from '../../base/home.ts';
import { filesForModel } from '../../batch/folders.ts';
import { identityOf } from '../../batch/sheet/content.ts';
import { fullPath, versionOf } from '../../files/identity.ts';
import { type WalkedFile, walk } from '../../files/walk.ts';
import { fileAttachment } from '../../look/looker.ts';
import { hashedAttachment } from '../hashed-file.ts';
import type { Occurrence, Trigger, TriggerContext } from '../trigger.ts';
import { checkMount } from './mount.ts';
import { isUnfinished } from './unfinished.ts';

const TICK_MS = 250;
const RESCAN_MS = 10 * SECOND;
/** Scanning takes at most a tenth of the time, however large the folder. */
const PAUSE_PER_MS = 9;
/** A file is opened once it has not changed for so long. */
const QUIET_MS = SECOND;
/** After this, a file that is still cut off is taken as it is. */
const PATIENCE_MS = MINUTE;
/** The names that programs give a file while they write it. */
const TEMPORARY = /\.(part|partial|crdownload|download|tmp|temp|filepart)$/i;
/** An entry that has just gone, or a link that leads nowhere. */
const ABSENT = ['ENOENT', 'ENOTDIR', 'ELOOP'];

interface Listed {
  version: string;
  since: number;
  state: 'new' | 'unfinished' | 'done';
}

export class FolderTrigger implements Trigger {
  readonly #root: string;
  readonly #sheet?: string;
  #files = new Map<string, Listed>();
  /** What the last scan could not read. */
  #fault?: string;

  constructor(root: string, sheet?: string) {
    this.#root = expandTilde(root);
    this.#sheet = sheet && fullPath(expandTilde(sheet));
  }

  async probe(): Promise<undefined> {
    await this.#list();
  }

  async existing(): Promise<string[]> {
    const keys: string[] = [];
    for (const { name, version } of await this.#list()) {
      for await (const { file } of occurrencesIn(name, version, () => false)) keys.push(file.key, file.version);
    }
    return keys;
  }

  async *events(context: TriggerContext): AsyncGenerator<Occurrence> {
    const { signal, onWatching, onFault, hasSeen } = context;
    const identity = this.#identity();
    checkMount(this.#root, context);
    // Files that could not be opened during a fault get another try.
    this.#files.clear();
    const report = (): void => (this.#fault ? onFault(this.#fault) : onWatching());
    let hasChanged = true;
    let [earliest, latest] = [0, 0];
    const noteChange = (): void => {
      hasChanged = true;
    };
    // chokidar would hold a system watch for each file. A folder's own watch tells of its files, as `raw`.
    const ignored = (path: string, stats?: Stats): boolean =>
      path !== this.#root && (basename(path).startsWith('.') || stats?.isDirectory() === false);
    const watcher = watch(this.#root, { ignoreInitial: true, ignored })
      .on('all', noteChange)
      .on('raw', noteChange)
      // Such as the system's limit on watched files. The rescan still finds everything.
      .on('error', () => {});
    try {
      for (; !signal.aborted; await sleep(TICK_MS)) {
        // An unmounted share leaves another folder in its place, of which the watcher knows nothing.
        if (this.#identity() !== identity)
          throw new Error(`The folder ${this.#root} was replaced, or its disk changed.`);
        const began = performance.now();
        if (began >= (hasChanged ? earliest : latest)) {
          hasChanged = false;
          await this.#scan(hasSeen);
          earliest = performance.now() + PAUSE_PER_MS * (performance.now() - began);
          latest = Math.max(earliest, began + RESCAN_MS);
        }
        report();
        for (const [path, file] of this.#files) {
          if (file.state === 'done' || signal.aborted || !(await isReady(path, file))) continue;
          yield* occurrencesIn(path, file.version, (version) => signal.aborted || hasSeen(version));
          // A file that changed while it was read is found again by its new version.
          if (isUnchanged(path, file)) file.state = 'done';
          report();
        }
      }
    } finally {
      await watcher.close();
    }
  }

  async #scan(hasSeen: TriggerContext['hasSeen']): Promise<void> {
    const entries = (await this.#list()).map(({ name, version }): [string, Listed] => {
      const known = this.#files.get(name);
      if (known?.version === version) return [name, known];
      return [name, { version, since: performance.now(), state: hasSeen(`${name} ${version}`) ? 'done' : 'new' }];
    });
    this.#files = new Map(entries);
  }

  async #list(): Promise<WalkedFile[]> {
    this.#identity();
    const { files, unreadable, roots } = await walk([this.#root], { allows: (path) => path !== this.#sheet });
    const unlisted = unreadable.find(({ isGiven }) => isGiven);
    if (unlisted) throw this.#unreadable(unlisted.error);
    // A link must not lead the watch to files outside the folder that it was given.
    const isInside = (path: string): boolean => !relative(roots[0] ?? '', path).startsWith('../');
    // Only root may read the `lost+found` of a disk.
    const missed = unreadable.find(
      ({ name, error }) =>
        !ABSENT.includes(systemCode(error) ?? '') && basename(name) !== 'lost+found' && isInside(fullPath(name)),
    );
    this.#fault = missed && `${missed.name} cannot be read (${systemCode(missed.error)}). The rest is watched.`;
    return files.filter(({ name, path }) => !TEMPORARY.test(name) && isInside(path));
  }

  #identity(): string {
    try {
      const stats = statSync(this.#root);
      if (stats.isDirectory()) return `${stats.dev} ${stats.ino}`;
    } catch (error) {
      throw this.#unreadable(error);
    }
    throw new MurError('usage', `${this.#root} is a file, not a folder.`, 'Give the folder that it is in.');
  }

  #unreadable(error: unknown): MurError {
    const code = systemCode(error) ?? messageOf(error);
    return code === 'ENOENT'
      ? new MurError('usage', `The folder ${this.#root} is not there.`, 'Check the path, and that its disk is mounted.')
      : new MurError('usage', `The folder ${this.#root} cannot be read (${code}).`, 'Check its permissions.');
  }
}

async function isReady(path: string, file: Listed): Promise<boolean> {
  if (performance.now() - file.since < QUIET_MS || !isUnchanged(path, file)) return false;
  if (file.state === 'new' && (await isUnfinished(path))) file.state = 'unfinished';
  const isDue = file.state === 'new' || performance.now() - file.since >= PATIENCE_MS;
  return isDue && isUnchanged(path, file);
}

/** Starts the wait anew for a file that has changed. */
function isUnchanged(path: string, file: Listed): boolean {
  const version = versionAt(path);
  if (version && version === file.version) return true;
  Object.assign(file, { version, since: performance.now(), state: 'new' });
  return false;
}

/** Empty for a file that has gone, which the next scan drops. */
function versionAt(path: string): string {
  try {
    return versionOf(statSync(path));
  } catch {
    return '';
  }
}

/** One for a picture or a document, and one for each file inside a ZIP or a mail. */
async function* occurrencesIn(
  outer: string,
  outerVersion: string,
  hasSeen: TriggerContext['hasSeen'],
): AsyncGenerator<Required<Occurrence>> {
  const isCurrent = (): boolean => versionAt(outer) === outerVersion;
  for (const path of await filesForModel(outer)) {
    const version = `${path} ${outerVersion}`;
    if (hasSeen(version)) continue;
    const { sha256 } = await identityOf(path);
    const attachment = sha256 ? hashedAttachment(path, sha256) : fileAttachment(path);
    yield { at: new Date(), files: [attachment], file: { path, key: sha256 ?? version, version, isCurrent } };
  }
}
