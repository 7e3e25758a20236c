import { MurError, messageOf } from '../../base/errors.ts';
import { shellWord } from '../../base/format.ts';
import { InvalidField } from '../../manage/invalid-field.ts';
import { askServer, type ServerReport } from '../../manage/model-server.ts';
import { draftEntry, type ModelFields, mayPrompt, saveModel, setDefaultModel } from '../../manage/models.ts';
import type { Entry } from '../../models/config/entry.ts';
import { Registry } from '../../models/config/registry.ts';
import { findByName, nearestNames, resembles } from '../../models/discovery/catalog.ts';
import { print, printTable, tell, tellAll } from '../terminal.ts';
import { printDefault, printRestarts } from './default.ts';
import { faultText } from './fault.ts';

interface AddOptions extends Omit<ModelFields, 'base_url'> {
  baseUrl?: string;
  default?: boolean;
}

export async function add(key: string, { baseUrl, default: isDefault, ...rest }: AddOptions): Promise<void> {
  try {
    const fields = { ...rest, base_url: baseUrl };
    const draft = draftEntry(key, fields);
    if (!draft.model) return await listModels(key, draft);
    await save(key, fields, Boolean(isDefault));
  } catch (error) {
    throw error instanceof InvalidField ? error.labelled(`--${error.field.replace('_', '-')}`) : error;
  }
}

async function save(key: string, fields: ModelFields, isDefault: boolean): Promise<void> {
  const saved = await saveModel(key, fields);
  print(`${saved.isNew ? 'Added' : 'Changed'} ${key}.`);
  printRestarts(saved.toRestart);
  if (isDefault) printDefault(key, await setDefaultModel(key));
  else if (saved.isNew) tell(`To make it the default: mur model default ${key}`, 'dim');
  tell(`To prove that it sees: mur model check ${key}`, 'dim');
  if (saved.problem) return tell(saved.problem);
  const registry = new Registry();
  tellAll(registry.warnings);
  const entry = registry.find(key);
  if (entry.provider === 'embedded' || mayPrompt(entry)) return;
  for (const line of warningsFrom(await askServer(key, entry), key, entry)) tell(line, 'red');
}

function warningsFrom({ address, catalog, fault, betterUrl }: ServerReport, key: string, entry: Entry): string[] {
  const lines: string[] = [];
  const mend = (flag: string, value: string): string => `mur model add ${key} ${flag} ${shellWord(value)}`;
  if (betterUrl) {
    const verdict = catalog ? 'lacks' : 'may lack';
    lines.push(`The address ${verdict} /v1. To add it: ${mend('--base-url', betterUrl)}`);
  }
  if (!catalog) return [`The name was not checked with ${address}: ${faultText(fault)}.`, ...lines];
  const served = findByName(catalog.models, entry.model);
  if (served?.vision === false && !entry.capabilities && !entry.vision?.describer) {
    lines.push(`${entry.model} has no vision, so it will be shown no pictures.`);
  }
  if (served) return lines;
  const nearest = nearestNames(catalog.models, entry.model);
  lines.push(
    `The server has no model "${entry.model}".${nearest.length ? ` The nearest: ${nearest.join(', ')}.` : ''}`,
  );
  if (nearest[0] && resembles(entry.model, nearest[0])) lines.push(`To change it: ${mend('--model', nearest[0])}`);
  if (entry.provider === 'ollama') lines.push(`To pull it: ollama pull ${shellWord(entry.model)}`);
  return lines;
}

/** Always ends as wrong usage, since nothing is added. */
async function listModels(key: string, draft: Entry): Promise<never> {
  const missing = (remedy: string): MurError => new MurError('usage', '--model is missing.', remedy);
  if (draft.provider === 'embedded') throw missing("Give a model's name on the Hugging Face hub, or its folder.");
  const { address, catalog, fault, betterUrl } = await askServer(key, draft).catch((error: unknown) => {
    throw missing(`The server's models cannot be listed. ${messageOf(error).replace('\n', ' ')}`);
  });
  if (!catalog) throw missing(`The models at ${address} cannot be listed: ${faultText(fault)}.`);
  if (!catalog.models.length) throw missing(`The server at ${address} has no models yet.`);
  printTable(catalog.models.map(({ model, vision }) => [model, vision ? 'sees' : vision === false ? 'no vision' : '']));
  throw missing(`Give one of the models above${betterUrl ? `, and --base-url ${shellWord(betterUrl)}` : ''}.`);
}
