// Asks the person at the terminal for the passwords that some files need.
import { statSync } from 'node:fs';
import { innerPath, innerReadings } from '../files/inner-path.ts';
import { Unshowable } from '../image/unshowable.ts';
import { sniff } from '../media/file-type.ts';
import { Locked, type Passwords, whyLocked } from '../media/locked.ts';
import { openPath, readPath } from '../media/open-path.ts';
import { readHead } from '../media/read.ts';
import { Source } from '../media/source.ts';
import { canPrompt, promptHidden } from './prompt.ts';
import { tell } from './terminal.ts';

const MAX_TRIES = 3;

/** `known` and those that are typed. A file for which none is typed stays locked, and its receipt then says so. */
export async function withTypedPasswords(paths: string[], known: Passwords): Promise<Passwords> {
  if (!canPrompt()) return known;
  const passwords = [...known];
  for (const path of paths.filter(canBeReadTwice)) {
    for await (const [name, bytes] of documentsAt(path)) {
      if (!(await isLocked(bytes, passwords))) continue;
      const typed = await askFor(name, bytes);
      if (!typed) return passwords;
      passwords.push(typed);
    }
  }
  return passwords;
}

/** Not so stdin or a pipe. */
function canBeReadTwice(path: string): boolean {
  const isFile = (it: string): boolean => statSync(it, { throwIfNoEntry: false })?.isFile() ?? false;
  try {
    return isFile(path) || [...innerReadings(path)].some(({ outer }) => isFile(outer));
  } catch {
    return false;
  }
}

/** The file, and those attached to it. What is wrong with one is told when it is read. */
async function* documentsAt(path: string): AsyncGenerator<[name: string, bytes: Buffer]> {
  try {
    const type = sniff(await readHead(await openPath(path)));
    if (!type?.isDocument && !type?.hasAttachments) return;
    const bytes = await readPath(path);
    const source = await Source.of(bytes);
    if (!source.type.hasAttachments) return yield [path, bytes];
    const { attachedFiles } = await import('../media/children.ts');
    for await (const { inner, open } of attachedFiles(source)) {
      const name = innerPath(path, inner);
      if (
        await open().then(
          (file) => isLockedSource(file),
          () => false,
        )
      )
        yield [name, await readPath(name)];
    }
  } catch (error) {
    if (!(error instanceof Unshowable)) throw error;
  }
}

async function askFor(name: string, bytes: Buffer): Promise<string | undefined> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const typed = await promptHidden(`Password for ${name}: `);
    if (!typed || !(await isLocked(bytes, [typed]))) return typed;
    tell(whyLocked('wrong'), 'red');
  }
  return undefined;
}

async function isLocked(bytes: Buffer, passwords: Passwords): Promise<boolean> {
  return isLockedSource(await Source.of(bytes, { passwords }));
}

function isLockedSource(source: Source): Promise<boolean> {
  return source.isProtected().then(
    () => false,
    (error: unknown) => error instanceof Locked,
  );
}
