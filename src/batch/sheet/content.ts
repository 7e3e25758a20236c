import { createHash } from 'node:crypto';
import { type FileIdentity, identify } from '../../files/identity.ts';
import { HEAD_BYTES, sizeLimitOf, sniff } from '../../media/file-type.ts';
import { openPath } from '../../media/open-path.ts';

/** Empty for a file that cannot be read or is too large; asking about it will tell why. */
export async function identityOf(path: string, known?: FileIdentity): Promise<FileIdentity> {
  const file = await openPath(path).catch(() => undefined);
  if (!file) return {};
  if (Buffer.isBuffer(file)) return { sha256: createHash('sha256').update(file).digest('hex') };
  try {
    const { buffer: head } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
    if ((await file.stat()).size > sizeLimitOf(sniff(head)).bytes) return {};
    return await identify(file, known);
  } catch {
    return {};
  } finally {
    await file.close();
  }
}
