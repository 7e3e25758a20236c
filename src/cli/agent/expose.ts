import { isIP } from 'node:net';
import { isLoopback, tokenOf, urlOf } from '../../agent/exposure.ts';
import { AgentFolder } from '../../agent/folder.ts';
import { daemonOf } from '../../agent/lifecycle.ts';
import { editProfile, LOOPBACK, readProfile } from '../../agent/profile.ts';
import { MurError } from '../../base/errors.ts';
import { printJson, printTable, tell } from '../terminal.ts';
import { printChange } from './setup.ts';

const KEY = ['transport', 'http'];

interface ExposeOptions {
  port?: number;
  host?: string;
  off?: boolean;
  newToken?: boolean;
  json?: boolean;
}

export async function expose(name: string, options: ExposeOptions): Promise<void> {
  const folder = AgentFolder.existing(name);
  if (options.off) {
    await editProfile(folder, (file) => file.delete(KEY));
    printChange(folder, `${name} is served on its socket alone.`);
    return;
  }
  const before = readProfile(folder).value.transport.http;
  const { port = before?.port, host: written = before?.host ?? LOOPBACK } = options;
  const host = written.replace(/^\[(.*)\]$/, '$1');
  if (!port || port > 65_535) {
    throw new MurError('usage', 'Give a port from 1 to 65535.', `For example: mur agent expose ${name} --port 8420`);
  }
  if (!isIP(host) && !/^[\w.-]+$/.test(host)) {
    throw new MurError('usage', `"${host}" is no address.`, 'Give --host one of this machine, or 0.0.0.0 for all.');
  }

  const moved = port !== before?.port || host !== before.host;
  if (moved) await editProfile(folder, (file) => file.set(KEY, { host, port }));
  const [url, token] = [urlOf({ host, port }), tokenOf(folder, { renew: options.newToken })];
  if (options.json) printJson({ url, token });
  else printTable(Object.entries({ url, token }));

  if (!isLoopback({ host, port })) {
    tell(
      'This is unencrypted HTTP: whoever is on the network can read the token and the pictures. Use it only on a network that you trust, or behind a proxy with TLS.',
      'red',
    );
  }
  if (!daemonOf(folder).pid()) tell(`It listens there after: mur agent start ${name}`);
  else if (moved || options.newToken) tell(`That takes effect after: mur agent restart ${name}`);
}
