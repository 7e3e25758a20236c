// The hosts from which an agent may fetch, and the agents that it may ask.
import { covers, plainRule } from '../access/hosts.ts';
import { AgentFolder } from '../agent/folder.ts';
import { editProfile } from '../agent/profile.ts';
import { MurError } from '../base/errors.ts';

const OUTBOUND = ['entitlements', 'network', 'outbound'];
const ALLOWED = [...OUTBOUND, 'allow_hosts'];
const DENIED = [...OUTBOUND, 'deny_hosts'];
const SENDS_TO = ['communication', 'sends_to'];

/** `denial` is a wider deny rule, which wins. */
export async function allowHost(folder: AgentFolder, written: string): Promise<{ host: string; denial?: string }> {
  const host = ruleOf(written);
  return editProfile(folder, (file) => {
    const { allow_hosts, deny_hosts } = file.value.entitlements.network.outbound;
    if (!allow_hosts.includes(host)) file.append(ALLOWED, allow_hosts, host);
    const lifted = deny_hosts.filter((denied) => covers(host, denied));
    if (lifted.length) file.removeItems(DENIED, deny_hosts, lifted);
    return { host, denial: deny_hosts.find((denied) => !lifted.includes(denied) && covers(denied, host)) };
  });
}

export async function denyHost(folder: AgentFolder, written: string): Promise<{ host: string }> {
  const host = ruleOf(written);
  await editProfile(folder, (file) => {
    const { allow_hosts, deny_hosts } = file.value.entitlements.network.outbound;
    const taken = allow_hosts.filter((allowed) => covers(host, allowed));
    if (taken.length) file.removeItems(ALLOWED, allow_hosts, taken);
    // A wider rule may stay, such as one for the whole domain.
    if (!deny_hosts.includes(host)) file.append(DENIED, deny_hosts, host);
  });
  return { host };
}

export async function allowSend(folder: AgentFolder, other: string): Promise<void> {
  if (AgentFolder.existing(other).name === folder.name) {
    throw new MurError('usage', 'An agent cannot ask itself.', 'Name another.');
  }
  await editProfile(folder, (file) => {
    const { sends_to } = file.value.communication;
    if (!sends_to.includes(other)) file.append(SENDS_TO, sends_to, other);
  });
}

export function denySend(folder: AgentFolder, other: string): Promise<void> {
  return editProfile(folder, (file) => file.removeItems(SENDS_TO, file.value.communication.sends_to, [other]));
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
