// models.yaml, and the default in config.yaml.
import * as z from 'zod';
import { MurError } from '../../base/errors.ts';
import { homePath } from '../../base/home.ts';
import { formatVersion, YamlFile } from '../../base/yaml.ts';
import { BUILTIN_MODEL } from '../../engine/builtin.ts';
import { whyUnusable } from '../capabilities/providers.ts';
import { Entry } from './entry.ts';

export const BUILTIN = 'builtin';

const Models = z.looseObject({ schema_version: formatVersion(1), models: z.record(z.string(), Entry).default({}) });
const Config = z.looseObject({
  schema_version: formatVersion(1),
  models: z.looseObject({ default: z.string().optional() }).default({}),
});

const modelsPath = (): string => homePath('models.yaml');
const configPath = (): string => homePath('config.yaml');

export interface Choice {
  key: string;
  entry: Entry;
  /** The keys of the user's other models, when the built-in one answers only because it is the default. */
  overlooked: string[];
  describer?: Choice;
}

export class Registry {
  readonly #models = new YamlFile(modelsPath(), Models);
  readonly #config = new YamlFile(configPath(), Config);
  readonly entries: ReadonlyMap<string, Entry> = new Map([
    [BUILTIN, { provider: 'embedded', model: BUILTIN_MODEL }],
    ...Object.entries(this.#models.value.models),
  ]);
  readonly defaultKey: string = this.#config.value.models.default ?? BUILTIN;

  /** The entry as it is written, whether or not we can use it. */
  find(key: string): Entry {
    const entry = this.entries.get(key);
    if (entry) return entry;
    const remedy = `Add it with \`mur model add ${key} --provider P --model M\`, or use one of: ${[...this.entries.keys()].join(', ')}.`;
    throw new MurError('unknown-model', `There is no model "${key}".`, remedy);
  }

  /** A usable model: the one named, or the default. */
  choose(named?: string): Choice {
    const key = named ?? this.defaultKey;
    if (named === undefined && !this.entries.has(key)) {
      throw this.#config.mistake(
        ['models', 'default'],
        `there is no model "${key}"`,
        'Pick one with `mur model default KEY`.',
      );
    }
    const choice = this.#usable(key);
    const others = [...this.entries.keys()].filter((other) => other !== BUILTIN);
    return { ...choice, overlooked: !named && key === BUILTIN ? others : [], describer: this.#describerOf(choice) };
  }

  #usable(key: string): Choice {
    const entry = this.find(key);
    const fault = whyUnusable(entry);
    if (fault) throw this.#models.mistake(['models', key, fault.key], fault.problem, fault.remedy);
    return { key, entry, overlooked: [] };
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

/** Sets the given fields. Those of an existing entry that are not given stay, unless it moves to another provider. */
export function saveEntry(key: string, entry: Entry): Promise<void> {
  return YamlFile.edit(modelsPath(), Models, (file) => {
    if (!file.value.schema_version) file.set(['schema_version'], 1);
    // One provider's key must never be sent to another.
    if (file.value.models[key]?.provider !== entry.provider) {
      for (const field of ['base_url', 'api', 'secret']) file.delete(['models', key, field]);
    }
    for (const [field, value] of Object.entries(entry)) {
      if (value !== undefined) file.set(['models', key, field], value);
    }
  });
}

export function removeEntry(key: string): Promise<void> {
  return YamlFile.edit(modelsPath(), Models, (file) => file.delete(['models', key]));
}

export function saveDefault(key: string): Promise<void> {
  return YamlFile.edit(configPath(), Config, (file) => {
    if (!file.value.schema_version) file.set(['schema_version'], 1);
    file.set(['models', 'default'], key);
  });
}
