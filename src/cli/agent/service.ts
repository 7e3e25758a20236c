import { AgentFolder } from '../../agent/folder.ts';
import { homePath } from '../../base/home.ts';
import { installService, serviceOf } from '../../manage/service.ts';
import { print, write } from '../terminal.ts';

export function install(name: string, { dryRun }: { dryRun?: boolean }): void {
  const service = serviceOf(AgentFolder.existing(name));
  if (dryRun) {
    write(service.text);
    return;
  }
  installService(service);
  const steps = [`mur agent stop ${name}`, ...service.enable].map((command) => `  ${command}`);
  print(`Wrote ${service.path}. Switch it on with:\n\n${steps.join('\n')}\n`);
  print(`A service has none of this terminal's variables. Put any key into ${homePath('env')}, as NAME=value.`);
  print(`From then on it starts again whenever it ends. To stop it, use: ${service.stop}`);
}
