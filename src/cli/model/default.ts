import { print } from '../terminal.ts';

export function printDefault(key: string, { toRestart }: { toRestart: string[] }): void {
  print(`The default model is ${key}.`);
  printRestarts(toRestart);
}

export function printRestarts(agents: string[]): void {
  for (const name of agents) print(`${name} follows after: mur agent restart ${name}`);
}
