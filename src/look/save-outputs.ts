import { readFile, writeFile } from 'node:fs/promises';
import { join, parse, resolve } from 'node:path';
import { MurError, messageOf, systemCode } from '../base/errors.ts';
import type { Output } from '../media/output.ts';
import { savedName } from './save.ts';

/** Writes each into `folder`, which exists, and replaces no file. Gives them with their paths. */
export async function saveOutputs(
  folder: string,
  outputs: Output[],
  bytesOf: (output: Output) => Promise<Buffer>,
): Promise<Output[]> {
  const saved: Output[] = [];
  for (const output of outputs) {
    try {
      const wanted = resolve(folder, savedName(output.name, output.sha256, output.mimeType));
      saved.push({ ...output, path: await writeNew(wanted, await bytesOf(output)) });
    } catch (error) {
      const cause = `${output.name} was not saved in ${folder}: ${messageOf(error)}`;
      throw new MurError('internal', cause, undefined, { cause: error });
    }
  }
  return saved;
}

/** Takes the first name that is free, or that has these very bytes already. */
async function writeNew(wanted: string, bytes: Buffer): Promise<string> {
  const { dir, name, ext } = parse(wanted);
  for (let copy = 1; ; copy++) {
    const path = copy > 1 ? join(dir, `${name}-${copy}${ext}`) : wanted;
    try {
      await writeFile(path, bytes, { flag: 'wx' });
      return path;
    } catch (error) {
      if (systemCode(error) !== 'EEXIST') throw error;
      if ((await readFile(path).catch(() => undefined))?.equals(bytes)) return path;
    }
  }
}
