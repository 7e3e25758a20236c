import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readConfig } from '../../../base/config.ts';
import { expandTilde, homePath } from '../../../base/home.ts';
import { engineFolder, ppocrFolder, tesseractFolder } from '../../layout.ts';
import type { OcrResult } from './types.ts';

/** `reader.folder` of config.yaml. A relative path starts where that file is. */
export function usersFolder(): string | undefined {
  const folder = readConfig().value.reader?.folder;
  return folder ? resolve(homePath(), expandTilde(folder)) : undefined;
}

export function isPpocrInstalled(): boolean {
  return existsSync(engineFolder()) && (existsSync(ppocrFolder()) || usersFolder() !== undefined);
}

/** Which OCR model `recognisePage` would use without downloading. */
export function installedOcr(): OcrResult['by'] | undefined {
  if (isPpocrInstalled()) return 'ppocr';
  return existsSync(tesseractFolder()) && !usersFolder() ? 'tesseract' : undefined;
}
