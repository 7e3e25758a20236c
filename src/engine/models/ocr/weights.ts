// PP-OCRv6 small, as its makers publish it.
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MurError } from '../../../base/errors.ts';
import type { PinnedFile } from '../../host/pull/hub.ts';
import type { Weights } from './protocol.ts';

const DETECTION = {
  repository: 'PaddlePaddle/PP-OCRv6_small_det_onnx',
  revision: '28fe5895c24fd108c19eb3e8479f4ab385fbfc62',
};
const RECOGNITION = {
  repository: 'PaddlePaddle/PP-OCRv6_small_rec_onnx',
  revision: 'b8f84f0b80c529de40b4fbb3544b84fa7233a513',
};

/** Smallest first, so that a download finds out soon whether the hub answers. */
export const PUBLISHED: Record<keyof Weights, PinnedFile> = {
  alphabet: {
    ...RECOGNITION,
    file: 'inference.yml',
    bytes: 150_579,
    sha256: 'ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1',
  },
  detector: {
    ...DETECTION,
    file: 'inference.onnx',
    bytes: 9_880_512,
    sha256: 'd73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e',
  },
  recogniser: {
    ...RECOGNITION,
    file: 'inference.onnx',
    bytes: 21_159_378,
    sha256: '5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634',
  },
};

/** Both networks are published under one name, so they are told apart by size, in `folder` or one folder down. */
export function findWeights(folder: string): Weights {
  const paths = entriesOf(folder).flatMap((path) => [path, ...entriesOf(path)]);
  const find = ({ repository, file }: PinnedFile, fits: (path: string) => boolean): string => {
    const path = paths.find(fits);
    if (path) return path;
    const remedy = 'Put it there, or remove reader.folder from config.yaml to have PP-OCR downloaded.';
    throw new MurError('bad-config', `The OCR folder ${folder} lacks a whole ${file} of ${repository}.`, remedy);
  };
  const network = (published: PinnedFile): string =>
    find(published, (path) => path.endsWith('.onnx') && sizeOf(path) === published.bytes);

  const [detector, recogniser] = [network(PUBLISHED.detector), network(PUBLISHED.recogniser)];
  const alphabet = find(PUBLISHED.alphabet, (path) => path === join(dirname(recogniser), PUBLISHED.alphabet.file));
  return { detector, recogniser, alphabet };
}

function sizeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.size;
}

/** None for a file, or for a folder that cannot be listed. */
function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
