import { stringify } from 'yaml';
import { MurError } from '../../base/errors.ts';
import { removeModel, setDefaultModel } from '../../manage/models.ts';
import { BUILTIN, Registry } from '../../models/config/registry.ts';
import { Model } from '../../models/model.ts';
import { interruption } from '../exit.ts';
import { showProgress } from '../report.ts';
import { print, printTable, tellAll, write } from '../terminal.ts';
import { addressLine } from './address.ts';
import { printDefault } from './default.ts';

const OCR_KEY = 'reader';
const MEANING_KEY = 'meaning';

export function list(): void {
  const { entries, defaultKey, warnings } = new Registry();
  const rows = [...entries].map(([key, { provider, model }]) => [
    key,
    provider,
    model,
    key === defaultKey ? 'default' : '',
  ]);
  printTable([['KEY', 'PROVIDER', 'MODEL', ''], ...rows]);
  tellAll(warnings);
}

export function show(key: string): void {
  const registry = new Registry();
  const entry = registry.find(key);
  write(stringify(entry, { lineWidth: 0 }));
  // A comment, so that the output is still the entry as it is written.
  const address = entry.base_url ? undefined : addressLine(entry);
  if (address) print(`# address: ${address}`);
  tellAll(registry.warnings);
}

export async function remove(key: string): Promise<void> {
  const removed = await removeModel(key);
  print(`Removed ${key}.`);
  if (removed.wasDefault) printDefault(BUILTIN, removed);
  const { models, agents } = removed.namedBy;
  tellAll(models.map((other) => `${other} still names it as its describer. Change that in models.yaml.`));
  tellAll(agents.map((name) => `${name} still names it. Give it another: mur agent set-model ${name} KEY`));
}

export async function setDefault(key: string | undefined): Promise<void> {
  if (key === undefined) print(new Registry().defaultKey);
  else printDefault(key, await setDefaultModel(key));
  tellAll(new Registry().warnings);
}

export async function pull(key: string): Promise<void> {
  const registry = new Registry();
  // The user's own built-in model wins if it has this key.
  const isUsersOwn = registry.entries.get(key)?.provider === 'embedded';
  if (key === OCR_KEY && !isUsersOwn) return pullOcrModel();
  if (key === MEANING_KEY && !isUsersOwn) return pullMeaningModel();
  const model = new Model(registry.choose(key));
  if (!model.isEmbedded) {
    throw new MurError(
      'usage',
      `${key} runs on a server, so there is nothing to download.`,
      `For the built-in model: mur model pull ${BUILTIN}`,
    );
  }
  await model.pull(showProgress, interruption());
  print(`${key} is ready, and works offline.`);
}

async function pullOcrModel(): Promise<void> {
  const { pullOcr } = await import('../../engine/models/ocr/pull.ts');
  const by = await pullOcr({ onProgress: showProgress, signal: interruption() });
  if (by === 'ppocr') print('The OCR model is ready, and works offline.');
  else print('Tesseract reads in place of PP-OCR, and less exactly, until this command gets PP-OCR.');
}

async function pullMeaningModel(): Promise<void> {
  const { pullMeaning } = await import('../../engine/models/meaning/pull.ts');
  await pullMeaning({ onProgress: showProgress, signal: interruption() });
  print('The meaning model is ready, and works offline.');
}

export async function unload(): Promise<void> {
  const ended = await (await import('../../engine/index.ts')).unload();
  print(ended ? 'The engine has ended.' : 'The engine was not running.');
}
