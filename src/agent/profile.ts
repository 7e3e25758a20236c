// profile.yaml, and the system prompt beside it.

import { resolve } from 'node:path';
import * as z from 'zod';
import { DENIED_AT_FIRST } from '../access/entitlements.ts';
import { expandTilde } from '../base/home.ts';
import { RUST_PROFILE_KEYS } from '../base/rust-keys.ts';
import { readTextFile } from '../base/text.ts';
import type { UnknownKey } from '../base/unknown-keys.ts';
import { formatVersion, YamlFile } from '../base/yaml.ts';
import { McpEntry } from '../tools/mcp/entry.ts';
import type { AgentFolder } from './folder.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import { WatchEntry } from './watch-entry.ts';

export const LOOPBACK = '127.0.0.1';
/** Timers overflow after 24 days. */
const MAX_TIMEOUT_SECS = 2_000_000;

const positive = z.int().positive('must be above 0');
const names = z.array(z.string().min(1, 'is empty'));

const Profile = z.looseObject({
  schema: formatVersion(1),
  model_ref: z.string().optional(),
  sys_prompt_file: z.string().default('sys_prompt.md'),
  entitlements: z
    .looseObject({
      filesystem: z.looseObject({ read: names.default([]), deny: names.default(DENIED_AT_FIRST) }).prefault({}),
      network: z
        .looseObject({
          outbound: z.looseObject({ allow_hosts: names.default([]), deny_hosts: names.default([]) }).prefault({}),
        })
        .prefault({}),
      // From the Rust program MUR, like `disabled_mcp`. What a user has turned off there stays off.
      tools: z
        .array(
          z.looseObject({
            pattern: z.string(),
            policy: z
              .string()
              .toLowerCase()
              .pipe(z.enum(['allow', 'ask', 'deny'])),
          }),
        )
        .default([]),
    })
    .prefault({}),
  communication: z.looseObject({ sends_to: names.default([]) }).prefault({}),
  transport: z
    .looseObject({
      http: z
        .looseObject({ host: z.string().default(LOOPBACK), port: positive.max(65_535, 'must be at most 65535') })
        .optional(),
    })
    .prefault({}),
  mcp_servers: z
    .array(McpEntry)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'has two servers of one name')
    .default([]),
  watches: z
    .array(WatchEntry)
    .refine((all) => new Set(all.map(({ id }) => id)).size === all.length, 'has two watches of one id')
    .default([]),
  disabled_mcp: z.array(z.string()).default([]),
  vision: z.looseObject({ oversize: z.enum(['error', 'fit']).default('error') }).prefault({}),
  limits: z
    .looseObject({
      max_steps: positive.default(DEFAULT_LIMITS.max_steps),
      turn_timeout_secs: positive
        .max(MAX_TIMEOUT_SECS, `must be at most ${MAX_TIMEOUT_SECS}`)
        .default(DEFAULT_LIMITS.turn_timeout_secs),
      max_queue: z.int().min(0, 'must not be below 0').default(DEFAULT_LIMITS.max_queue),
    })
    .prefault({}),
  retention: z
    .looseObject({ days: z.number().positive('must be above 0').optional(), max_bytes: positive.optional() })
    .prefault({}),
});

export type Profile = z.infer<typeof Profile>;

const FORMAT = { schema: Profile, foreignKeys: RUST_PROFILE_KEYS };

export function readProfile(folder: AgentFolder): YamlFile<Profile> {
  return new YamlFile(folder.profilePath, FORMAT);
}

export function editProfile<Result>(folder: AgentFolder, change: (file: YamlFile<Profile>) => Result): Promise<Result> {
  return YamlFile.edit(folder.profilePath, FORMAT, change);
}

/** Throws for a slip that an agent must not start with. */
export function refuseRiskySlips(file: YamlFile<Profile>): void {
  file.refuseUnknown(mayMeanRestriction, 'widen what the agent may do');
  file.refuseUnknown(({ meant }) => meant === 'model_ref', 'send pictures to another model');
  // The Rust program's `model` is a mapping.
  if (typeof file.value.model === 'string' && !file.value.model_ref) {
    throw file.mistake(['model'], 'ignoring it could send pictures to another model', 'Did you mean model_ref?');
  }
}

function mayMeanRestriction({ path, meant = '' }: UnknownKey): boolean {
  const isNegative = /^(no|un|dis|den[iy])/i.test(String(path.at(-1)));
  // A misspelt grant only grants less.
  if (/\.(read|allow_hosts)$/.test(meant) && !isNegative) return false;
  if (/^den[iy]/i.test(String(path.at(-1)))) return true;
  // An MCP server's arguments and variables may be what confines it.
  return path[0] === 'entitlements' || /^(entitlements|disabled_mcp|mcp_servers\.\*\.(args|env|url)$)/.test(meant);
}

export function promptPath(folder: AgentFolder, profile: Profile): string {
  return resolve(folder.path, profile.sys_prompt_file);
}

export function readPrompt(folder: AgentFolder, profile: Profile): string {
  return readTextFile(promptPath(folder, profile))?.trim() ?? '';
}

/** Never throws, so that one broken profile does not spoil a list of agents. */
export function ownModelOf(folder: AgentFolder): string | undefined {
  try {
    return readProfile(folder).value.model_ref;
  } catch {
    return undefined;
  }
}

/** The paths that it may read. None while its profile cannot be read. */
export function grantsOf(folder: AgentFolder): string[] {
  try {
    return readProfile(folder).value.entitlements.filesystem.read.map(expandTilde);
  } catch {
    return [];
  }
}
