// What an agent may read. Every path here has been resolved through its links.
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { shellWord } from '../base/format.ts';
import { expandTilde, homePath } from '../base/home.ts';
import { followLinks, isWithin } from './paths.ts';

export const DENIED_AT_FIRST = ['~/.ssh', '~/.aws', '~/.gnupg'];

export interface Rules {
  read: readonly string[];
  deny: readonly string[];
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

  private constructor(agent: string, grants: string[], denials: Map<string, string>, fixedPaths: FixedPaths) {
    this.#agent = agent;
    this.#fixedPaths = fixedPaths;
    this.#denials = denials;
    this.grants = grants;
  }

  static async load(agent: string, { read, deny }: Rules, ownFolders: string[] = []): Promise<Entitlements> {
    const [home, murHome, artifacts] = await Promise.all([
      realOf(homedir()),
      realOf(homePath()),
      realOf(homePath('artifacts')),
    ]);
    const own = await Promise.all(ownFolders.map(realOf));
    const denials = await Promise.all(deny.map(async (rule) => [await realOf(rule), rule] as const));
    return new Entitlements(agent, await Promise.all(read.map(realOf)), new Map(denials), {
      home,
      murHome,
      artifacts,
      own,
    });
  }

  /** `undefined` when the path may be read. The words are the same whether or not it exists. */
  whyNot(path: string): string | undefined {
    const agent = this.#agent;
    const thenRestart = `then \`mur agent restart ${agent}\`.`;
    const denial = this.denialOver(path);
    if (!denial && this.#fixedPaths.own.some((folder) => isWithin(path, folder))) return undefined;
    if (this.#isMurs(path)) {
      return `It is among mur's own files. Move it to ${this.#fixedPaths.artifacts}, and grant that.`;
    }

    const target = this.whyNotGrantable(dirname(path)) ? path : dirname(path);
    const commands = [
      denial && `\`mur agent perm remove-path ${agent} deny ${shellWord(denial)}\``,
      !this.grants.some((grant) => isWithin(path, grant)) &&
        `\`mur agent perm allow-read ${agent} ${shellWord(target)}\``,
    ].filter(Boolean);
    if (!commands.length) return undefined;
    return `${agent} may not read it. ${this.whyNotGrantable(target) ?? `To allow that, run ${commands.join(' and ')}, ${thenRestart}`}`;
  }

  /** The deny rule that covers this path. */
  denialOver(path: string): string | undefined {
    return [...this.#denials].find(([denied]) => isWithin(path, denied))?.[1];
  }

  whyNotGrantable(path: string): string | undefined {
    const { home, artifacts } = this.#fixedPaths;
    if (isWithin(home, path)) {
      return `${path} is too much to grant: it holds your whole home folder. Name a folder inside.`;
    }
    if (this.#isMurs(path)) return `${path} is among mur's own files. Of those, only ${artifacts} can be granted.`;
    return undefined;
  }

  #isMurs(path: string): boolean {
    return isWithin(path, this.#fixedPaths.murHome) && !isWithin(path, this.#fixedPaths.artifacts);
  }
}

/** A rule's path. One that is relative counts from the home folder, since an agent has no folder of its own. */
export function realOf(rule: string): Promise<string> {
  return followLinks(resolve(homedir(), expandTilde(rule)));
}
