import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MurError, messageOf, systemCode } from '../base/errors.ts';
import { hasPictureName, isPicture } from '../vision/file-type.ts';
import { openFile, readType } from '../vision/read.ts';

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

export interface Expanded {
  files: string[];
  /** What the folders hold besides. */
  passedOver: { subfolders: string[]; unreadable: string[]; others: string[] };
}

/** Files as they are given, and in place of each folder its pictures. */
export async function expandFolders(paths: string[], isRecursive = false): Promise<Expanded> {
  const { files, passedOver }: Expanded = { files: [], passedOver: { subfolders: [], unreadable: [], others: [] } };
  /** A link may lead back to a folder above it. */
  const entered = new Set<string>();
  const expand = async (folder: string, entries: string[]): Promise<void> => {
    entered.add(await realpath(folder));
    for (const entry of entries) {
      if (!(await isFolder(entry))) ((await isMeantAsPicture(entry)) ? files : passedOver.others).push(entry);
      else if (!isRecursive) passedOver.subfolders.push(entry);
      else if (!entered.has(await realpath(entry))) {
        const inside = await entriesOf(entry).catch(() => undefined);
        if (inside) await expand(entry, inside);
        else passedOver.unreadable.push(entry);
      }
    }
  };
  for (const path of paths) {
    if (await isFolder(path)) await expand(path, await entriesOf(path));
    else files.push(path);
  }
  return { files, passedOver };
}

/** In a file manager's order: 2 comes before 10. Hidden files, such as macOS's `._a.jpg`, are no pictures. */
async function entriesOf(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    throw new MurError(
      'usage',
      `Cannot list ${folder} (${systemCode(error) ?? messageOf(error)}).`,
      'Check its permissions.',
    );
  });
  const visible = names.filter((name) => !name.startsWith('.'));
  return visible.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(folder, name));
}

/** By its name too, so that a broken picture, or a name that is not UTF-8, gets a line that says so. */
async function isMeantAsPicture(path: string): Promise<boolean> {
  if (hasPictureName(path) || path.includes('\ufffd')) return true;
  return isPicture(
    await openFile(path)
      .then(readType)
      .catch(() => undefined),
  );
}
