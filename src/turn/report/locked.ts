// The files of a turn that a password would open. It runs in a browser too.
import { whyLocked } from '../../media/locked.ts';
import type { Step } from './steps.ts';

export interface LockedFile {
  name: string;
  /** Without the flag that a command is told to use. */
  cause: string;
}

export function lockedFile(step: Step): LockedFile | undefined {
  const about = step.type === 'receipt' ? step.receipt : step.type === 'notice' ? step.notice : undefined;
  return about && 'password' in about && about.password
    ? { name: about.name, cause: whyLocked(about.password) }
    : undefined;
}

/** The step for an interface that asks for the password itself. */
export function withoutPasswordFlag(step: Step): Step {
  const detail = lockedFile(step)?.cause;
  if (!detail) return step;
  if (step.type === 'receipt' && 'detail' in step.receipt) return { ...step, receipt: { ...step.receipt, detail } };
  if (step.type === 'notice' && 'detail' in step.notice) return { ...step, notice: { ...step.notice, detail } };
  return step;
}
