// What a table says beside its values: under one row, or once for all.
import { count } from '../../../base/format.ts';
import type { Step } from '../../../turn/report/steps.ts';
import type { ThreadRow, ThreadTurn } from '../state/thread.ts';
import { noteOf } from '../viewer/facts.ts';

/** The notices that every row would repeat. */
const ABOUT_ALL = [
  'small-model',
  'small-model-caveat',
  'small-model-invents',
  'small-model-is-default',
  'mcp-server-failed',
  'text',
];

export interface Problems {
  ofTable: Step[];
  ofRow(row: ThreadRow): Step[];
}

/** A failure that several rows share, such as a server that is down, is told once. */
export function problemsOf(rows: ThreadRow[]): Problems {
  const failures = new Map<string, number>();
  for (const step of rows.flatMap(({ last }) => (last ? problemsIn(last) : []))) {
    if (step.type === 'failure') failures.set(step.text, (failures.get(step.text) ?? 0) + 1);
  }
  const shared = new Map([...failures].filter(([, times]) => times > 1));
  const notices = rows.flatMap(turnsOf).flatMap(({ steps }) => steps.filter(isAboutAll));
  return {
    ofTable: [
      ...[...shared].map(
        ([text, times]): Step => ({ type: 'failure', text: `${count(times, 'file')}: ${text}`, canceled: false }),
      ),
      ...distinct(notices),
    ],
    ofRow: (row) =>
      distinct(turnsOf(row).flatMap(problemsIn)).filter((step) => step.type !== 'failure' || !shared.has(step.text)),
  };
}

function turnsOf({ answer, last }: ThreadRow): ThreadTurn[] {
  return [...new Set([answer, last])].filter((turn) => turn !== undefined);
}

function distinct(steps: Step[]): Step[] {
  return [...new Map(steps.map((step) => [JSON.stringify(step), step])).values()];
}

function isAboutAll(step: Step): boolean {
  return step.type === 'notice' && ABOUT_ALL.includes(step.notice.kind);
}

function problemsIn({ steps, error }: ThreadTurn): Step[] {
  return steps.flatMap((step): Step[] => {
    switch (step.type) {
      case 'receipt': {
        // The row says that its turn failed or was stopped.
        if (step.receipt.status === 'withheld') return step.receipt.reason === 'turn-failed' && error ? [] : [step];
        const text = noteOf(step.receipt);
        return text ? [{ type: 'notice', notice: { kind: 'text', text } }] : [];
      }
      case 'notice':
        return isAboutAll(step) || step.notice.kind === 'all-from-print' ? [] : [step];
      case 'declined':
        return [step];
      case 'failure':
        // The receipt says why a picture was withheld.
        return step.canceled || error?.code === 'image-withheld' ? [] : [step];
      default:
        return [];
    }
  });
}
