import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { MurError } from '../../../../base/errors.ts';
import { packagePath } from '../../../../base/install.ts';
import type { Download } from '../../../host/pull/download.ts';
import { diskFull } from '../../../host/pull/failures.ts';
import type { ConversionReport } from './convert.ts';

/** Converts in a process of its own, which blocks nobody's event loop and gives its memory back. */
export async function runConversion(
  source: string,
  target: string,
  { onBytes, signal }: Pick<Download, 'onBytes' | 'signal'>,
): Promise<void> {
  const child = spawn(process.execPath, [packagePath('dist', 'engine.js'), 'convert', source, target], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    signal,
  });
  let failure = new MurError('model-unavailable', 'Converting the model was cut short.', 'Try again.');
  child.on('message', (report: ConversionReport) => {
    if ('done' in report) onBytes?.(report.done, report.total);
    else if (report.systemCode === 'ENOSPC') failure = diskFull();
    else {
      const remedy = "Check that the model's files are whole, or serve it with Ollama or llama.cpp.";
      failure = new MurError('model-unavailable', `Cannot convert the model: ${report.message}`, remedy);
    }
  });
  const [exitCode] = await once(child, 'close');
  if (exitCode !== 0) throw failure;
}
