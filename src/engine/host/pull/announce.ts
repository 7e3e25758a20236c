// What a person is told while a model is pulled.
import { isAbsolute } from 'node:path';
import { formatBytes } from '../../../base/format.ts';
import { cachePath } from '../../../base/home.ts';
import type { OnProgress } from '../../../base/progress.ts';
import { BUILTIN_MODEL } from '../../builtin.ts';
import { hubUrl } from './hub.ts';
import { ENGINE } from './install.ts';

const ENGINE_BYTES = { download: ENGINE.downloadBytes, kept: 82e6 };
const BUILTIN_BYTES = { download: 1019e6, kept: 590e6 };

interface Missing {
  engine: boolean;
  model: boolean;
}

export function announce(model: string, missing: Missing, onProgress: OnProgress): void {
  const say = (text: string): void => onProgress({ type: 'notice', text });
  const isBuiltin = model === BUILTIN_MODEL;

  const downloads: string[] = [];
  if (missing.model && !isAbsolute(model)) {
    downloads.push(`${model}${isBuiltin ? ` (${formatBytes(BUILTIN_BYTES.download)})` : ''} from ${hubUrl().host}`);
  }
  if (missing.engine) downloads.push(`the model's engine (${formatBytes(ENGINE_BYTES.download)}) through npm`);
  if (downloads.length > 0) say(`Downloading ${downloads.join(' and ')}, once.`);
  if (missing.model && isAbsolute(model)) say(`Converting the model in ${model}, once. That folder is left as it is.`);

  const kept = isBuiltin
    ? `About ${formatBytes(ENGINE_BYTES.kept + BUILTIN_BYTES.kept)} stays`
    : `The engine (${formatBytes(ENGINE_BYTES.kept)}) and a converted copy of the model stay`;
  say(`${kept} in ${cachePath()}, which is safe to delete. After this it works offline.`);
}
