import type { Asking } from '../../batch/remarks.ts';
import type { Report } from '../../batch/report/report.ts';
import { statusBar } from '../report.ts';
import { setStatus, tell } from '../terminal.ts';

export async function reportFor({ report }: { report?: string }, asking: Asking): Promise<Report | undefined> {
  return report === undefined ? undefined : new (await import('../../batch/report/report.ts')).Report(report, asking);
}

export async function writeReport(report: Report, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  try {
    await report.write((done, total) => setStatus(statusBar('Writing the report', done, total, 'items')), signal);
  } finally {
    setStatus('');
  }
  if (!signal.aborted) tell(`The report is in ${report.path}.`);
}
