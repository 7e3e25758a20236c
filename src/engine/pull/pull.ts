// First use: says what will happen, installs the engine, then fetches and converts the model.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MurError, messageOf } from '../../base/errors.ts';
import { cachePath } from '../../base/home.ts';
import { isLocked, type Lock, tryLock } from '../../base/lock.ts';
import type { OnProgress } from '../../base/progress.ts';
import { readArchitecture } from '../architecture.ts';
import { convertedFolder, downloadFolder, engineFolder, SOURCE } from '../layout.ts';
import { announce, byteBar, type Missing } from './announce.ts';
import { explainDiskError } from './failures.ts';
import { fetchJsonFile, fetchWeights } from './hub.ts';
import { ENGINE, install } from './install.ts';
import { checkPlatform } from './platform.ts';
import { runConversion } from './run-conversion.ts';
import { buildFolder, removeSiblings } from './staging.ts';

const REPO_ID = /^\w[\w.-]*\/\w[\w.-]*$/;
const POLL_MS = 200;

export interface PullOptions {
  onProgress: OnProgress;
  signal?: AbortSignal;
}

/** Gives `false` when another pull did the work while this one waited. */
export async function pullMissing(model: string, options: PullOptions): Promise<boolean> {
  checkPlatform('The built-in model');
  if (isAbsolute(model)) await checkFolder(model);
  else checkRepoId(model);

  return withCacheLock(options, async () => {
    const missing = { engine: !existsSync(engineFolder()), model: !existsSync(convertedFolder(model)) };
    if (!missing.engine && !missing.model) return false;
    announce(model, missing, options.onProgress);
    await supply(model, missing, options);
    return true;
  });
}

/** Lets one process at a time write the cache. */
export async function withCacheLock<Result>(options: PullOptions, work: () => Promise<Result>): Promise<Result> {
  let lock: Lock | undefined;
  try {
    lock = await lockCache(options);
    return await work();
  } catch (error) {
    options.signal?.throwIfAborted();
    throw explainDiskError(error);
  } finally {
    lock?.release();
  }
}

async function supply(model: string, missing: Missing, options: PullOptions): Promise<void> {
  const { onProgress, signal } = options;
  const mustDownload = missing.model && !isAbsolute(model);
  const source = mustDownload ? downloadFolder(model) : model;

  // The small files come first: they show at once whether the network is up and the model is one that we can run.
  if (mustDownload) {
    await fetchJsonFile(model, SOURCE.config, options);
    await readArchitecture(source);
    await fetchJsonFile(model, SOURCE.tokenizer, options);
  }
  if (missing.engine) await install(ENGINE, { onProgress, signal });
  if (mustDownload) await fetchWeights(model, byteBar('Downloading the model', onProgress), options);
  if (missing.model) {
    const onBytes = byteBar('Converting the model', onProgress);
    await buildFolder(convertedFolder(model), (folder) => runConversion(source, folder, { onBytes, signal }));
  }
  // Beside it lie the download, and any conversion of older weights or to an older format.
  await removeSiblings(convertedFolder(model));
}

async function lockCache({ onProgress, signal }: PullOptions): Promise<Lock> {
  await mkdir(cachePath(), { recursive: true });
  const path = cachePath('pull.lock');
  for (let attempt = 0; ; attempt++) {
    // Looking first spares the event loop, which tryLock blocks for a moment when it fails.
    const lock = isLocked(path) ? undefined : tryLock(path);
    if (lock) return lock;
    if (attempt === 0) onProgress({ type: 'notice', text: 'Waiting for a model download that is already under way.' });
    await sleep(POLL_MS, undefined, { signal });
  }
}

function checkRepoId(model: string): void {
  if (REPO_ID.test(model)) return;
  const remedy = "Give a Hugging Face name as OWNER/NAME, or the absolute path of a folder with the model's files.";
  throw new MurError('model-unavailable', `"${model}" names no model.`, remedy);
}

async function checkFolder(folder: string): Promise<void> {
  const files = Object.values(SOURCE);
  const unusable = (cause: string): MurError =>
    new MurError('model-unavailable', cause, `A model's folder holds ${files.join(', ')}.`);
  // The architecture comes first: other kinds of model have other files, and finding those would not help.
  if (existsSync(join(folder, SOURCE.config))) {
    await readArchitecture(folder).catch((error: unknown) => {
      throw error instanceof MurError ? error : unusable(`Cannot read ${folder}/${SOURCE.config}: ${messageOf(error)}`);
    });
  }
  const absent = files.find((file) => !existsSync(join(folder, file)));
  if (absent) throw unusable(`There is no ${absent} in ${folder}.`);
}
