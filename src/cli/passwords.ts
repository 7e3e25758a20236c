// The passwords of locked PDFs, as `--password` refers to them.
import type { Passwords } from '../media/locked.ts';

export interface PasswordFlags {
  password?: string[];
}

export async function passwordsOf({ password: references = [] }: PasswordFlags): Promise<Passwords> {
  const passwords: string[] = [];
  // One at a time, since a helper program may ask a question of its own.
  for (const reference of references) {
    passwords.push(await (await import('../models/config/secrets.ts')).resolvePassword(reference));
  }
  return passwords;
}
