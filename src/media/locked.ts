// A PDF that opens only with a password.
import { Unshowable } from '../image/unshowable.ts';

/** Each is tried on every locked file. They are held in memory only. */
export type Passwords = readonly string[];

/** Of one conversation. Each costs time for every locked file. */
export const MAX_PASSWORDS = 16;

/** `again`: the file was open earlier in the conversation, and the agent has forgotten its password since. */
export type PasswordFault = 'missing' | 'wrong' | 'again';

const CAUSES: Record<PasswordFault, string> = {
  missing: 'The PDF needs a password.',
  wrong: 'The password is wrong for this PDF.',
  again: 'The PDF is locked again, since an agent forgets passwords when it stops.',
};

export class Locked extends Unshowable {
  readonly fault: PasswordFault;

  /** `context` goes before the cause. */
  constructor(fault: PasswordFault, context = '') {
    const remedy = fault === 'wrong' ? 'Check it, and give it again.' : 'Give the password with --password env:NAME.';
    super('unsupported', `${context}${CAUSES[fault]} ${remedy}`);
    this.fault = fault;
  }
}

/** Without the remedy, for an interface that asks for the password itself. */
export function whyLocked(fault: PasswordFault): string {
  return CAUSES[fault];
}
