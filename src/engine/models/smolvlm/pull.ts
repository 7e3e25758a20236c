// First use: says what will happen, installs the engine, then fetches and converts the model.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { MurError, messageOf } from '../../../base/errors.ts';
import { formatBytes } from '../../../base/format.ts';
import { cachePath } from '../../../base/home.ts';
import { BUILTIN_MODEL } from '../../builtin.ts';
import { fetchFile, fetchJsonFile, type HubFile, hubUrl } from '../../host/pull/hub.ts';
import { ENGINE, npmPackages } from '../../host/pull/install.ts';
import { checkPlatform } from '../../host/pull/platform.ts';
import { buildFolder, removeSiblings } from '../../host/pull/staging.ts';
import { type Artifact, byteBar, type PullOptions, supply, withCacheLock } from '../../host/pull/supply.ts';
import { convertedFolder, downloadFolder, engineFolder, SOURCE } from '../../layout.ts';
import { readArchitecture } from './architecture.ts';
import { runConversion } from './convert/run-conversion.ts';

const REPO_ID = /^\w[\w.-]*\/\w[\w.-]*$/;
const ENGINE_KEPT_BYTES = 82e6;
const BUILTIN = {
  revision: 'a7da5b986cb59b408707209984f360a5f4ad7e47',
  weightsSha256: 'd05b567eeaf534e83d375551f068ed57b5f52d37c657197f644af5ef9db091a2',
  downloadBytes: 1019e6,
  keptBytes: 590e6,
};

/** Gives `false` when another pull did the work while this one waited. */
export async function pullMissing(model: string, options: PullOptions): Promise<boolean> {
  checkPlatform('The built-in model');
  if (isAbsolute(model)) await checkFolder(model);
  else checkRepoId(model);

  return withCacheLock(options, async () => {
    const missing = { engine: !existsSync(engineFolder()), model: !existsSync(convertedFolder(model)) };
    if (!missing.engine && !missing.model) return false;
    for (const text of announcement(model, missing)) options.onProgress({ type: 'notice', text });
    const source = isAbsolute(model) ? model : downloadFolder(model);
    // The small files come first: they show at once whether the network is up and the model is one that we can run.
    if (missing.model && !isAbsolute(model)) {
      await fetchJsonFile(onHub(model, SOURCE.config), source, options);
      await readArchitecture(source);
      await fetchJsonFile(onHub(model, SOURCE.tokenizer), source, options);
    }
    await supply([npmPackages(ENGINE), convertedWeights(model, source)], options);
    // Beside it lie the download, and any conversion of older weights or to an older format.
    await removeSiblings(convertedFolder(model));
    return true;
  });
}

function convertedWeights(model: string, source: string): Artifact {
  const create = async (options: PullOptions): Promise<void> => {
    const job = { path: join(source, SOURCE.weights), onBytes: byteBar('Downloading the model', options.onProgress) };
    if (!isAbsolute(model)) await fetchFile(onHub(model, SOURCE.weights), job, options);
    const converting = { onBytes: byteBar('Converting the model', options.onProgress), signal: options.signal };
    await buildFolder(convertedFolder(model), (folder) => runConversion(source, folder, converting));
  };
  return { folder: convertedFolder(model), create };
}

function onHub(repository: string, file: string): HubFile {
  if (repository !== BUILTIN_MODEL) return { repository, file };
  const sha256 = file === SOURCE.weights ? BUILTIN.weightsSha256 : undefined;
  return { repository, file, revision: BUILTIN.revision, sha256 };
}

function* announcement(model: string, missing: { engine: boolean; model: boolean }): Generator<string> {
  const isBuiltin = model === BUILTIN_MODEL;
  const downloads: string[] = [];
  if (missing.model && !isAbsolute(model)) {
    downloads.push(`${model}${isBuiltin ? ` (${formatBytes(BUILTIN.downloadBytes)})` : ''} from ${hubUrl().host}`);
  }
  if (missing.engine) downloads.push(`the model's engine (${formatBytes(ENGINE.downloadBytes)}) through npm`);
  if (downloads.length > 0) yield `Downloading ${downloads.join(' and ')}, once.`;
  if (missing.model && isAbsolute(model)) yield `Converting the model in ${model}, once. That folder is left as it is.`;

  const kept = isBuiltin
    ? `About ${formatBytes(ENGINE_KEPT_BYTES + BUILTIN.keptBytes)} stays`
    : `The engine (${formatBytes(ENGINE_KEPT_BYTES)}) and a converted copy of the model stay`;
  yield `${kept} in ${cachePath()}, which is safe to delete. After this it works offline.`;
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
