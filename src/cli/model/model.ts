import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { stringify } from 'yaml';
import { AgentFolder } from '../../agent/folder.ts';
import { daemonOf } from '../../agent/lifecycle.ts';
import { ownModelOf } from '../../agent/profile.ts';
import { MurError, messageOf } from '../../base/errors.ts';
import { plainIssue } from '../../base/yaml.ts';
import { whyUnusable } from '../../models/capabilities/providers.ts';
import { Entry } from '../../models/config/entry.ts';
import { BUILTIN, Registry, removeEntry, saveDefault, saveEntry } from '../../models/config/registry.ts';
import { anchoredReference } from '../../models/config/secrets.ts';
import { Model } from '../../models/model.ts';
import { interruption } from '../exit.ts';
import { showProgress } from '../report.ts';
import { print, printTable, tell, write } from '../terminal.ts';

interface AddOptions {
  provider: string;
  model: string;
  baseUrl?: string;
  api?: string;
  secret?: string;
  capabilities?: string[];
  default?: boolean;
}

export async function add(key: string, options: AddOptions): Promise<void> {
  if (!/^\w[\w.:/-]*$/.test(key) || key === BUILTIN) {
    throw new MurError(
      'usage',
      `"${key}" cannot be a model's key.`,
      `Use letters, digits and - _ . such as "eyes"; "${BUILTIN}" is taken.`,
    );
  }
  const before = new Registry().entries.get(key);
  const entry = entryOf(options, before);
  await saveEntry(key, entry);
  print(`${before ? 'Changed' : 'Added'} ${key}.`);
  if (before) tellWhoMustRestart((own) => (own ?? new Registry().defaultKey) === key);
  if (options.default) await setDefault(key);
  else if (!before) tell(`To make it the default: mur model default ${key}`, 'dim');
  tell(`To prove that it sees: mur model check ${key}`, 'dim');
  // A key that is not there yet is no reason to refuse the entry, but is better heard of now.
  const model = new Model(new Registry().choose(key));
  if (!/^(cmd|keychain):/.test(model.entry.secret ?? '')) {
    await model.unlock().catch((error: unknown) => tell(messageOf(error)));
  }
}

function entryOf(
  { provider, model, baseUrl, api, secret, capabilities }: AddOptions,
  before: Entry | undefined,
): Entry {
  // Agents run from any folder, so paths are stored whole.
  const given = {
    provider,
    model: provider.toLowerCase() === 'embedded' && existsSync(model) ? resolve(model) : model,
    base_url: baseUrl,
    api,
    secret: secret && anchoredReference(secret),
    capabilities,
  };
  const flag = (field: unknown): string => `--${String(field).replace('_', '-')}`;
  const checked = Entry.safeParse(given, { error: plainIssue });
  if (!checked.success) {
    throw new MurError('usage', `${flag(checked.error.issues[0]?.path[0])} ${checked.error.issues[0]?.message}.`);
  }
  const kept = before?.provider === checked.data.provider ? before.base_url : undefined;
  const fault = whyUnusable({ ...checked.data, base_url: baseUrl ?? kept });
  if (fault) throw new MurError('usage', `${flag(fault.key)}: ${fault.problem}.`, fault.remedy);
  return checked.data;
}

export function list(): void {
  const { entries, defaultKey } = new Registry();
  const rows = [...entries].map(([key, { provider, model }]) => [
    key,
    provider,
    model,
    key === defaultKey ? 'default' : '',
  ]);
  printTable([['KEY', 'PROVIDER', 'MODEL', ''], ...rows]);
}

export function show(key: string): void {
  write(stringify(new Registry().find(key), { lineWidth: 0 }));
}

export async function remove(key: string): Promise<void> {
  if (key === BUILTIN) {
    throw new MurError(
      'usage',
      'The built-in model cannot be removed.',
      'To free its disk space, delete the folder $MUR_CACHE (~/.cache/mur).',
    );
  }
  const registry = new Registry();
  registry.find(key);
  await removeEntry(key);
  print(`Removed ${key}.`);
  if (registry.defaultKey === key) await setDefault(BUILTIN);
  for (const [other, { vision }] of registry.entries) {
    if (vision?.describer === key) tell(`${other} still names it as its describer. Change that in models.yaml.`);
  }
  for (const { name } of agentsWhose((own) => own === key)) {
    tell(`${name} still names it. Give it another: mur agent set-model ${name} KEY`);
  }
}

export async function setDefault(key: string | undefined): Promise<void> {
  const registry = new Registry();
  if (key === undefined) return print(registry.defaultKey);
  registry.choose(key);
  await saveDefault(key);
  print(`The default model is ${key}.`);
  if (key !== registry.defaultKey) tellWhoMustRestart((own) => own === undefined);
}

export async function pull(key: string): Promise<void> {
  const model = new Model(new Registry().choose(key));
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

export async function unload(): Promise<void> {
  const ended = await (await import('../../engine/index.ts')).unload();
  print(ended ? 'The engine has ended.' : 'The engine was not running.');
}

function tellWhoMustRestart(isAffected: (own: string | undefined) => boolean): void {
  for (const { name } of agentsWhose(isAffected).filter((folder) => daemonOf(folder).pid())) {
    print(`${name} follows after: mur agent restart ${name}`);
  }
}

/** The agents whose own model, or lack of one, passes the test. */
function agentsWhose(test: (own: string | undefined) => boolean): AgentFolder[] {
  return AgentFolder.all().filter((folder) => test(ownModelOf(folder)));
}
