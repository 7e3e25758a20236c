import { existsSync, readFileSync, watchFile } from 'node:fs';
import { AgentFolder } from '../../agent/folder.ts';
import { daemonOf } from '../../agent/lifecycle.ts';
import { write } from '../terminal.ts';

export function logs(name: string, { tail, follow }: { tail: number; follow?: boolean }): void {
  const { logPath } = daemonOf(AgentFolder.existing(name));
  // Rotation keeps the file small enough to read whole.
  const read = (): string => (existsSync(logPath) ? readFileSync(logPath, 'utf8') : '');
  let shown = read();
  if (tail) write(shown.split(/^/m).slice(-tail).join(''));
  if (!follow) return;
  watchFile(logPath, { interval: 250 }, () => {
    const now = read();
    write(now.startsWith(shown) ? now.slice(shown.length) : now);
    shown = now;
  });
}
