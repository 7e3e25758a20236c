// The hosts from which an agent may fetch a picture. A rule is HOST or HOST:PORT, and HOST may start with `*.`.
import { type AccessRefusal, refusalLiftedBy } from './refusal.ts';

export interface HostRules {
  allow_hosts: readonly string[];
  deny_hosts: readonly string[];
}

interface Rule {
  host: string;
  /** Absent for any port. */
  port?: string;
}

/** The rule as it is stored; `undefined` when it is none. People paste whole URLs, so those count. */
export function plainRule(written: string): string | undefined {
  const rule = parse(written);
  return rule && (rule.port ? `${rule.host}:${rule.port}` : rule.host);
}

/** Whether all that `narrow` names is named by `wide` too. */
export function covers(wide: string, narrow: string): boolean {
  const [a, b] = [parse(wide), parse(narrow)];
  if (!a || !b || (a.port && a.port !== b.port)) return false;
  return a.host === b.host || (a.host.startsWith('*.') && b.host.endsWith(a.host.slice(1)));
}

/** `undefined` when the agent may fetch it. */
export function whyNotFetchable(
  url: URL,
  { allow_hosts, deny_hosts }: HostRules,
  agent: string,
): AccessRefusal | undefined {
  if (!/^https?:$/.test(url.protocol))
    return { detail: 'Only http and https URLs are fetched. Send the bytes of the file.' };
  const target = `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
  const named = (rules: readonly string[]): boolean => rules.some((rule) => covers(rule, target));
  if (named(allow_hosts) && !named(deny_hosts)) return undefined;
  return refusalLiftedBy({ kind: 'host', agent, host: target });
}

/** The URL parser writes each host one way, whatever its case, script or form of number. */
function parse(written: string): Rule | undefined {
  const [, host = '', port] =
    /^(?:https?:\/\/)?(?:[^/@]*@)?(\[[\da-f:.]+\]|[^\s/:?#]+)(?::(\d+))?(?:[/?#].*)?$/i.exec(written.trim()) ?? [];
  if (!URL.canParse(`http://${host}:${port ?? 80}`) || !/^(\*\.)?[^*]+$/.test(host)) return undefined;
  return { host: new URL(`http://${host}`).hostname.replace(/\.$/, ''), port: port && String(Number(port)) };
}
