// The files under a path, through all its subfolders. A second search does little else, so this is kept quick.
import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import { systemCode } from '../base/errors.ts';

export interface WalkedFile {
  /** Starts with the path as it was given. */
  name: string;
  /** Absolute, and through all links. */
  path: string;
  /** Stays the same for as long as the file does. */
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
  unreadable: { name: string; error: unknown }[];
}

/** Calls block, which is several times faster, so a long walk pauses for an agent's other work. */
const ENTRIES_A_TICK = 1000;
/** macOS puts one into every folder, so it is not worth a mention. */
const FINDER_FILE = '.DS_Store';

/** Hidden entries are passed over, and so are those that `allows` refuses. Each file comes once. */
export async function walk(names: string[], allows: (path: string) => boolean = () => true): Promise<Walk> {
  const result: Walk = { files: [], roots: [], missing: [], hidden: 0, unreadable: [] };
  const seen = new Set<string>();
  const pending: { name: string; path?: string; isGiven?: true }[] = names
    .map((name) => ({ name, isGiven: true }) as const)
    .reverse();

  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    const { name, isGiven } = entry;
    try {
      const path = entry.path ?? realpathSync.native(name);
      if (seen.has(path) || !allows(path)) continue;
      if (seen.add(path).size % ENTRIES_A_TICK === 0) await nextTick();
      const stats = statSync(path);
      if (!stats.isDirectory()) {
        if (stats.isFile() || isGiven) result.files.push({ name, path, version: versionOf(stats), isGiven });
        continue;
      }
      if (isGiven) result.roots.push(asFolder(path));
      const entries = readdirSync(path, { withFileTypes: true }).filter((it) => it.name !== FINDER_FILE);
      const children = entries.filter((it) => !it.name.startsWith('.'));
      result.hidden += entries.filter((it) => it.name.startsWith('.') && allows(asFolder(path) + it.name)).length;
      for (const child of children.sort((a, b) => (a.name < b.name ? 1 : -1))) {
        const real = child.isSymbolicLink() ? undefined : asFolder(path) + child.name;
        pending.push({ name: asFolder(name) + child.name, path: real });
      }
    } catch (error) {
      result.unreadable.push({ name, error });
      if (isGiven && systemCode(error) === 'ENOENT') result.missing.push(resolve(name));
    }
  }
  return result;
}

function versionOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

function asFolder(path: string): string {
  return path.endsWith(sep) ? path : path + sep;
}
