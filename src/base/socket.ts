import { lstatSync } from 'node:fs';
import { connect } from 'node:net';
import { MurError } from './errors.ts';
import { makePrivateFolder } from './home.ts';

/** The kernel allows 104 bytes on macOS and 108 on Linux, and Node 20 cuts a longer path without a word. */
const MAX_PATH_BYTES = 100;

/** Where the socket that belongs at `path` is really bound: there, or in a private folder if that is too long. */
export function socketAddress(path: string): string {
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return path;
  // Not TMPDIR, which may differ between a daemon and its callers.
  const folder = `/tmp/mur-${process.getuid?.()}`;
  makePrivateFolder(folder);
  const { uid, mode } = lstatSync(folder);
  if (uid !== process.getuid?.() || mode & 0o077) {
    throw new MurError('bad-config', `${folder} is not yours alone.`, 'Remove it, or set a shorter MUR_HOME.');
  }
  // Loaded only here, since `send` has no other use for it.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return `${folder}/${createHash('sha256').update(path).digest('hex').slice(0, 24)}.sock`;
}

export function isListening(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(true);
    });
    socket.once('error', () => resolve(false));
  });
}
