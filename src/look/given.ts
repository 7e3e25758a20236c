// Which of the files that a user gave go whole, and which are searched.
import { MurError } from '../base/errors.ts';
import { isFolder } from '../files/identity.ts';
import { MAX_PICTURES_A_MESSAGE } from '../image/limits.ts';
import { hasPictureName, kindOf, typeByName } from '../media/file-type.ts';
import type { Traits } from '../models/capabilities/providers.ts';
import type { Attachment, FolderRequest } from '../turn/types.ts';

export interface GivenFile extends Attachment {
  /** Its name is a path, which may be a folder's. */
  isOnDisk?: boolean;
}

const ADD_EACH = 'Add --each to ask about each file alone.';

/** Folders are searched. So are documents, where there are more than one request takes. */
export async function sortedOut(
  given: GivenFile[],
  { maxImages }: Traits,
  beforeOpening?: () => Promise<void>,
): Promise<{ files: Attachment[]; folder?: FolderRequest }> {
  const folders = given.filter(({ name, isOnDisk }) => isOnDisk && isFolder(name));
  const named = given.filter((file) => !folders.includes(file));
  const hasSelection = given.some(({ view = {} }) => Object.values(view).some(Boolean));
  if (folders[0] && hasSelection) {
    throw new MurError('usage', `${folders[0].name} is a folder, so it has no pages, region or time.`, ADD_EACH);
  }

  const areTooMany = named.length > MAX_PICTURES_A_MESSAGE || named.filter(isDrawn).length > maxImages;
  const searched = new Set([...folders, ...(areTooMany && !hasSelection ? named.filter(isDocument) : [])]);
  const files = given.filter((file) => !searched.has(file));
  if (files.length > MAX_PICTURES_A_MESSAGE) {
    throw new MurError('usage', `One question takes ${MAX_PICTURES_A_MESSAGE} pictures at most.`, ADD_EACH);
  }
  if (!searched.size) return { files };
  const { folderOf } = await import('./folder.ts');
  const names = [...searched].map(({ name }) => name);
  return { files, folder: await folderOf(names, beforeOpening) };
}

function isDrawn({ name, isOnDisk }: GivenFile): boolean {
  return !isOnDisk || (hasPictureName(name) && kindOf(typeByName(name))?.shownAs !== 'contents');
}

/** A name that promises no picture is taken for a text file's. */
function isDocument({ name, isOnDisk }: GivenFile): boolean {
  return Boolean(isOnDisk && (typeByName(name)?.isDocument || !hasPictureName(name)));
}
