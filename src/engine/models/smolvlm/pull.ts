// First use: says what will happen, installs the engine, then fetches and converts the model.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { MurError, messageOf } from '../../../base/errors.ts';
import { announce } from '../../host/pull/announce.ts';
import { fetchJsonFile, fetchWeights } from '../../host/pull/hub.ts';
import { ENGINE, npmPackages } from '../../host/pull/install.ts';
import { checkPlatform } from '../../host/pull/platform.ts';
import { buildFolder, removeSiblings } from '../../host/pull/staging.ts';
import { type Artifact, byteBar, type PullOptions, supply, withCacheLock } from '../../host/pull/supply.ts';
import { convertedFolder, downloadFolder, engineFolder, SOURCE } from '../../layout.ts';
import { readArchitecture } from './architecture.ts';
import { runConversion } from './convert/run-conversion.ts';

const REPO_ID = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Gives `false` when another pull did the work while this one waited. */
export async function pullMissing(model: string, options: PullOptions): Promise<boolean> {
  checkPlatform('The built-in model');
  if (isAbsolute(model)) await checkFolder(model);
  else checkRepoId(model);

  return withCacheLock(options, async () => {
    const missing = { engine: !existsSync(engineFolder()), model: !existsSync(convertedFolder(model)) };
    if (!missing.engine && !missing.model) return false;
    announce(model, missing, options.onProgress);
    const source = isAbsolute(model) ? model : downloadFolder(model);
    // The small files come first: they show at once whether the network is up and the model is one that we can run.
    if (missing.model && !isAbsolute(model)) {
      await fetchJsonFile(model, SOURCE.config, options);
      await readArchitecture(source);
      await fetchJsonFile(model, SOURCE.tokenizer, options);
    }
    await supply([npmPackages(ENGINE), convertedWeights(model, source)], options);
    // Beside it lie the download, and any conversion of older weights or to an older format.
    await removeSiblings(convertedFolder(model));
    return true;
  });
}

function convertedWeights(model: string, source: string): Artifact {
  const create = async (options: PullOptions): Promise<void> => {
    if (!isAbsolute(model)) await fetchWeights(model, options);
    const converting = { onBytes: byteBar('Converting the model', options.onProgress), signal: options.signal };
    await buildFolder(convertedFolder(model), (folder) => runConversion(source, folder, converting));
  };
  return { folder: convertedFolder(model), create };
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
