import { readFileText } from '../../text/file-text.ts';
import type { PageLines } from '../../text/result.ts';
import { textOfLines } from '../../vision/print/line.ts';
import { readPath, readStream } from '../../vision/read.ts';
import { tuneSharp } from '../../vision/tuning.ts';
import { EXIT, exitCodeFor, interruption } from '../exit.ts';
import { showProgress } from '../report.ts';
import { type SelectionOptions, selectionOf } from '../selection.ts';
import { print, printJson, printPageBreak, setStatus, tell } from '../terminal.ts';

export async function text(files: string[], options: SelectionOptions & { json?: boolean }): Promise<void> {
  tuneSharp();
  const signal = interruption();
  const { region, pages = region && [[1, 1]] } = selectionOf(options);
  let isFirst = true;
  const printPage = ({ lines }: PageLines): void => {
    if (!isFirst) printPageBreak();
    if (lines.length) print(textOfLines(lines));
    isFirst = false;
  };

  for (const file of files) {
    const content = (): Promise<Buffer> => (file === '-' ? readStream(process.stdin) : readPath(file));
    const read: PageLines[] = [];
    let hasPrint = false;
    const error = await readFileText(content, { pages, region, signal, onProgress: showProgress }, (page) => {
      hasPrint ||= page.lines.length > 0;
      if (options.json) read.push(page);
      else printPage(page);
    });
    setStatus('');
    if (signal.aborted) return;
    if (options.json) printJson({ file, pages: read, error });
    if (error) tell(`✗ ${file}: ${error.message}`, 'red');
    else if (!hasPrint) tell(`No print was found in ${file}.`);
    if (error && process.exitCode !== EXIT.failed) process.exitCode = exitCodeFor(error);
  }
}
