import { MurError, systemCode } from '../../../base/errors.ts';
import { cachePath } from '../../../base/home.ts';

export function cannotRun(cause: string): MurError {
  const remedy = 'Serve a model with Ollama or llama.cpp, and pick it with `mur setup`.';
  return new MurError('model-unavailable', cause, remedy);
}

export function diskFull(): MurError {
  const remedy = 'Free 2 GB there, or set MUR_CACHE to a folder on another disk.';
  return new MurError('download-failed', `The disk that holds ${cachePath()} is full.`, remedy);
}

/** Puts a failure to write the cache into words. Other errors pass unchanged. */
export function explainDiskError(error: unknown): unknown {
  const code = systemCode(error) ?? '';
  if (['ENOSPC', 'EDQUOT'].includes(code)) return diskFull();
  if (!['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST'].includes(code)) return error;
  const remedy = 'Set MUR_CACHE to a folder that you can write.';
  return new MurError('download-failed', `Cannot write to ${cachePath()} (${code}).`, remedy);
}
