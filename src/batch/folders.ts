import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MurError, messageOf, systemCode } from '../base/errors.ts';
import { hasPictureName, isPicture } from '../vision/file-type.ts';
import { openFile, readType } from '../vision/read.ts';

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Files as they are given, and in place of each folder its pictures. Also counts what those folders hold besides. */
export async function expandFolders(paths: string[]): Promise<{ files: string[]; passedOver: number }> {
  const files: string[] = [];
  let passedOver = 0;
  for (const path of paths) {
    if (!(await isFolder(path))) {
      files.push(path);
      continue;
    }
    for (const entry of await entriesOf(path)) {
      if (await isMeantAsPicture(entry)) files.push(entry);
      else passedOver++;
    }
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

/** By its name too, so that a broken picture gets a line that says so. */
async function isMeantAsPicture(path: string): Promise<boolean> {
  if (hasPictureName(path)) return !(await isFolder(path));
  return isPicture(
    await openFile(path)
      .then(readType)
      .catch(() => undefined),
  );
}
