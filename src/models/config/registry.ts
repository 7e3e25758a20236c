// models.yaml, and the default in config.yaml.
import * as z from 'zod';
import { editConfig, readConfig } from '../../base/config.ts';
import { MurError } from '../../base/errors.ts';
import { homePath } from '../../base/home.ts';
import { RUST_MODELS_KEYS } from '../../base/rust-keys.ts';
import type { UnknownKey } from '../../base/unknown-keys.ts';
import { formatVersion, YamlFile } from '../../base/yaml.ts';
import { BUILTIN_MODEL } from '../../engine/builtin.ts';
import { whyUnusable } from '../capabilities/providers.ts';
import { Entry } from './entry.ts';

export const BUILTIN = 'builtin';

const Models = z.looseObject({ schema_version: formatVersion(1), models: z.record(z.string(), Entry).default({}) });

const MODELS_FORMAT = { schema: Models, foreignKeys: RUST_MODELS_KEYS };

const modelsPath = (): string => homePath('models.yaml');

export interface Choice {
  key: string;
  entry: Entry;
  /** The keys of the user's other models, when the built-in one answers only because it is the default. */
  overlooked?: string[];
  describer?: Choice;
  /** The unknown keys of models.yaml and config.yaml, a line each. */
  warnings?: string[];
}

export class Registry {
  readonly #models = new YamlFile(modelsPath(), MODELS_FORMAT);
  readonly #config = readConfig();
  readonly entries: ReadonlyMap<string, Entry> = new Map([
    [BUILTIN, { provider: 'embedded', model: BUILTIN_MODEL }],
    ...Object.entries(this.#models.value.models),
  ]);
  readonly defaultKey: string = this.#config.value.models.default ?? BUILTIN;

  get warnings(): string[] {
    return [...this.#models.warnings, ...this.#config.warnings];
  }

  /** The entry as it is written, whether or not we can use it. */
  find(key: string): Entry {
    const entry = this.entries.get(key);
    if (entry) return entry;
    this.#refuseSlipForModels();
    const remedy = `Add it with \`mur model add ${key} --provider P --model M\`, or use one of: ${[...this.entries.keys()].join(', ')}.`;
    throw new MurError('unknown-model', `There is no model "${key}".`, remedy);
  }

  /** A usable model: the one named, or the default. */
  choose(named?: string): Choice {
    const key = named ?? this.defaultKey;
    if (named === undefined && !this.entries.has(key)) {
      this.#refuseSlipForModels();
      throw this.#config.mistake(
        ['models', 'default'],
        `there is no model "${key}"`,
        'Pick one with `mur model default KEY`.',
      );
    }
    const choice = this.#usable(key);
    const others = [...this.entries.keys()].filter((other) => other !== BUILTIN);
    const overlooked = !named && key === BUILTIN ? others : [];
    return { ...choice, overlooked, describer: this.#describerOf(choice), warnings: this.warnings };
  }

  #refuseSlipForModels(): void {
    this.#models.refuseUnknown(({ meant }) => meant === 'models', 'hide your models');
  }

  #usable(key: string): Choice {
    const entry = this.find(key);
    this.#models.refuseUnknown((unknown) => mayMeanAddress(unknown, key, entry), 'send pictures to another server');
    const fault = whyUnusable(entry);
    if (fault) throw this.#models.mistake(['models', key, fault.key], fault.problem, fault.remedy);
    return { key, entry };
  }

  #describerOf({ key, entry }: Choice): Choice | undefined {
    const describer = entry.vision?.describer;
    if (describer === undefined) return undefined;
    if (describer !== key && this.entries.has(describer)) return this.#usable(describer);
    const problem = describer === key ? 'a model cannot describe for itself' : `there is no model "${describer}"`;
    throw this.#models.mistake(
      ['models', key, 'vision', 'describer'],
      problem,
      `Name one that sees, such as ${BUILTIN}.`,
    );
  }
}

/** Without its `base_url`, an entry goes to the provider's own server. */
function mayMeanAddress({ path, value, meant }: UnknownKey, key: string, entry: Entry): boolean {
  const isInEntry = path[0] === 'models' && path[1] === key;
  if (meant === 'models.*.base_url') return isInEntry || (path.length === 1 && !entry.base_url);
  const looksLikeOne = /url|uri|host|endpoint|server|address|base/i.test(String(path.at(-1)));
  return isInEntry && !entry.base_url && (looksLikeOne || /^https?:\/\/\S+$/i.test(String(value)));
}

/** Sets the given fields. Those of an existing entry that are not given stay, unless it moves to another provider. */
export function saveEntry(key: string, entry: Entry): Promise<void> {
  return YamlFile.edit(modelsPath(), MODELS_FORMAT, (file) => {
    if (!file.value.schema_version) file.set(['schema_version'], 1);
    // One provider's key must never be sent to another.
    if (file.value.models[key]?.provider !== entry.provider) {
      for (const field of ['base_url', 'api', 'secret', 'headers']) file.delete(['models', key, field]);
    }
    for (const [field, value] of Object.entries(entry)) {
      if (value !== undefined) file.set(['models', key, field], value);
    }
  });
}

export function removeEntry(key: string): Promise<void> {
  return YamlFile.edit(modelsPath(), MODELS_FORMAT, (file) => file.delete(['models', key]));
}

export function saveDefault(key: string): Promise<void> {
  return editConfig((file) => {
    if (!file.value.schema_version) file.set(['schema_version'], 1);
    file.set(['models', 'default'], key);
  });
}
