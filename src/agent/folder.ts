// Where an agent's files are. Light on imports, since `send` needs nothing else to find a running agent.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MurError } from '../base/errors.ts';
import { homePath } from '../base/home.ts';

const NAME = /^\w[\w-]{0,63}$/;

export class AgentFolder {
  readonly name: string;
  readonly path: string;

  constructor(name: string) {
    if (!NAME.test(name)) {
      throw new MurError(
        'usage',
        `"${name}" cannot be an agent's name.`,
        'Use up to 64 letters, digits, _ and -, such as car-eye.',
      );
    }
    this.name = name;
    this.path = homePath('agents', name);
  }

  static existing(name: string): AgentFolder {
    const folder = new AgentFolder(name);
    if (folder.exists) return folder;
    throw new MurError('unknown-agent', `There is no agent "${name}".`, `Make it with: mur agent create ${name}`);
  }

  static all(): AgentFolder[] {
    const names = existsSync(homePath('agents')) ? readdirSync(homePath('agents')) : [];
    const folders = names.filter((name) => NAME.test(name)).sort();
    return folders.map((name) => new AgentFolder(name)).filter(({ exists }) => exists);
  }

  get exists(): boolean {
    return existsSync(this.profilePath);
  }

  get profilePath(): string {
    return this.file('profile.yaml');
  }

  /** The stem of its socket, lock, pid and log files. */
  get daemonStem(): string {
    return this.file('agent');
  }

  picture(sha256: string): string {
    return join(this.path, 'pictures', sha256);
  }

  mcpFolder(server: string): string {
    return join(this.path, 'mcp', server);
  }

  file(name: string): string {
    return join(this.path, name);
  }
}
