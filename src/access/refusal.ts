// Why an agent may not read or fetch something, and what would allow it.
import { shellWord } from '../base/format.ts';
import type { Grant } from '../image/unshowable.ts';
import { Unshowable } from '../image/unshowable.ts';

export interface AccessRefusal {
  /** The cause and the remedy, in words. */
  detail: string;
  /** The remedy as data, for an interface that offers to apply it. */
  grant?: Grant;
}

export function refusalLiftedBy(grant: Grant): AccessRefusal {
  const { agent } = grant;
  const what = grant.kind === 'host' ? `fetch from ${grant.host}` : 'read it';
  const commands = permArguments(grant).map((words) => `\`mur agent perm ${words.map(shellWord).join(' ')}\``);
  const remedy = `To allow that, run ${commands.join(' and ')}, then \`mur agent restart ${agent}\`.`;
  return { detail: `${agent} may not ${what}. ${remedy}`, grant };
}

export function notPermitted({ detail, grant }: AccessRefusal): Unshowable {
  return new Unshowable('not-permitted', detail, grant);
}

function permArguments(grant: Grant): string[][] {
  if (grant.kind === 'host') return [['allow-host', grant.agent, grant.host]];
  const removals = grant.denials.map((denial) => ['remove-path', grant.agent, 'deny', denial]);
  return grant.path ? [...removals, ['allow-read', grant.agent, grant.path]] : removals;
}
