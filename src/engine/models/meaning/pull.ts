// Downloads the meaning model.
import { formatBytes } from '../../../base/format.ts';
import { hubFiles, hubUrl, totalBytes } from '../../host/pull/hub.ts';
import { ENGINE, npmPackages } from '../../host/pull/install.ts';
import { checkPlatform } from '../../host/pull/platform.ts';
import { type PullOptions, supply, withCacheLock } from '../../host/pull/supply.ts';
import { meaningFolder } from '../../layout.ts';
import { NETWORK, TOKENIZER } from './weights.ts';

const FILES = [TOKENIZER, NETWORK];
/** Short, since a search can go on by words. */
const PATIENCE = { stallMs: 10_000, maxWaitMs: 10_000 };

export async function pullMeaning(options: PullOptions): Promise<void> {
  checkPlatform('The meaning model');
  const weights = {
    ...hubFiles(meaningFolder(), FILES, 'Downloading the meaning model', PATIENCE),
    notice: `Downloading the meaning model (${formatBytes(totalBytes(FILES))}) from ${hubUrl().host}, once.`,
  };
  const runtime = npmPackages(
    ENGINE,
    `Downloading its engine (${formatBytes(ENGINE.downloadBytes)}) through npm, once.`,
  );
  await withCacheLock(options, () => supply([weights, runtime], options));
}
