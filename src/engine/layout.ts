// Where things are in the cache. A finished folder appears by one rename, so its presence proves that it is whole.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { cachePath } from '../base/home.ts';
import { packagePath } from '../base/install.ts';

/** Raise this whenever the converter's output changes. */
const FORMAT = 'v3';

/** A model's files as they are published. */
export const SOURCE = {
  config: 'config.json',
  tokenizer: 'tokenizer.json',
  weights: 'model.safetensors',
} as const;

/** What conversion makes of the weights. */
export const CONVERTED = {
  vision: 'vision.onnx',
  decoder: 'decoder.onnx',
  embeddings: 'embeddings.bf16',
} as const;

export function engineFolder(): string {
  return cachePath('engine', `${process.platform}-${process.arch}-${lockfileDigest('engine')}`);
}

export function tesseractFolder(): string {
  return cachePath('tesseract', lockfileDigest('engine/tesseract'));
}

export function ppocrFolder(): string {
  return cachePath('reader', 'PP-OCRv6-small');
}

export function meaningFolder(): string {
  return cachePath('meaning', 'all-MiniLM-L6-v2');
}

/** A file that is there while a busy hub is the only reason that PP-OCR is missing. */
export function hubWasBusy(): string {
  return cachePath('hub-was-busy');
}

export function convertedFolder(model: string): string {
  // A user's own weights are converted again when they change.
  const weights = isAbsolute(model) && statSync(join(model, SOURCE.weights), { throwIfNoEntry: false });
  return join(modelFolder(model), weights ? `${FORMAT}-${digest(`${weights.size} ${weights.mtimeMs}`)}` : FORMAT);
}

export function downloadFolder(model: string): string {
  return join(modelFolder(model), 'download');
}

function modelFolder(model: string): string {
  return cachePath('models', `${basename(model)}-${digest(model)}`);
}

function lockfileDigest(folder: string): string {
  return digest(readFileSync(packagePath(folder, 'package-lock.json'), 'utf8'));
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}
