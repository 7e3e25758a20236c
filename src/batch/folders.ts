import { normalize } from 'node:path';
import { MurError, messageOf, systemCode } from '../base/errors.ts';
import { walk } from '../files/walk.ts';
import { hasPictureName, isPicture } from '../media/file-type.ts';
import { openFile, readType } from '../media/read.ts';

export interface Expanded {
  files: string[];
  /** What the folders hold besides. */
  passedOver: { subfolders: string[]; unreadable: string[]; others: string[] };
}

/** Files as they are given, and in place of each folder its pictures. */
export async function expandFolders(paths: string[], isRecursive = false): Promise<Expanded> {
  // A file manager's order: 2 comes before 10.
  const { compare } = new Intl.Collator('en', { numeric: true });
  const found = await walk(paths, { compare, isShallow: !isRecursive, listsEveryName: true });
  const unlisted = found.unreadable.find(({ isGiven }) => isGiven);
  if (unlisted) {
    const { name, error } = unlisted;
    throw new MurError(
      'usage',
      `Cannot list ${name} (${systemCode(error) ?? messageOf(error)}).`,
      'Check its permissions.',
    );
  }
  const files: string[] = [];
  const others: string[] = [];
  for (const { name, isGiven } of found.files) {
    if (isGiven) files.push(name);
    else ((await isMeantAsPicture(name)) ? files : others).push(normalize(name));
  }
  const unreadable = found.unreadable.map(({ name }) => normalize(name));
  return { files, passedOver: { subfolders: found.subfolders.map(normalize), unreadable, others } };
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
