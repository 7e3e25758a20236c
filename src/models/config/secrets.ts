import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { MurError, systemCode, UnsetKey } from '../../base/errors.ts';
import { expandTilde } from '../../base/home.ts';

export const SECRET_REFERENCE = /^(env|file|cmd|keychain):./;
const HELPER_TIMEOUT_MS = 60_000;

/** Fetches the key that `reference` points to: `env:NAME`, `file:PATH`, `cmd:COMMAND` or `keychain:SERVICE/ACCOUNT`. */
export async function resolveSecret(reference: string, owner: string, setting: string): Promise<string> {
  const { kind, target } = partsOf(reference);
  const missing = (cause: string, remedy: string): MurError =>
    new MurError('missing-secret', `${owner} has no key: ${cause}.`, remedy);
  const checkIt = `Check ${setting}.`;

  const value = await fetchSecret(kind, target).catch((error: unknown) => {
    throw missing(whyNotFetched(kind, target, error), checkIt);
  });
  const secret = value?.trim();
  if (!secret && kind === 'env') throw new UnsetKey(`${owner} has no key: ${target} is not set.`, target);
  if (!secret) throw missing(`its ${kind}: secret is empty`, checkIt);
  if (/[^\x20-\x7e]/.test(secret)) throw missing(`its ${kind}: secret is not one line of plain characters`, checkIt);
  return secret;
}

/** The same for `--password`. Unlike a key, a password may have any letter, and a space at either end. */
export async function resolvePassword(reference: string): Promise<string> {
  if (!SECRET_REFERENCE.test(reference)) {
    const problem = '--password takes a reference, since others on this machine can see the arguments of a command.';
    throw new MurError('usage', problem, 'Give env:NAME, file:PATH, cmd:COMMAND or keychain:SERVICE/ACCOUNT.');
  }
  const { kind, target } = partsOf(reference);
  const missing = (cause: string): MurError =>
    new MurError('missing-secret', `--password gives no password: ${cause}.`, 'Check the reference.');
  const value = await fetchSecret(kind, target).catch((error: unknown) => {
    throw missing(whyNotFetched(kind, target, error));
  });
  // Password managers print further lines after the password.
  const [password] = value?.replace(/^\ufeff/, '').split(/\r?\n/) ?? [];
  if (!password) throw missing(kind === 'env' ? `${target} is not set` : `its ${kind}: secret is empty`);
  return password;
}

function partsOf(reference: string): { kind: string; target: string } {
  const kind = reference.slice(0, reference.indexOf(':'));
  return { kind, target: reference.slice(kind.length + 1).trim() };
}

/** A helper's output and message may hold the secret, so only the kind of failure is told. */
function whyNotFetched(kind: string, target: string, error: unknown): string {
  const what = kind === 'file' ? `cannot read ${target}` : `its ${kind}: lookup failed`;
  return `${what} (${systemCode(error) ?? 'no result'})`;
}

/** The reference as it is stored: agents run from any folder. */
export function anchoredReference(reference: string): string {
  return reference.replace(/^file:([^~/].*)/, (_, path: string) => `file:${resolve(path)}`);
}

async function fetchSecret(kind: string, target: string): Promise<string | undefined> {
  if (kind === 'env') return process.env[target];
  if (kind === 'file') return readFile(expandTilde(target), 'utf8');
  const [program = '', ...args] = kind === 'cmd' ? wordsOf(target) : keychainLookup(target);
  return (await promisify(execFile)(expandTilde(program), args, { timeout: HELPER_TIMEOUT_MS })).stdout;
}

/** No shell runs the command. Quotes only keep words together. */
function wordsOf(command: string): string[] {
  return [...command.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    ([, double, single, bare]) => double ?? single ?? bare ?? '',
  );
}

function keychainLookup(target: string): string[] {
  const [service = '', ...rest] = target.split('/');
  const account = rest.join('/');
  return process.platform === 'darwin'
    ? ['security', 'find-generic-password', '-w', '-s', service, '-a', account]
    : ['secret-tool', 'lookup', 'service', service, 'username', account];
}
