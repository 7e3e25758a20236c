// config.yaml
import * as z from 'zod';
import { homePath } from './home.ts';
import { RUST_CONFIG_KEYS } from './rust-keys.ts';
import { formatVersion, YamlFile } from './yaml.ts';

const Config = z.looseObject({
  schema_version: formatVersion(1),
  models: z.looseObject({ default: z.string().optional() }).default({}),
  reader: z
    .looseObject({ folder: z.string().optional(), languages: z.union([z.string(), z.array(z.string())]).optional() })
    .optional(),
});

export type ConfigFile = YamlFile<z.infer<typeof Config>>;

const FORMAT = { schema: Config, foreignKeys: RUST_CONFIG_KEYS };

export function readConfig(): ConfigFile {
  return new YamlFile(homePath('config.yaml'), FORMAT);
}

export function editConfig(change: (file: ConfigFile) => void): Promise<void> {
  return YamlFile.edit(homePath('config.yaml'), FORMAT, change);
}
