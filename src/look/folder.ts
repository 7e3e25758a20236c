// What a question about a folder may reach: the files that its search covers, and no others.
import { dirname } from 'node:path';
import { Files, type ResolvedPath } from '../access/files.ts';
import { isPrivateKey } from '../files/private-key.ts';
import { type Walk, walk } from '../files/walk.ts';
import { Unshowable } from '../image/unshowable.ts';
import { hasPictureName } from '../media/file-type.ts';
import { openPath } from '../media/open-path.ts';
import { contentOf, type Opened } from '../media/read.ts';
import type { FolderRequest } from '../turn/types.ts';

export async function folderOf(names: string[], beforeOpening?: () => Promise<void>): Promise<FolderRequest> {
  const walked = await walk(names);
  return { names, walk: walked, files: new WalkedFiles(walked, beforeOpening) };
}

/** Its files, and the folders that lead to them. */
function pathsOf({ files, roots }: Walk): Set<string> {
  const paths = new Set(files.map(({ path }) => path));
  const isInRoot = (path: string): boolean => roots.some((root) => `${path}/`.startsWith(root));
  for (const { path } of files) {
    for (let folder = dirname(path); !paths.has(folder) && isInRoot(folder); folder = dirname(folder)) {
      paths.add(folder);
    }
  }
  return paths;
}

class WalkedFiles extends Files {
  readonly #beforeOpening?: () => Promise<void>;

  constructor(walked: Walk, beforeOpening?: () => Promise<void>) {
    const refusal = { detail: 'It is not among the files that the question is about.' };
    // A question that the index answers opens no file, and need not wait for this set.
    let paths: Set<string> | undefined;
    const whyNot = (path: string): typeof refusal | undefined => {
      paths ??= pathsOf(walked);
      return paths.has(path) ? undefined : refusal;
    };
    super({ grants: walked.roots, whyNot }, process.cwd());
    this.#beforeOpening = beforeOpening;
  }

  /** A model may ask for a private key by its path, though no search lists one. */
  override async open(place: ResolvedPath): Promise<Opened> {
    await this.#beforeOpening?.();
    if (place.found && !place.inside && !hasPictureName(place.path)) {
      const content = await contentOf(await openPath(place.path));
      if (isPrivateKey(place.path, Buffer.isBuffer(content) ? content : undefined)) {
        throw new Unshowable('not-an-image', 'It is a private key, which is never searched.');
      }
    }
    return super.open(place);
  }
}
