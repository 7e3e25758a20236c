// What the person at the terminal is asked after a refused read or a locked file, and how the turn then goes on.

import { escaped } from '../../base/text.ts';
import { shortName } from '../../files/inner-path.ts';
import { grantablePath } from '../../turn/report/grantable.ts';
import { lockedFile, withoutPasswordFlag } from '../../turn/report/locked.ts';
import type { Step } from '../../turn/report/steps.ts';
import { statOf } from './files.ts';

/** Tools that may act on the world, and so must not run a second time unasked. */
const ACTING_TOOL = /^(mcp__|ask_agent$)/;

export function refusedPaths(steps: Step[], agent: string): string[] {
  if (isCanceled(steps)) return [];
  return [...new Set(steps.flatMap((step) => grantablePath(step, agent) ?? []))].filter(statOf);
}

export function lockedFiles(steps: Step[]): string[] {
  return isCanceled(steps) ? [] : steps.flatMap((step) => lockedFile(step)?.name ?? []);
}

function isCanceled(steps: Step[]): boolean {
  return steps.some((step) => step.type === 'failure' && step.canceled);
}

export function passwordQuestion(name: string): string {
  return `Password for ${shortName(name).replace(/\s/g, ' ')} (it is not stored; Esc goes on without it):`;
}

/** The step with the chat's remedy for a file that the agent could not read. */
export function withChatRemedy(step: Step, agent: string): Step {
  if (lockedFile(step)) return withoutPasswordFlag(step);
  const path = grantablePath(step, agent);
  const asks = path && statOf(path) ? `${agent} may not read it until you allow that.` : undefined;
  if (step.type === 'notice' && step.notice.kind === 'file-not-shown' && asks) {
    return { ...step, notice: { ...step.notice, detail: asks } };
  }
  if (step.type !== 'receipt' || step.receipt.status !== 'withheld') return step;
  const { name, reason } = step.receipt;
  // The agent looks for a bare name only where it may read.
  const isHere = reason === 'not-found' && !name.includes('/') && statOf(name)?.isFile();
  const marked = name.includes(' ') ? `@"${name}"` : `@${name}`;
  const detail = isHere ? `${agent} may not read this folder. To attach the file, write ${marked}` : asks;
  return detail ? { ...step, receipt: { ...step.receipt, detail } } : step;
}

export function permissionQuestion(path: string, agent: string): string {
  const isFolder = statOf(path)?.isDirectory();
  const what = isFolder ? 'this folder, and all in it,' : 'this file';
  // A model may choose the path, which must not add lines of its own to the question.
  const shown = escaped(path).replaceAll('\n', '\\n');
  return `Allow ${agent} to read ${what} from now on?\n  ${shown}\nType y or n, and Enter.`;
}

/** A whole line, so that no key of a message that is being typed can say yes. `undefined` for any other message. */
export function answerIn(line: string): boolean | undefined {
  return /^(y|yes|n|no)$/i.test(line) ? /^y/i.test(line) : undefined;
}

/** The message that takes the turn on. `undefined` where the question can simply be asked again. */
export function continuation(steps: Step[], allowed: string[]): string | undefined {
  const hasActed = steps.some((step) => step.type === 'tool' && ACTING_TOOL.test(step.name));
  return hasActed ? `You may now read ${allowed.join(' and ')}. Go on.` : undefined;
}
