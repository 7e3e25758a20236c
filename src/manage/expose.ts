// Serving an agent over TCP.

import { isIP } from 'node:net';
import { tokenOf, urlOf } from '../agent/exposure.ts';
import type { AgentFolder } from '../agent/folder.ts';
import { editProfile, LOOPBACK, readProfile } from '../agent/profile.ts';
import { MurError } from '../base/errors.ts';
import { isLoopback } from '../base/loopback.ts';
import { postTokenOf } from '../base/token.ts';

const KEY = ['transport', 'http'];

/** What is left out stays as it was. */
export interface ExposeRequest {
  port?: number;
  host?: string;
  newToken?: boolean;
}

export interface Exposed {
  url: string;
  token: string;
  /** For a camera: it opens the webhook alone. */
  postToken: string;
  /** Other machines can reach it, and the traffic is not encrypted. */
  isPublic: boolean;
  changed: boolean;
}

export async function exposeAgent(folder: AgentFolder, request: ExposeRequest): Promise<Exposed> {
  const before = readProfile(folder).value.transport.http;
  const { port = before?.port, host: written = before?.host ?? LOOPBACK, newToken = false } = request;
  const host = written.replace(/^\[(.*)\]$/, '$1');
  if (!port || !Number.isInteger(port) || port < 1 || port > 65_535) {
    const example = `For example: mur agent expose ${folder.name} --port 8420`;
    throw new MurError('usage', 'Give a port from 1 to 65535.', example);
  }
  if (!isIP(host) && !/^[\w.-]+$/.test(host)) {
    throw new MurError('usage', `"${host}" is no address.`, 'Give one of this machine, or 0.0.0.0 for all.');
  }
  const exposure = { host, port };
  const moved = port !== before?.port || host !== before.host;
  if (moved) await editProfile(folder, (file) => file.set(KEY, exposure));
  const token = tokenOf(folder, { renew: newToken });
  return {
    url: urlOf(exposure),
    token,
    postToken: postTokenOf(token),
    isPublic: !isLoopback(exposure.host),
    changed: moved || newToken,
  };
}

export function stopExposing(folder: AgentFolder): Promise<void> {
  return editProfile(folder, (file) => file.delete(KEY));
}
