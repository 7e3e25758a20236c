import { existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';

/** Writes a file whole or not at all. A symbolic link to it, and its permissions, stay as they are. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.part`;
  try {
    writeFileSync(draft, content, { mode: exists ? statSync(target).mode : 0o600 });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
