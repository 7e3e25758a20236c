// Adding and removing models, and choosing the default.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { AgentFolder } from '../agent/folder.ts';
import { ownModelOf } from '../agent/profile.ts';
import { MurError, messageOf } from '../base/errors.ts';
import { whyUnusable } from '../models/capabilities/providers.ts';
import { Entry } from '../models/config/entry.ts';
import { BUILTIN, Registry, removeEntry, saveDefault, saveEntry } from '../models/config/registry.ts';
import { anchoredReference } from '../models/config/secrets.ts';
import { Model } from '../models/model.ts';
import { needsRestart } from './agents.ts';
import { checkFields, InvalidField } from './invalid-field.ts';

export interface ModelFields {
  provider: string;
  model: string;
  base_url?: string;
  api?: string;
  secret?: string;
  capabilities?: string[];
}

export interface SavedModel {
  isNew: boolean;
  /** The running agents that use it. */
  toRestart: string[];
  /** Why it cannot be used yet, such as a key that is not set. That is no reason to refuse the entry. */
  problem?: string;
}

export interface RemovedModel {
  /** The built-in model is the default now. */
  wasDefault: boolean;
  toRestart: string[];
  /** The models that still name it as their describer, and the agents that still name it. */
  namedBy: { models: string[]; agents: string[] };
}

/** Adds a model, or changes the given fields of one. Throws `InvalidField`. */
export async function saveModel(key: string, fields: ModelFields): Promise<SavedModel> {
  if (!/^\w[\w.:/-]*$/.test(key) || key === BUILTIN) {
    throw new MurError(
      'usage',
      `"${key}" cannot be a model's key.`,
      `Use letters, digits and - _ . such as "eyes"; "${BUILTIN}" is taken.`,
    );
  }
  const { entries, defaultKey } = new Registry();
  const before = entries.get(key);
  await saveEntry(key, entryOf(fields, before));
  const toRestart = before ? runningAgentsWhose((own) => (own ?? defaultKey) === key) : [];
  return { isNew: !before, toRestart, problem: await tryModel(key).then(() => undefined, messageOf) };
}

export async function removeModel(key: string): Promise<RemovedModel> {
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
  const wasDefault = registry.defaultKey === key;
  const { toRestart } = wasDefault ? await setDefaultModel(BUILTIN) : { toRestart: [] };
  const models = [...registry.entries].flatMap(([other, { vision }]) => (vision?.describer === key ? other : []));
  const agents = agentsWhose((own) => own === key).map(({ name }) => name);
  return { wasDefault, toRestart, namedBy: { models, agents } };
}

export async function setDefaultModel(key: string): Promise<{ toRestart: string[] }> {
  const registry = new Registry();
  registry.choose(key);
  await saveDefault(key);
  return { toRestart: key === registry.defaultKey ? [] : runningAgentsWhose((own) => own === undefined) };
}

function entryOf(fields: ModelFields, before: Entry | undefined): Entry {
  const { provider, model, secret } = fields;
  // Agents run from any folder, so paths are stored whole.
  const entry = checkFields(Entry, {
    ...fields,
    model: provider.toLowerCase() === 'embedded' && existsSync(model) ? resolve(model) : model,
    secret: secret && anchoredReference(secret),
  });
  const kept = before?.provider === entry.provider ? before.base_url : undefined;
  const fault = whyUnusable({ ...entry, base_url: entry.base_url ?? kept });
  if (fault) throw new InvalidField(fault.key, `: ${fault.problem}`, fault.remedy);
  return entry;
}

/** A command or the keychain may prompt, so those are left until the model is used. */
async function tryModel(key: string): Promise<void> {
  const model = new Model(new Registry().choose(key));
  if (!/^(cmd|keychain):/.test(model.entry.secret ?? '')) await model.unlock();
}

/** The agents whose own model, or lack of one, passes the test. */
function agentsWhose(test: (own: string | undefined) => boolean): AgentFolder[] {
  return AgentFolder.all().filter((folder) => test(ownModelOf(folder)));
}

function runningAgentsWhose(test: (own: string | undefined) => boolean): string[] {
  return agentsWhose(test).flatMap((folder) => (needsRestart(folder) ? folder.name : []));
}
