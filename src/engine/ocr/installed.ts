import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readConfig } from '../../base/config.ts';
import { expandTilde, homePath } from '../../base/home.ts';
import { engineFolder, readerFolder, tesseractFolder } from '../layout.ts';
import type { Print } from './types.ts';

/** `reader.folder` of config.yaml. A relative path starts where that file is. */
export function usersFolder(): string | undefined {
  const folder = readConfig().value.reader?.folder;
  return folder ? resolve(homePath(), expandTilde(folder)) : undefined;
}

export function isPpocrInstalled(): boolean {
  return existsSync(engineFolder()) && (existsSync(readerFolder()) || usersFolder() !== undefined);
}

/** Which reader `readPrint` would use without downloading. */
export function installedReader(): Print['by'] | undefined {
  if (isPpocrInstalled()) return 'ppocr';
  return existsSync(tesseractFolder()) && !usersFolder() ? 'tesseract' : undefined;
}
