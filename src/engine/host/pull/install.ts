// Installs packages into the cache, exactly as a shipped lockfile names them.
import { execFile } from 'node:child_process';
import { copyFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { MurError, messageOf, systemCode } from '../../../base/errors.ts';
import { packagePath } from '../../../base/install.ts';
import { engineFolder, tesseractFolder } from '../../layout.ts';
import { cannotRun, diskFull } from './failures.ts';
import { buildFolder, removeSiblings } from './staging.ts';
import type { Artifact, PullOptions } from './supply.ts';

const NPM_CI = [
  'ci',
  // onnxruntime-node's script would fetch CUDA libraries from outside npm.
  '--ignore-scripts',
  // sharp's binaries are optional dependencies, which a user's settings may leave out.
  '--include=optional',
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  '--loglevel=error',
  // By default npm takes minutes to admit that there is no network.
  '--fetch-retries=1',
  '--fetch-retry-mintimeout=500',
];

interface Packages {
  name: string;
  /** The folder of mur's own package that has the lockfile. */
  source: string;
  target(): string;
  downloadBytes: number;
  /** How long the registry may stay silent. */
  stallMs: number;
  /** A package that loads only if all is there. */
  main: string;
  trim?(folder: string): Promise<void>;
}

export const ENGINE: Packages = {
  name: 'the engine',
  source: 'engine',
  target: engineFolder,
  downloadBytes: 120e6,
  stallMs: 30_000,
  main: '@huggingface/transformers',
  trim: removeOtherPlatforms,
};

export const TESSERACT: Packages = {
  name: 'Tesseract',
  source: 'engine/tesseract',
  target: tesseractFolder,
  downloadBytes: 30e6,
  // The hub has just failed, so the network may well be down.
  stallMs: 10_000,
  main: 'tesseract.js',
};

export function npmPackages(packages: Packages, notice?: string): Artifact {
  const create = async ({ onProgress, signal }: PullOptions): Promise<void> => {
    const bar = { type: 'progress', label: `Installing ${packages.name}`, total: 1, unit: 'items' } as const;
    onProgress({ ...bar, done: 0 });
    await buildFolder(packages.target(), (folder) => installInto(folder, packages, signal));
    onProgress({ ...bar, done: 1 });
  };
  return { folder: packages.target(), notice, create };
}

async function installInto(folder: string, packages: Packages, signal?: AbortSignal): Promise<void> {
  for (const file of ['package.json', 'package-lock.json']) {
    await copyFile(packagePath(packages.source, file), join(folder, file));
  }
  // A cache of its own, so that no second copy stays behind in the user's.
  const cache = join(folder, 'npm-cache');
  const run = promisify(execFile);
  try {
    const flags = [`--fetch-timeout=${packages.stallMs}`, '--prefix', folder, '--cache', cache];
    await run('npm', [...NPM_CI, ...flags], { cwd: folder, signal });
    // npm reports success even when an optional dependency, such as sharp's binary, did not arrive.
    await run(process.execPath, ['--eval', `require('${packages.main}')`], { cwd: folder, signal });
  } catch (error) {
    throw explain(error, packages.name);
  }
  await rm(cache, { recursive: true, force: true });
  await packages.trim?.(folder);
}

async function removeOtherPlatforms(folder: string): Promise<void> {
  // ONNX Runtime brings every platform's binaries in one package.
  const binaries = join(folder, 'node_modules', 'onnxruntime-node', 'bin', 'napi-v6', process.platform);
  await removeSiblings(binaries);
  await removeSiblings(join(binaries, process.arch));
}

function explain(error: unknown, name: string): MurError {
  if (systemCode(error) === 'ENOENT') {
    const remedy = 'Install npm, which comes with Node.js, and try again.';
    return new MurError('model-unavailable', `Installing ${name} needs npm, which is not on the PATH.`, remedy);
  }
  const unloadable = /ERR_DLOPEN_FAILED/.test(messageOf(error)) && /^Error: (.+)/m.exec(messageOf(error))?.[1];
  if (unloadable) return cannotRun(`This machine cannot load ${name}: ${unloadable}`);
  const reason = /^(?:npm (?:error|ERR!) code|\w*Error:) (.+)/m.exec(messageOf(error))?.[1] ?? 'no reason given';
  if (reason === 'ENOSPC') return diskFull();
  return new MurError(
    'download-failed',
    `npm could not install ${name} (${reason}).`,
    "Check the network and npm's registry with `npm ping`, then try again.",
  );
}
