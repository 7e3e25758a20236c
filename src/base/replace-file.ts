import {
  chmodSync,
  chownSync,
  existsSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';

/** Writes a file whole or not at all. Links to it, its mode, its owner and its group stay as they are. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const before = statSync(target, { throwIfNoEntry: false });
  const draft = `${target}.${process.pid}.part`;
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    if (!before || (before.nlink === 1 && copyPermissions(before, draft))) {
      renameSync(draft, target);
      return;
    }
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
  // A new file cannot stand in for another user's, or for one with hard links. That one is written in place,
  // and the draft stays as a whole copy if the write is cut short.
  writeFileSync(target, content);
  rmSync(draft);
}

/** Gives `false` where that is not allowed. */
function copyPermissions({ uid, gid, mode }: Stats, path: string): boolean {
  try {
    const now = statSync(path);
    if (now.uid !== uid || now.gid !== gid) chownSync(path, uid, gid);
    if (now.mode !== mode) chmodSync(path, mode);
    return true;
  } catch {
    return false;
  }
}
