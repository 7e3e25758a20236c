import type { Grant } from '../../image/unshowable.ts';
import type { Step } from './steps.ts';

/**
 * The path that an interface may offer to grant for a refusal. There is none for what is on the deny list:
 * the model chooses what to ask for, and `~/.ssh` must not be one click away.
 */
export function grantablePath(step: Step, agent: string): string | undefined {
  const grant = grantOf(step);
  return grant?.kind === 'read' && grant.agent === agent && !grant.denials.length ? grant.path : undefined;
}

function grantOf(step: Step): Grant | undefined {
  if (step.type === 'tool') return step.failure?.grant;
  if (step.type === 'notice') return step.notice.kind === 'file-not-shown' ? step.notice.grant : undefined;
  if (step.type !== 'receipt' || step.receipt.status !== 'withheld') return undefined;
  // The link of a message is not kept, so asking again would not open it.
  return step.receipt.source === 'message' ? undefined : step.receipt.grant;
}
