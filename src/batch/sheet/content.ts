// What a file is known by: its place, and its content.
import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { versionOf } from '../../vision/disk-file.ts';
import { HEAD_BYTES, sniff } from '../../vision/file-type.ts';
import { FILE_LIMIT, VIDEO_LIMIT } from '../../vision/limits.ts';
import { openFile } from '../../vision/read.ts';
import type { Content } from './ledger.ts';

/** The same for `a.jpg`, `./a.jpg` and its full path, also through a link to its folder. */
export function fullPath(file: string): string {
  try {
    return join(realpathSync.native(dirname(file)), basename(file));
  } catch {
    return resolve(file);
  }
}

/** Empty for a file that cannot be read or is too large; asking about it will tell why. */
export async function contentOf(path: string, known?: Content): Promise<Content> {
  const file = await openFile(path).catch(() => undefined);
  if (!file) return {};
  try {
    const version = await versionOf(file);
    if (version === known?.version) return { version, sha256: known.sha256 };
    const { buffer: head } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
    if ((await file.stat()).size > (sniff(head)?.demuxer ? VIDEO_LIMIT : FILE_LIMIT).bytes) return {};
    const hash = createHash('sha256');
    for await (const chunk of file.createReadStream({ autoClose: false })) hash.update(chunk);
    return { version, sha256: hash.digest('hex') };
  } catch {
    return {};
  } finally {
    await file.close();
  }
}
