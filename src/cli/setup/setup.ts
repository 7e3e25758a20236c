import { MurError } from '../../base/errors.ts';
import { shellWord } from '../../base/format.ts';
import {
  BUILTIN_CANDIDATE,
  type Candidate,
  type Found,
  findModels,
  nameOf,
  type OllamaServer,
} from '../../manage/setup.ts';
import { BUILTIN, Registry } from '../../models/config/registry.ts';
import { findByName, nearestNames } from '../../models/discovery/catalog.ts';
import { EXIT } from '../exit.ts';
import { canPrompt } from '../prompt.ts';
import { printJson, printTable, setStatus, tell, tellAll } from '../terminal.ts';
import { adopt, pullAndAdopt } from './adopt.ts';
import { hasOffers, pick } from './picker.ts';
import { candidateRow, HOW_TO_GET_ONE, skippedLine, withoutVisionLines } from './words.ts';

interface SetupOptions {
  url?: string[];
  list?: boolean;
  json?: boolean;
  use?: string;
  pull?: string;
}

export async function setup({ url: urls, list, json, use, pull }: SetupOptions): Promise<void> {
  // A mistake in models.yaml is better told now than after a download.
  const { defaultKey, warnings } = new Registry();
  tellAll(warnings);
  if (use === BUILTIN) return adopt(BUILTIN_CANDIDATE);
  setStatus('Looking for models…');
  const found = await findModels({ urls }).finally(() => setStatus(''));
  tellAll(found.skipped.map(skippedLine));
  if (pull !== undefined) return pullAndAdopt(ollamaIn(found), pull);
  if (use !== undefined) return adopt(candidateNamed(use, found, urls));
  if (json) return printJson(found.candidates.map(jsonOf));

  tellAll(withoutVisionLines(found));
  if (list || !canPrompt()) return printList(found, urls);
  if (!hasOffers(found)) return tellAll(HOW_TO_GET_ONE);
  tell(`The default model is ${defaultKey}. These can take its place:`);
  const picked = await pick(found);
  if (picked !== 'chosen') tell(`The default model is still ${defaultKey}.`);
  if (picked === 'failed') process.exitCode = EXIT.failed;
}

function jsonOf({ provider, model, baseUrl, local, vision }: Candidate): object {
  return { provider, model, baseUrl, local, vision };
}

function printList(found: Found, urls: string[] | undefined): void {
  const { candidates, pullOffer } = found;
  printTable(candidates.map(candidateRow));
  if (candidates.length > 1) tell(`To pick one: ${commandWith(urls)} --use MODEL`);
  if (pullOffer)
    tell(`Ollama has no model here that sees. To pull one: ${commandWith(urls)} --pull ${pullOffer.model}`);
  if (!hasOffers(found)) tellAll(HOW_TO_GET_ONE);
}

function commandWith(urls: string[] = []): string {
  return ['mur setup', ...urls.map((url) => `--url ${shellWord(url)}`)].join(' ');
}

function ollamaIn({ ollama }: Found): OllamaServer {
  if (ollama) return ollama;
  const remedy = 'Install it (ollama.com) or start it with `ollama serve`, or name its address with --url.';
  throw new MurError('model-unreachable', '--pull needs Ollama, and none was found.', remedy);
}

function candidateNamed(name: string, found: Found, urls: string[] | undefined): Candidate {
  const candidate = findByName(found.candidates, name);
  if (candidate) return candidate;
  if (findByName(found.withoutVision, name)) {
    throw new MurError(
      'model-refused',
      `${name} has no vision.`,
      `\`${commandWith(urls)} --list\` shows those that see.`,
    );
  }
  const named = found.candidates.map((one) => ({ model: nameOf(one) }));
  const pull = found.ollama ? ` To have Ollama pull it: ${commandWith(urls)} --pull ${shellWord(name)}` : '';
  const remedy = `The nearest: ${nearestNames(named, name).join(', ')}.${pull}`;
  throw new MurError('unknown-model', `No model "${name}" was found.`, remedy);
}
