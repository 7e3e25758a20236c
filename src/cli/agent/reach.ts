// `perm` for what lies beyond this machine's files: hosts, and other agents.

import { covers, plainRule } from '../../access/hosts.ts';
import { AgentFolder } from '../../agent/folder.ts';
import { editProfile } from '../../agent/profile.ts';
import { MurError } from '../../base/errors.ts';
import { tell } from '../terminal.ts';
import { printChange } from './setup.ts';

const OUTBOUND = ['entitlements', 'network', 'outbound'];
const ALLOWED = [...OUTBOUND, 'allow_hosts'];
const DENIED = [...OUTBOUND, 'deny_hosts'];
const SENDS_TO = ['communication', 'sends_to'];

export async function allowHost(name: string, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const rule = ruleOf(written);
  await editProfile(folder, (file) => {
    const { allow_hosts, deny_hosts } = file.value.entitlements.network.outbound;
    if (!allow_hosts.includes(rule)) file.append(ALLOWED, allow_hosts, rule);
    const lifted = deny_hosts.filter((denied) => covers(rule, denied));
    if (lifted.length) file.removeItems(DENIED, deny_hosts, lifted);
    const wider = deny_hosts.find((denied) => !lifted.includes(denied) && covers(denied, rule));
    if (wider) tell(`But ${wider} is denied, and that wins. To lift it: mur agent perm allow-host ${name} '${wider}'`);
  });
  printChange(folder, `${name} may fetch pictures from ${rule}.`);
}

export async function denyHost(name: string, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const rule = ruleOf(written);
  await editProfile(folder, (file) => {
    const { allow_hosts, deny_hosts } = file.value.entitlements.network.outbound;
    const taken = allow_hosts.filter((allowed) => covers(rule, allowed));
    if (taken.length) file.removeItems(ALLOWED, allow_hosts, taken);
    // A wider rule may stay, such as one for the whole domain.
    if (!deny_hosts.includes(rule)) file.append(DENIED, deny_hosts, rule);
  });
  printChange(folder, `${name} may not fetch from ${rule}.`);
}

export async function allowSend(name: string, other: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  if (AgentFolder.existing(other).name === name) {
    throw new MurError('usage', 'An agent cannot ask itself.', 'Name another.');
  }
  await editProfile(folder, (file) => {
    const { sends_to } = file.value.communication;
    if (!sends_to.includes(other)) file.append(SENDS_TO, sends_to, other);
  });
  printChange(folder, `${name} may ask ${other}, and so learn what ${other} may read.`);
}

export async function denySend(name: string, other: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  await editProfile(folder, (file) => file.removeItems(SENDS_TO, file.value.communication.sends_to, [other]));
  printChange(folder, `${name} may not ask ${other}.`);
}

function ruleOf(written: string): string {
  const rule = plainRule(written);
  if (rule) return rule;
  throw new MurError(
    'usage',
    `"${written}" is no host.`,
    "Give one such as camera.local, 192.168.1.20:8080 or '*.example.com'.",
  );
}
