// The files under some paths. A second search does little else, so this is kept quick.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import { systemCode } from '../base/errors.ts';
import { fullPath, innerReadingOf, versionOf } from './identity.ts';

export interface WalkedFile {
  /** Starts with the path as it was given. */
  name: string;
  /** Absolute, and through all links. */
  path: string;
  version: string;
  /** It was named itself, and not found in a folder. */
  isGiven?: true;
}

export interface Walk {
  files: WalkedFile[];
  /** The real paths of the folders that were given. */
  roots: string[];
  /** The paths that were given, and do not exist. */
  missing: string[];
  /** How many entries were passed over for the dot that starts their names. */
  hidden: number;
  unreadable: { name: string; error: unknown; isGiven?: true }[];
  /** The folders that `isShallow` left out. */
  subfolders: string[];
}

export interface WalkOptions {
  /** Entries whose real path this refuses are skipped. */
  allows?(path: string): boolean;
  /** The order of a folder's names. */
  compare?(a: string, b: string): number;
  isShallow?: boolean;
  /** Lists a file under each of its names, and broken links and pipes too. Otherwise each file comes once. */
  listsEveryName?: boolean;
}

/** Calls block, which is several times faster, so a long walk pauses for an agent's other work. */
const ENTRIES_A_TICK = 1000;
/** macOS puts one into every folder, so it is not worth a mention. */
const FINDER_FILE = '.DS_Store';

/** Hidden entries are skipped. Links are followed, but never in a circle. */
export async function walk(names: string[], options: WalkOptions = {}): Promise<Walk> {
  const { allows = () => true, compare = (a, b) => (a < b ? -1 : 1), isShallow, listsEveryName } = options;
  const result: Walk = { files: [], roots: [], missing: [], hidden: 0, unreadable: [], subfolders: [] };
  const seen = new Set<string>();
  const pending: { name: string; path?: string; isGiven?: true }[] = names
    .map((name) => ({ name, isGiven: true }) as const)
    .reverse();

  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    const { name, isGiven } = entry;
    let isFolder = false;
    try {
      const outer = isGiven && innerReadingOf(name)?.outer;
      if (outer) {
        result.files.push({ name, path: fullPath(name), version: versionOf(statSync(outer)), isGiven });
        continue;
      }
      const path = entry.path ?? realpathSync.native(name);
      const isRepeat = seen.has(path);
      if ((isRepeat && !listsEveryName) || !allows(path)) continue;
      if (seen.add(path).size % ENTRIES_A_TICK === 0) await nextTick();
      const stats = statSync(path);
      isFolder = stats.isDirectory();
      if (!isFolder) {
        if (stats.isFile() || isGiven || listsEveryName)
          result.files.push({ name, path, version: versionOf(stats), isGiven });
        continue;
      }
      if (isShallow && !isGiven) result.subfolders.push(name);
      if ((isShallow || isRepeat) && !isGiven) continue;
      const [realFolder, folder] = [asFolder(path), asFolder(name)];
      if (isGiven) result.roots.push(realFolder);
      const entries = readdirSync(path, { withFileTypes: true }).filter((it) => it.name !== FINDER_FILE);
      const children = entries.filter((it) => !it.name.startsWith('.'));
      result.hidden += entries.filter((it) => it.name.startsWith('.') && allows(realFolder + it.name)).length;
      for (const child of children.sort((a, b) => compare(a.name, b.name)).reverse()) {
        pending.push({ name: folder + child.name, path: child.isSymbolicLink() ? undefined : realFolder + child.name });
      }
    } catch (error) {
      if (listsEveryName && !isFolder) result.files.push({ name, path: resolve(name), version: '', isGiven });
      else result.unreadable.push({ name, error, isGiven });
      if (isGiven && systemCode(error) === 'ENOENT') result.missing.push(resolve(name));
    }
  }
  return result;
}

function asFolder(path: string): string {
  return path.endsWith(sep) ? path : path + sep;
}
