import { basename, normalize } from 'node:path';
import { MurError, messageOf, systemCode } from '../base/errors.ts';
import { fullPath } from '../files/identity.ts';
import { innerPath } from '../files/inner-path.ts';
import { walk } from '../files/walk.ts';
import { Unshowable } from '../image/unshowable.ts';
import { hasPictureName, isPicture } from '../media/file-type.ts';
import type { FileType } from '../media/media.ts';
import type { Omission } from '../media/omissions.ts';
import { openPath } from '../media/open-path.ts';
import { contentOf, readType } from '../media/read.ts';

export interface Expanded {
  files: string[];
  /** What the folders hold besides. */
  passedOver: { subfolders: string[]; unreadable: string[]; others: string[] };
  /** What archives hold besides, such as hidden files. */
  leftOut: { name: string; omissions: Omission[] }[];
}

/** Files as they are given; in place of a folder its pictures and documents, and in place of a ZIP or a mail its files. */
export async function expandFolders(
  paths: string[],
  { recursive, out }: { recursive?: boolean; out?: string },
): Promise<Expanded> {
  // A file manager's order: 2 comes before 10.
  const { compare } = new Intl.Collator('en', { numeric: true });
  const found = await walk(paths, { compare, isShallow: !recursive, listsEveryName: true });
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
  const leftOut: Expanded['leftOut'] = [];
  for (const { name, isGiven } of found.files) {
    const path = isGiven ? name : normalize(name);
    if (!isGiven && out !== undefined && fullPath(path) === fullPath(out)) continue;
    const type = name === '-' ? undefined : await typeOf(path);
    if (!isGiven && !isMeantForModel(path, type)) others.push(path);
    else files.push(...(type?.hasAttachments ? await attachedIn(path, leftOut) : [path]));
  }
  const unreadable = found.unreadable.map(({ name }) => normalize(name));
  return { files, leftOut, passedOver: { subfolders: found.subfolders.map(normalize), unreadable, others } };
}

/** What `expandFolders` would make of one file that it found in a folder. */
export async function filesForModel(path: string): Promise<string[]> {
  const type = await typeOf(path);
  if (!isMeantForModel(path, type)) return [];
  return type?.hasAttachments ? attachedIn(path, []) : [path];
}

function typeOf(path: string): Promise<FileType | undefined> {
  return openPath(path)
    .then(readType)
    .catch(() => undefined);
}

/** By its name too, so that a broken picture, or a name that is not UTF-8, gets a line that says so. */
function isMeantForModel(path: string, type: FileType | undefined): boolean {
  // Office keeps such a file beside a document that is open.
  if (basename(path).startsWith('~$')) return false;
  return hasPictureName(path) || path.includes('\ufffd') || isPicture(type);
}

/** The file itself where it has none, or cannot be opened. */
async function attachedIn(path: string, leftOut: Expanded['leftOut']): Promise<string[]> {
  const [{ Source }, { attachedFiles }] = await Promise.all([
    import('../media/source.ts'),
    import('../media/children.ts'),
  ]);
  const paths: string[] = [];
  const noteOmissions = async (name: string, file: InstanceType<typeof Source>): Promise<void> => {
    const omissions = [...(await file.omissions()), ...(await file.contents(1)).omissions];
    if (omissions.length) leftOut.push({ name, omissions });
  };
  try {
    const source = await Source.of(await contentOf(await openPath(path)));
    for await (const { inner, open, hasAttached } of attachedFiles(source)) {
      if (hasAttached) await noteOmissions(innerPath(path, inner), await open());
      else paths.push(innerPath(path, inner));
    }
    if (paths.length) await noteOmissions(path, source);
  } catch (error) {
    if (!(error instanceof Unshowable)) throw error;
  }
  return paths.length ? paths : [path];
}
