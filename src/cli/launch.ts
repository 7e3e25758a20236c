#!/usr/bin/env node
// Runs the bundled commands from V8's compiled code, which halves their start. Node 20 keeps no such cache itself.
import { chmodSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { homePath } from '../base/home.ts';

/** From the build. The last has no words, and runs any command. */
declare const BUNDLES: { words: string; file: string }[];

const typed = process.argv.slice(2, 4).join(' ');
// `send` has no decoders, and needs them for a path that leads into a file.
const needsDecoders = process.argv.some((word) => word.includes('!/'));
// `run` leaves out the code of watches, so that an agent without any does not hold it in memory.
const needsAll = needsDecoders || (typed === 'agent run' && mayWatch(process.argv.at(-1) ?? ''));
const { file = '' } = BUNDLES.find(({ words }) => (needsAll ? !words : typed.startsWith(words))) ?? {};
const bundle = join(__dirname, 'commands', file);
const cache = join(__dirname, 'compiled', [file, process.version, process.arch].join('-'));

/** The cache is a help, and may be missing or in a folder that we cannot write. */
function tried<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function mayWatch(agent: string): boolean {
  const profile = tried(() => readFileSync(homePath('agents', agent, 'profile.yaml'), 'latin1'));
  // Without the zero bytes of UTF-16.
  return Boolean(profile?.replaceAll('\0', '').includes('watches'));
}

const cachedData = tried(() => readFileSync(cache));
const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });

function save(): void {
  mkdirSync(dirname(cache), { recursive: true });
  const draft = `${cache}.${process.pid}`;
  writeFileSync(draft, script.createCachedData(), { flush: true });
  chmodSync(draft, 0o644);
  renameSync(draft, cache);
}

/** For `diff`, 1 means that the pictures differ. */
const hasFailed = (): boolean => Number(process.exitCode ?? 0) > (typed.startsWith('diff') ? 1 : 0);

const isCaching = !cachedData || script.cachedDataRejected;
// At the end, when all that was needed has been compiled; and not after a failure, which runs little.
if (isCaching) process.once('exit', () => hasFailed() || tried(save));
script.runInThisContext()(require, __dirname, isCaching);
