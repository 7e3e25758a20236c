// The page's words for what setup found.
import { vendorOf } from '../../../manage/setup/candidate.ts';
import type { ModelChoice, SetupFacts } from '../../api.ts';

/** Where it runs, and what it can do. */
export function aboutOf(choice: ModelChoice): string {
  const { provider, runner, host, local, keyVariable, savedAs, vision, tools } = choice;
  if (provider === 'embedded') return 'Small: reads text and names things';
  const server = host ? `${runner ?? 'The server'} at ${host}` : vendorOf(provider);
  return [
    local ? `${runner} on this machine` : server,
    keyVariable && `with ${keyVariable}`,
    savedAs && `“${savedAs}” in models.yaml`,
    vision && 'sees',
    tools && 'calls tools',
  ]
    .filter(Boolean)
    .join(' · ');
}

export function privacyOf({
  local,
  isOnLoopback,
  isRelayed,
}: Pick<ModelChoice, 'local' | 'isOnLoopback' | 'isRelayed'>): string | undefined {
  if (local) return undefined;
  if (isRelayed) return 'Pictures go on to a cloud';
  return isOnLoopback ? 'This server may pass pictures on' : 'Pictures leave this machine';
}

export function skippedText({ place, keyVariable, fault }: SetupFacts['skipped'][number]): string {
  switch (fault.reason) {
    case 'setting':
      return fault.message;
    case 'unreachable':
      return `No answer from ${place} (${fault.cause}).`;
    case 'timeout':
      return `No answer from ${place} within two seconds.`;
    case 'unauthorized':
      return keyVariable
        ? `The server at ${place} refused the key in ${keyVariable}.`
        : `The server at ${place} wants a key. Add its model with \`mur model add --secret\`.`;
    case 'no-list':
      return `The server at ${place} lists no models.`;
  }
}
