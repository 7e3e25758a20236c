import { type FileIdentity, identify } from '../../files/identity.ts';
import { HEAD_BYTES, sizeLimitOf, sniff } from '../../media/file-type.ts';
import { openFile } from '../../media/read.ts';

/** Empty for a file that cannot be read or is too large; asking about it will tell why. */
export async function identityOf(path: string, known?: FileIdentity): Promise<FileIdentity> {
  const file = await openFile(path).catch(() => undefined);
  if (!file) return {};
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
