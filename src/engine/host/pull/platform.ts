// Refuses a machine for which ONNX Runtime has no binary, before anything is downloaded.
import { release } from 'node:os';
import { cannotRun } from './failures.ts';

const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-arm64'];
/** The kernel of macOS 14. */
const MIN_DARWIN = 23;

export interface Machine {
  platform: string;
  kernel: string;
  hasGlibc: boolean;
}

export function checkPlatform(what: string, machine: Machine = thisMachine()): void {
  const where = unsupported(machine);
  if (where) throw cannotRun(`${what} cannot run on ${where}.`);
}

function unsupported({ platform, kernel, hasGlibc }: Machine): string | undefined {
  if (platform === 'darwin-x64') return 'an Intel Mac, or with an Intel build of Node';
  if (!PLATFORMS.includes(platform)) return platform;
  if (platform.startsWith('darwin')) return Number.parseInt(kernel, 10) < MIN_DARWIN ? 'macOS before 14' : undefined;
  return hasGlibc ? undefined : 'a Linux without glibc, such as Alpine';
}

function thisMachine(): Machine {
  // The report would otherwise look up the name of each open socket's address.
  Object.assign(process.report, { excludeNetwork: true });
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  return {
    platform: `${process.platform}-${process.arch}`,
    kernel: release(),
    hasGlibc: Boolean(header.glibcVersionRuntime),
  };
}
