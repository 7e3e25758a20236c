import { access, constants, mkdir, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { MurError, messageOf, systemCode } from '../base/errors.ts';
import type { Fit } from '../media/fit.ts';

const EXTENSIONS: Record<string, string> = {
  jpeg: 'jpg',
  'svg+xml': 'svg',
  'x-icon': 'ico',
  quicktime: 'mov',
  'x-matroska': 'mkv',
  'x-msvideo': 'avi',
};

/** Called before the model is asked, so that a wrong folder costs no answer. */
export async function makeSaveFolder(folder: string, flag = '--save'): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    const cause = `Cannot save pictures in ${folder} (${systemCode(error) ?? messageOf(error)}).`;
    throw new MurError('usage', cause, `Give ${flag} a folder that you may write to.`);
  }
}

export async function savePictures(folder: string, pictures: Map<{ name: string }, Fit>): Promise<void> {
  for (const [{ name }, fit] of pictures) {
    for (const [i, { mimeType, base64, sha256 }] of fit.images.entries()) {
      const tile = fit.images.length > 1 ? `-${String(i + 1).padStart(2, '0')}` : '';
      await writeFile(join(folder, savedName(name, sha256, mimeType, tile)), base64, 'base64');
    }
  }
}

/** It ends in the start of the file's SHA-256, so nothing else in the folder is ever overwritten. */
export function savedName(name: string, sha256: string, mimeType: string, suffix = ''): string {
  const subtype = mimeType.replace(/^.*\//, '');
  const stem = parse(name)
    .name.replace(/\p{Cc}/gu, ' ')
    .slice(0, 60);
  return `${stem}${suffix}-${sha256.slice(0, 8)}.${EXTENSIONS[subtype] ?? subtype}`;
}
