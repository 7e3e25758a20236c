// What an agent may read. Every path here has been resolved through its links.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { expandTilde, homePath } from '../base/home.ts';
import { followLinks, isWithin } from './paths.ts';
import { type AccessRefusal, refusalLiftedBy } from './refusal.ts';

export const DENIED_AT_FIRST = ['~/.ssh', '~/.aws', '~/.gnupg'];

const CHECK_THE_PATH =
  'Check the path. If it is right, grant its folder with `mur agent perm allow-read`, then run `mur agent restart`.';

export type Wanted = 'file' | 'folder';

export interface Rules {
  read: readonly string[];
  deny: readonly string[];
  /** Why nothing may be read, whatever is granted. */
  closed?: string;
}

/** The places whose treatment is fixed, and not set by the rules. */
interface FixedPaths {
  home: string;
  murHome: string;
  artifacts: string;
  /** The working folders of the agent's MCP servers, which it may read without a grant. */
  own: string[];
}

export class Entitlements {
  readonly grants: readonly string[];
  /** Each denied path, and the rule as it is written. */
  readonly #denials: ReadonlyMap<string, string>;
  readonly #fixedPaths: FixedPaths;
  readonly #agent: string;
  readonly #closed?: string;

  private constructor(
    agent: string,
    grants: string[],
    denials: Map<string, string>,
    fixedPaths: FixedPaths,
    closed?: string,
  ) {
    this.#closed = closed;
    this.#agent = agent;
    this.#fixedPaths = fixedPaths;
    this.#denials = denials;
    this.grants = grants;
  }

  static async load(agent: string, { read, deny, closed }: Rules, ownFolders: string[] = []): Promise<Entitlements> {
    const [home, murHome, artifacts] = await Promise.all([
      realOf(homedir()),
      realOf(homePath()),
      realOf(homePath('artifacts')),
    ]);
    const own = await Promise.all(ownFolders.map(realOf));
    const denials = await Promise.all(deny.map(async (rule) => [await realOf(rule), rule] as const));
    const fixedPaths = { home, murHome, artifacts, own };
    return new Entitlements(agent, await Promise.all(read.map(realOf)), new Map(denials), fixedPaths, closed);
  }

  /** `undefined` when the path may be read. The words are the same whether or not a file exists there. */
  whyNot(path: string, wanted: Wanted = 'file'): AccessRefusal | undefined {
    const agent = this.#agent;
    const denials = this.denialsOver(path);
    if (!denials.length && this.#fixedPaths.own.some((folder) => isWithin(path, folder))) return undefined;
    if (this.#closed) return { detail: this.#closed };
    if (this.#isMurs(path)) {
      return { detail: `It is among mur's own files. Move it to ${this.#fixedPaths.artifacts}, and grant that.` };
    }
    if (this.grants.some((grant) => isWithin(path, grant))) {
      return denials.length ? refusalLiftedBy({ kind: 'read', agent, denials }) : undefined;
    }
    const target = this.#leastGrant(path, wanted);
    const objection = target ? this.whyNotGrantable(target) : CHECK_THE_PATH;
    if (objection) return { detail: `${agent} may not read it. ${objection}` };
    return refusalLiftedBy({ kind: 'read', agent, path: target, denials });
  }

  /** The deny rules that cover this path. */
  denialsOver(path: string): string[] {
    return [...this.#denials].filter(([denied]) => isWithin(path, denied)).map(([, rule]) => rule);
  }

  whyNotGrantable(path: string): string | undefined {
    const { home, artifacts } = this.#fixedPaths;
    if (isWithin(home, path)) {
      return `${path} is too much to grant: it holds your whole home folder. Name a folder inside.`;
    }
    if (this.#isMurs(path)) return `${path} is among mur's own files. Of those, only ${artifacts} can be granted.`;
    return undefined;
  }

  /** For a file it is the folder, since naming the file only where it exists would give that away. */
  #leastGrant(path: string, wanted: Wanted): string | undefined {
    if (isFolder(path)) return path;
    const folder = dirname(path);
    if (wanted === 'folder' || !isFolder(folder)) return undefined;
    return this.whyNotGrantable(folder) ? path : folder;
  }

  #isMurs(path: string): boolean {
    return isWithin(path, this.#fixedPaths.murHome) && !isWithin(path, this.#fixedPaths.artifacts);
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A rule's path. One that is relative counts from the home folder, since an agent has no folder of its own. */
export function realOf(rule: string): Promise<string> {
  return followLinks(resolve(homedir(), expandTilde(rule)));
}
