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

const PROVIDER_HINT = 'Give anthropic, openai, gemini, ollama, local or embedded, or let `mur setup` find a model.';

export interface ModelFields {
  provider?: string;
  model?: string;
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
  const { entries, defaultKey } = new Registry();
  const before = entries.get(key);
  const { provider, model } = draftEntry(key, fields);
  await saveEntry(key, checkedEntry({ ...fields, provider, model }));
  const toRestart = before ? runningAgentsWhose((own) => (own ?? defaultKey) === key) : [];
  return { isNew: !before, toRestart, problem: await tryModel(key).then(() => undefined, messageOf) };
}

/** The entry that `saveModel` would leave. Its `model` is empty while none is named. Throws `InvalidField`. */
export function draftEntry(key: string, fields: ModelFields): Entry {
  if (!/^\w[\w.:/-]*$/.test(key) || key === BUILTIN) {
    throw new MurError(
      'usage',
      `"${key}" cannot be a model's key.`,
      `Use letters, digits and - _ . such as "eyes"; "${BUILTIN}" is taken.`,
    );
  }
  const before = new Registry().entries.get(key);
  const provider = fields.provider?.toLowerCase() ?? before?.provider;
  if (provider === undefined) {
    throw new InvalidField('provider', ` is missing, and there is no model "${key}" to change`, PROVIDER_HINT);
  }
  // Another provider has other names for its models, and must not get this one's key.
  const kept = before?.provider === provider ? before : undefined;
  const model = fields.model ?? kept?.model;
  const given = Object.entries(checkedEntry({ ...fields, provider, model: model ?? key }));
  const draft: Entry = {
    ...kept,
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
    provider,
    model: model ?? '',
  };
  const fault = whyUnusable(draft);
  if (fault) throw new InvalidField(fault.key, `: ${fault.problem}`, fault.remedy);
  return draft;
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

function checkedEntry(fields: ModelFields & { provider: string; model: string }): Entry {
  const { provider, model, secret } = fields;
  // Agents run from any folder, so paths are stored whole.
  return checkFields(Entry, {
    ...fields,
    model: provider === 'embedded' && existsSync(model) ? resolve(model) : model,
    secret: secret && anchoredReference(secret),
  });
}

/** A command or the keychain may prompt, so those are left until the model is used. */
export function mayPrompt({ secret = '', headers = {} }: Entry): boolean {
  return [secret, ...Object.values(headers)].some((reference) => /^(cmd|keychain):/.test(reference));
}

async function tryModel(key: string): Promise<void> {
  const model = new Model(new Registry().choose(key));
  if (!mayPrompt(model.entry)) await model.unlock();
}

/** The agents whose own model, or lack of one, passes the test. */
function agentsWhose(test: (own: string | undefined) => boolean): AgentFolder[] {
  return AgentFolder.all().filter((folder) => test(ownModelOf(folder)));
}

function runningAgentsWhose(test: (own: string | undefined) => boolean): string[] {
  return agentsWhose(test).flatMap((folder) => (needsRestart(folder) ? folder.name : []));
}
