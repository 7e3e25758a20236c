// Installs the packages that run the model, exactly as the shipped lockfile names them.
import { execFile } from 'node:child_process';
import { copyFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { MurError, messageOf, systemCode } from '../../base/errors.ts';
import { packagePath } from '../../base/install.ts';
import { diskFull } from './failures.ts';
import { removeSiblings } from './staging.ts';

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
  '--fetch-timeout=30000',
];

export async function installEngine(folder: string, signal?: AbortSignal): Promise<void> {
  for (const file of ['package.json', 'package-lock.json']) {
    await copyFile(packagePath('engine', file), join(folder, file));
  }
  // A cache of its own, so that no second copy stays behind in the user's.
  const cache = join(folder, 'npm-cache');
  const run = promisify(execFile);
  try {
    await run('npm', [...NPM_CI, '--prefix', folder, '--cache', cache], { cwd: folder, signal });
    // npm reports success even when an optional dependency, such as sharp's binary, did not arrive.
    await run(process.execPath, ['--eval', "require('@huggingface/transformers')"], { cwd: folder, signal });
  } catch (error) {
    throw explain(error);
  }
  await rm(cache, { recursive: true, force: true });
  // ONNX Runtime brings every platform's binaries in one package.
  const binaries = join(folder, 'node_modules', 'onnxruntime-node', 'bin', 'napi-v6', process.platform);
  await removeSiblings(binaries);
  await removeSiblings(join(binaries, process.arch));
}

function explain(error: unknown): MurError {
  if (systemCode(error) === 'ENOENT') {
    const remedy = 'Install npm, which comes with Node.js, and try again.';
    return new MurError(
      'model-unavailable',
      "The built-in model's engine needs npm, which is not on the PATH.",
      remedy,
    );
  }
  const reason = /^(?:npm (?:error|ERR!) code|\w*Error:) (.+)/m.exec(messageOf(error))?.[1] ?? 'no reason given';
  if (reason === 'ENOSPC') return diskFull();
  return new MurError(
    'download-failed',
    `npm could not install the built-in model's engine (${reason}).`,
    "Check the network and npm's registry with `npm ping`, then try again.",
  );
}
