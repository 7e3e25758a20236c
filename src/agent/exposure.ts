// Where an agent listens on TCP, and the token that callers need there.
import { isIPv6 } from 'node:net';
import { replaceFile } from '../base/replace-file.ts';
import { readTextFile } from '../base/text.ts';
import { newToken } from '../base/token.ts';
import type { AgentFolder } from './folder.ts';

export interface Exposure {
  host: string;
  port: number;
}

/** The token has a file of its own, since people share their profiles. */
export function tokenOf(folder: AgentFolder, { renew = false } = {}): string {
  const kept = renew ? undefined : readTextFile(folder.file('token'))?.trim();
  const token = kept || newToken();
  if (!kept) replaceFile(folder.file('token'), `${token}\n`);
  return token;
}

export function urlOf({ host, port }: Exposure): string {
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}/`;
}
